"""The herd, row by row, with what can be done to each at a tap."""

from collections.abc import Iterator

from vade.core.moves import Move
from vade.core.text import sentence
from vade.core.views.actions import Action, Actions, edit
from vade.core.views.log import total
from vade.core.views.pieces import OnPage, Roster, Row
from vade.core.views.shapes import Card, Fact, Grid
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Dowse, Dream, Feed, Leave, Persuade
from vade.systems.assuaging.rules import obstacles, tries
from vade.systems.assuaging.rules.chance import chance, is_far
from vade.systems.assuaging.rules.points import chawe_left

TITLE = "The herd"
COLUMNS = ("Name", "Solar-Ka", "Black moon", "Feels", "Chance", "Open")
STANDING = ("distance", "kind", "visible", "stranger", "willing", "dreaming")


def herd(scene: Assuaging) -> Shown[OnPage]:
    """Players know only who is dead and who was tried (T9)."""
    cells = [_cells(scene, victim) for victim in scene.victims]
    rows = [_row(scene, victim, its) for victim, its in zip(scene.victims, cells, strict=True)]
    known = [(victim.name, _as_players_know(scene, victim)) for victim in scene.victims]

    def for_players(her: Selenim | None) -> OnPage:
        theirs = zip(scene.victims, known, strict=True)
        rows = [_players_row(her, victim, today) for victim, (_, today) in theirs]
        return OnPage(Roster(TITLE, rows), [Grid(TITLE, ("Name", "Today"), known)])

    return first_of(
        secret(OnPage(Roster(TITLE, rows), [Grid(TITLE, COLUMNS, cells)]), SELENIM, VICTIMS),
        secret(for_players(scene.selenim), SELENIM),
        public(for_players(None)),
    )


def card(scene: Assuaging, victim: Victim) -> Card:
    """The figures of a victim whom a player runs. Her chance on them is hers, and is left out."""
    facts = [
        Fact("Solar-Ka", _solar_ka(scene, victim)),
        Fact("Black moon", str(victim.black_moon)),
        Fact("Feels", _feeling(victim)),
    ]
    return Card(_marked_name(victim), "Victim", facts)


def _row(scene: Assuaging, victim: Victim, cells: tuple[str, ...]) -> Row:
    her, (_, solar_ka, black_moon, _, her_chance, _) = scene.selenim, cells
    obstacle = obstacles.to_feeding(scene, victim)
    feeling = victim.emotion or "unstated"
    if victim.intensity != "random":
        feeling += f" {victim.intensity}"
    chawe = ("chawe", "chawe_lost") if scene.rulings.drain == "chawe" else ()
    facts = [
        Fact(
            "Solar-Ka", solar_ka, [edit(victim, "solar_ka", "max_solar_ka", "black_moon", *chawe)]
        ),
        Fact("Feels", feeling, [edit(victim, "emotion", "intensity")]),
    ]
    if victim.black_moon:
        facts.append(Fact("Black moon", black_moon, [edit(victim, "black_moon")]))
    if victim.is_living_mortal and not obstacle:
        facts.append(Fact("Chance", her_chance))
    state = sentence(obstacle.state) if obstacle else "Open"
    if obstacle and obstacle.until:
        state += f", until {scene.calendar.place.say(obstacle.until)}"
    menu = [*_arts(her, victim, victim.dreaming), *_ravaging(scene, victim)]
    return Row(
        victim.name,
        state,
        tone="good" if not obstacle else "bad" if victim.dead else "",
        marks=list(_marks(scene, victim)),
        facts=facts,
        actions=[_at(victim, Feed, closed=bool(obstacle)), _persuade(her, victim)],
        menu=[*menu, _at(victim, Leave), edit(victim, *STANDING)],
    )


def _players_row(her: Selenim | None, victim: Victim, today: str) -> Row:
    """Nothing in it may depend on the victim's secrets, and so every art is offered."""
    if her is None:
        return Row(victim.name, sentence(today))
    is_open = today == "not tried"
    return Row(
        victim.name,
        "Tried today" if today == "tried" else sentence(today),
        tone="good" if is_open else "",
        actions=[_at(victim, Feed, closed=not is_open), _persuade(her, victim)],
        menu=_arts(her, victim, may_dream=True),
    )


def _at(victim: Victim, move: type[Move], *asks: str, closed: bool = False) -> Action:
    return Action(sentence(move.verb()), move, {"victims": [victim.name]}, asks, closed)


def _persuade(her: Selenim, victim: Victim) -> Action:
    """It suggests the emotion in which her trait is highest."""
    best = max(her.traits, key=her.traits.__getitem__, default="").replace("_", " ")
    asks = ["emotion", "intensity", *["persuasion"] * (her.persuasion is None)]
    given = {"victims": [victim.name], "emotion": best}
    return Action("Persuade", Persuade, given, asks, closed=victim.dead)


def _arts(her: Selenim, victim: Victim, may_dream: bool) -> Actions:
    if victim.dead:
        return ()
    asks = ["casual_magic"] if her.casual_magic is None else []
    return [_at(victim, Dowse, *asks), *[_at(victim, Dream, *asks)] * may_dream]


def _ravaging(scene: Assuaging, victim: Victim) -> Actions:
    """By the spell, she can feed even on someone who is recovering (A16)."""
    knows_it = "rapacious_assuaging" in scene.selenim.spells
    if not knows_it or obstacles.to_feeding(scene, victim, rapacious=True):
        return ()
    return [Action("Feed rapaciously", Feed, {"victims": [victim.name], "rapacious": True})]


def _marks(scene: Assuaging, victim: Victim) -> Iterator[str]:
    if victim.kind != "mortal":
        yield sentence(victim.kind.replace("_", "-"))
    for mark in ("dreaming", "willing", "stranger", "flared"):
        if getattr(victim, mark):
            yield sentence(mark)
    if is_far(victim.metres, scene.house):
        yield f"Far: {victim.metres} m"


def _cells(scene: Assuaging, victim: Victim) -> tuple[str, ...]:
    return (
        _marked_name(victim),
        _solar_ka(scene, victim),
        str(victim.black_moon) if victim.black_moon else "-",
        _feeling(victim),
        _her_chance(scene, victim),
        _when_open(scene, victim),
    )


def _feeling(victim: Victim) -> str:
    intensity = "d8" if victim.intensity == "random" else victim.intensity
    return f"{victim.emotion or '-'} {intensity}"


def _marked_name(victim: Victim) -> str:
    name = victim.name
    if victim.kind != "mortal":
        name += f" ({victim.kind.replace('_', '-')})"
    if victim.flared:
        name += " (flared)"
    return name


def _solar_ka(scene: Assuaging, victim: Victim) -> str:
    figures = str(victim.solar_ka)
    if victim.recovering:
        figures += f" of {victim.full}"
    if scene.rulings.drain == "chawe":
        figures += f", Ch'awe {chawe_left(victim)}"
    return figures


def _her_chance(scene: Assuaging, victim: Victim) -> str:
    if not victim.is_living_mortal:
        return "-"
    return f"{total(chance(scene, [victim], scene.feeding.bonus))}%"


def _when_open(scene: Assuaging, victim: Victim) -> str:
    obstacle = obstacles.to_feeding(scene, victim)
    if obstacle is None:
        return "open"
    if obstacle.until:
        return scene.calendar.place.say(obstacle.until)
    return obstacle.state


def _as_players_know(scene: Assuaging, victim: Victim) -> str:
    if victim.dead:
        return "dead"
    if tries.tried_until(scene, victim):
        return "tried"
    return "not tried"
