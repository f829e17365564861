"""The herd, row by row, with what can be done to each at a tap."""

from collections.abc import Callable, Iterator, Sequence

from vade.core.moves import Move
from vade.core.text import sentence
from vade.core.views.actions import Action, edit
from vade.core.views.lazy import Lazy
from vade.core.views.log import total
from vade.core.views.pieces import OnPage, Roster, Row
from vade.core.views.shapes import Fact, Grid
from vade.core.views.visibility import Sees, Shown, tailored
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Impression, Selenim, Victim
from vade.systems.assuaging.moves import Dowse, Dream, Feed, Leave, Persuade, Share
from vade.systems.assuaging.rules import impressions, obstacles
from vade.systems.assuaging.rules.chance import chance, is_far
from vade.systems.assuaging.rules.downtime import dues
from vade.systems.assuaging.rules.points import chawe_left

TITLE, UNSTATED = "The herd", "nothing clear"
FIGURES = ("Solar-Ka", "Contamination", "Feels", "Her chance")
STANDING = ("distance", "kind", "visible", "stranger", "willing", "dreaming")


def herd(scene: Assuaging) -> Shown[OnPage]:
    """Players know who is dead, who was tried, and what she herself has learned (T9)."""
    return tailored(
        lambda sees: _in_full(scene) if sees(SELENIM, VICTIMS) else _for_players(scene, sees)
    )


def _in_full(scene: Assuaging) -> OnPage:
    known = impressions.of_herd(scene.selenim)
    rows = Lazy(lambda victim: _row(scene, victim, known.get(victim.name)), scene.victims)

    def cells(at: int) -> list[str]:
        row, name = rows[at], _marked_name(scene.victims[at])
        shown = {fact.label: fact.value for fact in (*row.facts, *row.more)}
        return [name, *(shown.get(label, "-") for label in FIGURES), row.state]

    return _listed(scene, rows, ("Name", *FIGURES, "Now"), cells)


def _for_players(scene: Assuaging, sees: Sees) -> OnPage:
    known = impressions.of_herd(scene.selenim) if sees(SELENIM) else {}
    rows = Lazy(lambda who: _players_row(scene, who, known.get(who.name), sees), scene.victims)
    sensed = {name for name, impression in known.items() if impression.sensed}
    has_facts = any(who.name in sensed or sees(who.part) for who in scene.victims if not who.dead)
    columns = ("Name", "Now", "Known")[: 3 if has_facts else 2]

    def cells(at: int) -> tuple[str, ...]:
        facts = "; ".join(f"{fact.label} {fact.value}" for fact in rows[at].facts)
        return (rows[at].title, rows[at].state, facts)[: len(columns)]

    return _listed(scene, rows, columns, cells)


def _listed(
    scene: Assuaging,
    rows: Sequence[Row],
    columns: Sequence[str],
    cells: Callable[[int], Sequence[str]],
) -> OnPage:
    roster = Roster(TITLE, [victim.name for victim in scene.victims], rows)
    return OnPage(roster, [Grid(TITLE, columns, Lazy(cells, range(len(rows))))])


def _row(scene: Assuaging, victim: Victim, known: Impression | None) -> Row:
    her, obstacle = scene.selenim, obstacles.to_feeding(scene, victim)
    facts, more = _figures(scene, victim), list(_sensed(scene, known))
    if victim.is_living_mortal:
        her_chance = total(chance(scene, [victim], scene.feeding.bonus))
        (more if obstacle else facts).append(Fact("Her chance", f"{her_chance}%"))
    state = "She is hibernating" if her.hibernating else "She can feed"
    if obstacle:
        until = f", until {scene.calendar.place.say(obstacle.until)}" if obstacle.until else ""
        state = sentence(obstacle.state) + until
    may_ravage = _knows_how(her) and not obstacles.to_feeding(scene, victim, rapacious=True)
    feed, *other_ways = _feedings(victim, not obstacle, may_ravage)
    arts = _arts(her, victim, victim.dreaming, victim.kind == "selenim")
    return Row(
        victim.name,
        state,
        tone="bad" if victim.dead else "" if obstacle or her.hibernating else "good",
        marks=list(_marks(scene, victim)),
        facts=facts,
        more=more,
        actions=[feed, _persuade(her, victim)],
        menu=[*other_ways, *arts, _at(victim, Leave), edit(victim, *STANDING)],
    )


def _players_row(scene: Assuaging, victim: Victim, known: Impression | None, sees: Sees) -> Row:
    """Nothing in it may depend on the victim's secrets, and so every art is offered."""
    her = scene.selenim
    if victim.dead:
        return Row(victim.name, "Dead")
    is_tried = bool(obstacles.tried_until(scene, victim))
    state = "Tried today" if is_tried else "Not tried today"
    if sees(victim.part):
        is_recovering, news = victim.recovering, _true_recovery(scene, victim)
    else:
        is_recovering, news = impressions.thinks_recovering(scene, known), _recovery(scene, known)
    state = news or state
    facts = _figures(scene, victim) if sees(victim.part) else list(_sensed(scene, known))
    if not sees(SELENIM):
        return Row(victim.name, state, facts=facts)
    is_open = not (is_tried or is_recovering)
    feed, *other_ways = _feedings(victim, is_open, _knows_how(her) and not is_tried)
    if is_recovering and not (is_tried or sees(victim.part)):  # she may be wrong
        other_ways.append(Action("Try to feed anyway", Feed, {"victims": [victim.name]}))
    return Row(
        victim.name,
        state,
        tone="good" if is_open and not her.hibernating else "",
        facts=facts,
        actions=[feed, _persuade(her, victim)],
        menu=[*other_ways, *_arts(her, victim, may_dream=True, may_share=True)],
    )


def _true_recovery(scene: Assuaging, victim: Victim) -> str:
    """For those who see the victim's figures, and so every loss, whatever its cause."""
    if not victim.recovering:
        return ""
    return f"Recovering, until {scene.calendar.place.say(dues.whole_by(scene, victim))}"


def _recovery(scene: Assuaging, known: Impression | None) -> str:
    """As far as she can tell it from what she took."""
    place, now = scene.calendar.place, scene.calendar.now
    if until := impressions.recovering_until(known, now):
        return f"Recovering from her, until about {place.say(until)}"
    if latest := impressions.at_the_latest(known, now):
        return f"May be recovering from a group feeding, until {place.say(latest)} at most"
    return ""


def _figures(scene: Assuaging, victim: Victim) -> list[Fact]:
    solar_ka, keys = str(victim.solar_ka), ["solar_ka", "max_solar_ka", "black_moon"]
    if victim.recovering:
        solar_ka += f" of {victim.full}"
    if scene.rulings.drain == "chawe":
        solar_ka += f", Ch'awe {chawe_left(victim)}"
        keys += ["chawe", "chawe_lost"]
    feeling = victim.emotion or UNSTATED
    if victim.intensity != "random":
        feeling += f" {victim.intensity}"
    facts = [
        Fact("Solar-Ka", solar_ka, [edit(victim, *keys)]),
        Fact("Feels", feeling, [edit(victim, "emotion", "intensity")]),
    ]
    if victim.black_moon:
        facts.append(Fact("Contamination", str(victim.black_moon), [edit(victim, "black_moon")]))
    return facts


def _sensed(scene: Assuaging, known: Impression | None) -> Iterator[Fact]:
    if known and known.sensed:
        day = scene.calendar.place.local(known.sensed)
        strength = "" if known.intensity is None else f", at Intensity {known.intensity}"
        yield Fact(f"On {day.day} {day:%b} she sensed", (known.emotion or UNSTATED) + strength)


def _at(victim: Victim, move: type[Move], *asks: str, closed: bool = False) -> Action:
    return Action(sentence(move.verb()), move, {"victims": [victim.name]}, asks, closed)


def _knows_how(her: Selenim) -> bool:
    return "rapacious_assuaging" in her.spells


def _feedings(victim: Victim, is_open: bool, may_ravage: bool) -> list[Action]:
    """The first is the row's button. On the recovering, that is the spell, if she has it (A16)."""
    ravage = Action("Feed rapaciously", Feed, {"victims": [victim.name], "rapacious": True})
    ordinary = _at(victim, Feed, closed=not is_open)
    return [ordinary] if not may_ravage else [ordinary, ravage] if is_open else [ravage]


def _persuade(her: Selenim, victim: Victim) -> Action:
    """It suggests the emotion in which her trait is highest."""
    best = max(her.traits, key=her.traits.__getitem__, default="").replace("_", " ")
    asks = ["emotion", "intensity", *["persuasion"] * (her.persuasion is None)]
    given = {"victims": [victim.name], "emotion": best}
    return Action("Persuade", Persuade, given, asks, closed=victim.dead)


def _arts(her: Selenim, victim: Victim, may_dream: bool, may_share: bool) -> list[Action]:
    asks = ["casual_magic"] if her.casual_magic is None else []
    dream, share = [_at(victim, Dream, *asks)] * may_dream, [_at(victim, Share)] * may_share
    return [] if victim.dead else [_at(victim, Dowse, *asks), *dream, *share]


def _marks(scene: Assuaging, victim: Victim) -> Iterator[str]:
    if victim.kind != "mortal":
        yield sentence(victim.kind.replace("_", "-"))
    for mark in ("dreaming", "willing", "stranger", "flared"):
        if getattr(victim, mark):
            yield sentence(mark)
    if is_far(victim.metres, scene.house):
        yield f"{victim.metres} m away"


def _marked_name(victim: Victim) -> str:
    name = victim.name
    if victim.kind != "mortal":
        name += f" ({victim.kind.replace('_', '-')})"
    if victim.flared:
        name += " (flared)"
    return name
