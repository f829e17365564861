"""Each character of an exorcism as one row, with their figures and what a tap on them does."""

from collections.abc import Iterator

from vade.core.modifiers import new_modifier
from vade.core.moves import Turn
from vade.core.schema.changes import Change, FieldPath
from vade.core.schema.fields import specs
from vade.core.text import as_label, counted, sentence
from vade.core.time.calendar import Calendar
from vade.core.views.actions import Action, Actions, changing, edit
from vade.core.views.log import Term, spelled, total
from vade.core.views.pieces import Row
from vade.core.views.shapes import Fact, Meter
from vade.systems.exorcism.fields import (
    ALLIES,
    EXORCIST,
    POSSESSOR,
    Combatant,
    Contender,
    Exorcism,
    Foe,
)
from vade.systems.exorcism.moves import Heal, Hurt
from vade.systems.exorcism.rules import party, target_numbers
from vade.systems.exorcism.rules.contest import is_bystander
from vade.systems.exorcism.rules.drains import ego, outstanding
from vade.systems.exorcism.rules.party import Member, matchup_of
from vade.systems.exorcism.rules.speed_chart import segments
from vade.systems.exorcism.rules.stun import host_stun_left, stun_left
from vade.systems.exorcism.rules.target_numbers import sheet_terms

LEVELS = ("ego_roll_levels", "all_ego_levels", "noncombat_levels", "exorcism_levels")


def of_member(scene: Exorcism, turn: Turn, theirs: Member) -> Row:
    who, contest = theirs.who, theirs.contest
    is_in = not (scene.state.outcome or theirs.out)
    dcv = target_numbers.exorcist_dcv(who, contest) if is_in else who.dcv
    roll = target_numbers.roll_terms(matchup_of(scene, theirs), EXORCIST)
    held = [f"Possessed by {who.possessed_by}"] if who.possessed_by else []
    way_back = () if scene.state.outcome else _way_back(theirs)
    return Row(
        who.title,
        role="Bystander" if is_bystander(who) else "Ally" if who.in_list else "Exorcist",
        state=sentence(party.how_out(theirs)),
        tone="good",
        part=who.part,
        marks=[*conditions(who, scene.calendar), *held, *(_stage(theirs) if is_in else ())],
        facts=[*([] if is_bystander(who) else [_short_roll(who, roll)]), _short_dcv(who, dcv)],
        bar=_stun(turn, who, stun_left(who), who.stun),
        more=[*_rolls(who, roll), _dcv(who, dcv), *_figures(who, "spd", "rec", "defence")],
        actions=way_back,
        menu=[*(each for each in _moves_at(turn, who) if each not in way_back), new_modifier(who)],
    )


def of_possessor(scene: Exorcism, turn: Turn) -> Row:
    who, faced, state = scene.possessor, party.member(scene, EXORCIST), scene.state
    matchup, left = matchup_of(scene, faced), host_stun_left(who)
    roll = target_numbers.roll_terms(matchup, POSSESSOR)
    defence = total(target_numbers.defence_terms(matchup))
    dcv = target_numbers.halved(who.dcv) if state.exposed and not state.outcome else who.dcv
    more = [
        *_rolls(who, roll),
        Fact("Defends on", f"{defence} or less", [edit(who, "mind_control")]),
    ]
    if who.damage:
        more.append(Fact("Blow", f"{who.damage}d6 at OCV {who.ocv}", [edit(who, "damage", "ocv")]))
    more += [_dcv(who, dcv), *_figures(who, "spd", *(["host_rec"] if who.host_stun else []))]
    count_stun = [] if who.host_stun else [edit(who, "host_stun", label="Give its host STUN")]
    return Row(
        who.title,
        role="Possessor",
        tone="bad",
        part=who.part,
        marks=[*conditions(who, scene.calendar), *([f"Possessing {who.host}"] if who.host else [])],
        facts=[_short_roll(who, roll), _short_dcv(who, dcv)],
        bar=None if left is None else _stun(turn, who, left, who.host_stun, "host_"),
        more=more,
        menu=[*_moves_at(turn, who), new_modifier(who), *count_stun],
    )


def of_foe(scene: Exorcism, turn: Turn, who: Foe) -> Row:
    return Row(
        who.title,
        role="Foe",
        state="" if stun_left(who) > 0 else "Knocked out",
        tone="bad",
        part=who.part,
        marks=list(conditions(who, scene.calendar)),
        facts=[_short_dcv(who, who.dcv)],
        bar=_stun(turn, who, stun_left(who), who.stun),
        more=_figures(who, "dcv", "spd", "ego", "dex", "rec"),
        menu=_moves_at(turn, who),
    )


def conditions(who: Combatant, calendar: Calendar) -> Iterator[str]:
    if points := outstanding(who, calendar.place, calendar.now):
        yield f"Drained of {points}: EGO {ego(who, calendar)} of {who.ego}"


def _stage(theirs: Member) -> Iterator[str]:
    if theirs.contest.begun and theirs.contest.initiation_left:
        yield f"Initiating: {theirs.contest.initiation_left} to go"
    if theirs.contest.disrupted:
        yield "Disrupted"


def _stun(turn: Turn, who: Combatant, left: int, full: int | None, whose: str = "") -> Meter:
    """`whose` is what the keys of its figures start with."""
    hurt: list[Action] = [each for each in _moves_at(turn, who) if each.move in (Hurt, Heal)]
    label = specs(type(who))[f"{whose}stun"].label
    return Meter(label, left, full, [*hurt, edit(who, f"{whose}stun_lost", f"{whose}stun")])


def _dcv(who: Combatant, now: int) -> Fact:
    return Fact("DCV", str(now) if now == who.dcv else f"{now} (halved)", [edit(who, "dcv")])


def _short_dcv(who: Combatant, now: int) -> Fact:
    return Fact("DCV", str(now), [edit(who, "dcv")])


def _short_roll(who: Contender, roll: list[Term]) -> Fact:
    return Fact("Roll", f"{total(roll)}-", _roll_edits(who))


def _rolls(who: Contender, roll: list[Term]) -> Iterator[Fact]:
    yield Fact("EGO Roll", f"{total(roll)} or less ({spelled(roll)})", _roll_edits(who))
    if who.faith_skill:
        yield Fact("Faith", f"{who.faith_skill} or less", [edit(who, "faith_skill")])


def _figures(who: Combatant, *keys: str) -> list[Fact]:
    known = specs(type(who))
    return [Fact(known[key].label, str(getattr(who, key)), [edit(who, key)]) for key in keys]


def worked_out(who: Combatant, ruleset: object, calendar: Calendar) -> Iterator[Fact]:
    """For a character's printed card."""
    if isinstance(who, Contender):
        terms = sheet_terms(who, calendar)
        yield Fact("EGO Roll", f"{total(terms)} or less ({spelled(terms)})")
    yield Fact("Phases in Segments", ", ".join(map(str, segments(who.spd))))
    if points := outstanding(who, calendar.place, calendar.now):
        yield Fact("Drained of", counted(points, "point"))


def _moves_at(turn: Turn, who: Combatant) -> list[Action]:
    """The open moves that can be made at them."""
    return [
        Action(as_label(move.verb()), move, {"at": who.called})
        for move, names in turn.targets.items()
        if move in turn.moves and who.called in names
    ]


def _way_back(theirs: Member) -> Actions:
    """For one who is out. Whoever was beaten stays so, as the possessor's tally is at its goal."""
    if theirs.out in (None, "failed"):
        return ()
    if stun_left(theirs.who) <= 0:
        return [Action("Heal", Heal, {"at": theirs.who.called})]
    standing = ("state",) if theirs.key == EXORCIST else ("state", ALLIES, theirs.key)
    return [changing("Bring back", Change(FieldPath((*standing, "out")), None))]


def _roll_edits(who: Contender) -> Actions:
    """The figures in their EGO roll, and each of the GM's modifiers."""
    held = [key for key in LEVELS if getattr(who, key)]
    named = [edit(who, "modifiers", label=name, entry=name) for name in who.modifiers]
    return [edit(who, "bonus", "ego", "overall_levels", *held), *named]
