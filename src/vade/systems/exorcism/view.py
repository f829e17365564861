"""An exorcism as a row for each character, and a tug of war for each exorcist."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from vade.core.system import left_out
from vade.core.text import listed
from vade.core.views.actions import Edit
from vade.core.views.pieces import OnPage, Row, Viewed
from vade.core.views.shapes import Card, Fact, Grid, Meter, Remark, Shape, Tug
from vade.core.views.visibility import GM_ONLY, ODDS, Sees, Shown, public, secret, tailored
from vade.systems.exorcism import rows
from vade.systems.exorcism.chart_view import speed_chart
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Exorcism
from vade.systems.exorcism.rules import party, play, warnings
from vade.systems.exorcism.rules.contest import ending, is_bystander
from vade.systems.exorcism.rules.party import Member, rules_of

TACTICS = {
    "press": "always presses",
    "fight": "always fights",
    "act": "only acts",
    "strike": "always strikes",
    "best": "makes the best moves",
}


def view(scene: Exorcism) -> Iterator[Shown[Viewed]]:
    members, turn, is_running = party.members(scene), play.turn(scene), not scene.state.outcome
    if is_running:
        for warning in (*warnings.cast_out_elsewhere(scene), *warnings.possessed_by_the_foe(scene)):
            yield secret(Remark(str(warning.as_sentence()), warning=True), GM_ONLY)
    if _is_duel(scene):
        yield tailored(partial(_tug, scene, members[0]))
    ours = [rows.of_member(scene, turn, each) for each in members]
    possessor = rows.of_possessor(scene, turn)
    foes = [rows.of_foe(scene, turn, foe) for foe in scene.foes]
    for row, theirs in zip(ours, members, strict=True):
        yield tailored(partial(_with_rope, scene, row, theirs))
    yield from (tailored(partial(_without_rope, row)) for row in (possessor, *foes))
    if is_running:
        yield tailored(partial(speed_chart, scene))
    if not _is_duel(scene):
        yield public(OnPage(None, list(_roll_call([*ours, *foes]))))
    yield tailored(partial(_in_plain_shapes, [*ours, possessor], foes))


def _is_duel(scene: Exorcism) -> bool:
    return not (scene.allies or scene.foes)


def _as_seen(row: Row, sees: Sees) -> Row:
    """Of someone whose figures are secret, only who they are and whether they are out (T9)."""
    if sees(row.part):
        return row
    return Row(row.title, row.state, row.tone, part=row.part, menu=row.menu, role=row.role)


def _without_rope(row: Row, sees: Sees) -> Viewed:
    return OnPage(_as_seen(row, sees))


def _with_rope(scene: Exorcism, row: Row, theirs: Member, sees: Sees) -> Viewed:
    if _is_duel(scene) or is_bystander(theirs.who):
        return _without_rope(row, sees)
    tug = _tug(scene, theirs, sees)
    return OnPage(replace(_as_seen(row, sees), rope=tug), [tug])


def _roll_call(cast: list[Row]) -> Iterator[Fact]:
    if standing := [row.title for row in cast if row.tone == "bad" and not row.state]:
        yield Fact("Foes", ", ".join(standing))
    if gone := [f"{row.title} ({row.state.lower()})" for row in cast if row.state]:
        yield Fact("Out", ", ".join(gone))


def _in_plain_shapes(contenders: list[Row], foes: list[Row], sees: Sees) -> Viewed:
    """Where there are no rows: a meter for each who is hurt, a table of foes, and then cards."""
    contenders, foes = ([row for row in some if sees(row.part)] for some in (contenders, foes))
    shapes: list[Shape] = [
        replace(row.bar, label=f"{row.title}: {row.bar.label}")
        for row in contenders
        if row.bar and row.bar.value != row.bar.most
    ]
    if foes:
        figures = [(row.title, *(fact.value for fact in _facts(row))) for row in foes]
        shapes.append(Grid("Foes", ("Name", *(fact.label for fact in _facts(foes[0]))), figures))
    shapes += [Card(x.title, x.role, _facts(x), x.marks, tone=x.tone) for x in contenders]
    return OnPage(None, shapes)


def _facts(row: Row) -> list[Fact]:
    return [*row.more, Fact(row.bar.label, row.bar.reading)] if row.bar else [*row.more]


def _tug(scene: Exorcism, theirs: Member, sees: Sees) -> Tug:
    """Each goal gives away the other side's Tenacity."""
    contest, rules, outcome = theirs.contest, rules_of(scene, theirs), scene.state.outcome
    ours = rules.exorcist_goal if sees(POSSESSOR) else None
    its = rules.possessor_goal if sees(theirs.who.part) else None
    tallies = [_tallies(theirs)]
    left = Meter(theirs.who.title, contest.exorcist_tally, ours, tallies)
    right = Meter(scene.possessor.title, contest.possessor_tally, its, tallies)
    if outcome == "exorcised" and _has_won(scene, theirs):
        return Tug(left, right, -1.0)
    if theirs.out == "failed" or (outcome == "failed" and not scene.allies):
        return Tug(left, right, 1.0)
    lead = _way_to_goal(right, scene.house.goal) - _way_to_goal(left, scene.house.goal)
    return Tug(left, right, max(-0.95, min(0.95, lead)))  # only a win reaches the end


def _tallies(theirs: Member) -> Edit:
    if theirs.key == EXORCIST:
        return Edit("state.exorcist_tally", "state.possessor_tally")
    return Edit(f"state.allies.{theirs.key}.tally", f"state.allies.{theirs.key}.possessor_tally")


def _has_won(scene: Exorcism, theirs: Member) -> bool:
    return not scene.allies or ending(rules_of(scene, theirs), theirs.contest) == "exorcised"


def _way_to_goal(tally: Meter, usual_goal: int) -> float:
    return max(0, tally.value) / (tally.most or usual_goal)


def assumption(scene: Exorcism) -> str:
    tactics, foe = scene.tactics, scene.possessor.called
    names = [each.who.called for each in party.in_the_odds(scene)] or [scene.exorcist.called]
    if len(names) > 1:
        target = "" if tactics.possessor == "act" else " the first of them who is not out"
        jumps = "jumps at its first chance" if tactics.jumps else "never jumps"
        return (
            f"{listed(names)} {'both' if len(names) == 2 else 'all'} initiate and then press, "
            f"and {foe} {TACTICS[tactics.possessor]}{target} and {jumps}"
        )
    if tactics.exorcist == tactics.possessor == "best":
        return "both sides play their best"
    return f"{names[0]} {TACTICS[tactics.exorcist]}, and {foe} {TACTICS[tactics.possessor]}"


def workings(scene: Exorcism) -> Iterator[Shown[Shape]]:
    present = party.present(scene).values()
    yield from left_out(present)
    # They keep their Phases until then, or players would learn of a death in a hidden scene (T15).
    if any(who.is_dead for who in present):
        text = "To take the dead out of the fight, use Abandon, or Hurt for a foe."
        yield secret(Remark(text), GM_ONLY)
    if scene.possessor.ocv is not None and not scene.possessor.damage:
        text = (
            "Strikes count as disruptions only: without damage, "
            "the odds know nothing of knock-outs (X12)."
        )
        yield secret(Remark(text), POSSESSOR)
    if party.foes_standing(scene):
        text = "Foes change no odds: these leave out whatever they may do to the party."
        yield secret(Remark(text), ODDS)
