"""What a possession looks like: the attempts made, who is most open, and the sums."""

from collections.abc import Iterator, Sequence

from vade.core.rulesets import Ruleset
from vade.core.system import left_out
from vade.core.text import percent
from vade.core.time.calendar import Calendar
from vade.core.views.actions import Action, Actions, Edit
from vade.core.views.pieces import OnPage, Viewed
from vade.core.views.shapes import Fact, Grid, Meter, Remark, Shape
from vade.core.views.visibility import GM_ONLY, Shown, first_of, public, secret
from vade.systems.possession import host_view
from vade.systems.possession.fields import ENTITY, Candidate, Entity, Possession
from vade.systems.possession.moves import OneMoreRound
from vade.systems.possession.rules import attempt, failed_saves, hosts, modifier, party
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES
from vade.systems.possession.switchboard import switchboard

COLUMNS = ("Adds", "For", "Rule")
UNKNOWN = ("?", "alignment, which the GM adds", "P6")
Sum = tuple[str, str, str]


def state(scene: Possession) -> dict[str, object]:
    """The figures of `vade play --json`."""
    figures: dict[str, object] = {"attempts": scene.state.attempts}
    if scene.others:
        figures["host"] = scene.taken.called if scene.taken else scene.state.host
    return figures


def view(scene: Possession) -> Iterator[Shown[Viewed]]:
    """The scene on a screen. How long the entity will keep trying is its secret (T9)."""
    made = scene.state.attempts
    edits: Actions = [Action("One more round", OneMoreRound), Edit("attempts", "state.attempts")]
    yield first_of(
        secret(Meter("Attempts made", made, scene.attempts, edits), ENTITY),
        public(Meter("Attempts made", made, None)),
    )
    if (host := scene.taken) and host.possessed_by:
        yield public(OnPage(None, [Fact(host.title, f"Possessed by {host.possessed_by}")]))
    yield from map(_unless_on_a_page, workings(scene))
    yield from host_view.people(scene)
    yield secret(OnPage(host_view.entity_row(scene)), ENTITY)
    if not scene.state.outcome:
        yield secret(OnPage(switchboard(scene)), GM_ONLY)


def _unless_on_a_page(sums: Shown[Shape]) -> Shown[Viewed]:
    """A page has each side's sums with their name, where they can be changed."""
    if isinstance(sums.item, Remark):
        return sums
    stand_in = _unless_on_a_page(sums.otherwise) if sums.otherwise else None
    return Shown(OnPage(None, [sums.item]), sums.about, stand_in)


def workings(scene: Possession) -> Iterator[Shown[Shape]]:
    """The sums of both sides. Players get no total that tells of the entity's alignment (T9)."""
    if not scene.state.outcome:
        yield from left_out(scene.cast())
    if warning := hosts.one_body_warning(scene):
        yield secret(Remark(str(warning), warning=True), GM_ONLY)
    if scene.others:
        yield secret(_ranking(scene), ENTITY, *(who.part for who in scene.people))
    for who in scene.people:
        shape = _in_a_line if scene.others else _line_by_line
        title = f"{who.title}'s modifier"
        whole = _rows(modifier.lines(scene, who))
        whole.append((f"{modifier.in_all(scene, who):+}", "in all", ""))
        own = [*_rows(modifier.lines_without_alignment(scene, who)), UNKNOWN]
        yield first_of(
            secret(shape(title, whole), who.part, *modifier.gives_away(scene, who)),
            secret(shape(title, own), who.part),
        )
    for label, value in attempt.entity_terms(scene.entity):
        if value:
            yield secret(Fact(f"{scene.entity.title}'s {label}", f"{value:+}"), ENTITY)


def _ranking(scene: Possession) -> Grid:
    rows = [
        (who.title, f"{modifier.in_all(scene, who):+}", percent(attempt.chance(scene, who)))
        for who in party.ranked(scene)
    ]
    return Grid("Who is easiest to possess", ("Name", "Modifier", host_view.RISK), rows)


def _rows(lines: Sequence[modifier.ModifierLine]) -> list[Sum]:
    return [(f"{term.value:+}", term.label, rule) for rule, term in lines]


def _line_by_line(title: str, rows: Sequence[Sum]) -> Shape:
    return Grid(title, COLUMNS, rows)


def _in_a_line(title: str, rows: Sequence[Sum]) -> Shape:
    """For a party, whose tables would fill the screen."""
    return Fact(title, ", ".join(f"{adds} {label}" for adds, label, _ in rows))


def conditions(character: Entity | Candidate, calendar: Calendar) -> Iterator[str]:
    """What has lasted of a possession, for the GM's view of the campaign (T7)."""
    if isinstance(character, Entity):
        return
    if character.threw_off:
        yield "Has thrown off a possession"
    for failed in failed_saves.in_force(character, calendar.now):
        what = f"a spell cast by {failed.caster}" if failed.caster else failed.save
        until = calendar.place.say(failed_saves.wears_off(failed))
        yield f"Failed a save against {what}, until {until}"


def circumstances(ruleset: Ruleset) -> Iterator[Grid]:
    """For the rules card, the weightiest first."""
    worths = sorted(ruleset.house.worths().items(), key=lambda each: -abs(each[1]))
    helps = [(f"{worth:+}", CIRCUMSTANCES[key][1]) for key, worth in worths if worth > 0]
    hinders = [(f"{worth:+}", CIRCUMSTANCES[key][1]) for key, worth in worths if worth < 0]
    yield Grid("What helps the target", (), helps)
    yield Grid("What hinders the target", (), hinders)
