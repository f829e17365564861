"""Who has standing orders, and in which scene they follow them (A26)."""

from collections.abc import Sequence
from typing import NamedTuple

from vade.campaign import records
from vade.campaign.journal import NO_SCENE
from vade.campaign.roster import JOINED, Roster
from vade.campaign.stored import stored_system
from vade.campaign.world import World
from vade.core.features import HasRoutines
from vade.core.scene import Character, Scene
from vade.core.time.calendar import Calendar
from vade.core.time.routines import Follower, Stage

LAST = 10**9  # the turn of someone with no name, who has never joined

# Everyone on the clock, in its order, each with their game.
Everyone = Sequence[tuple[str, Character]]


class Placed(NamedTuple):
    """A routine, the scene that it is followed in, and its turn among those of one instant."""

    follower: Follower
    scene: int
    turn: tuple[int, int]


def find(
    world: World, number: int, scene: Scene | None, calendar: Calendar, everyone: Everyone
) -> list[Placed]:
    """Every routine, in the order in which those who follow them joined the campaign."""
    systems = {game: stored_system(game) for game in {game for game, _ in everyone}}
    places = {(game, who.side, who.name): at for at, (game, who) in enumerate(everyone)}
    found = []
    for at, (game, who) in enumerate(everyone):
        system = systems[game]
        if not (isinstance(system, HasRoutines) and system.has_routine(who)):
            continue
        joined, numbers = _history(world, game, who) if who.name else (0, [number])
        latest = numbers[-1] if numbers else NO_SCENE
        if latest == NO_SCENE:
            theirs = system.alone(who, calendar)
        else:
            theirs = scene if scene and latest == number else records.load(world, latest)
        # The retired are off the clock, and so out of reach.
        cast = [each for each in theirs.cast() if (game, each.side, each.name) in places]
        stage = Stage(cast, [places[game, each.side, each.name] for each in cast])
        follower = Follower(at, system.routine(theirs.recast(cast)), stage)
        turn = (joined, numbers[0] if numbers else 0) if who.name else (LAST, 0)
        found.append(Placed(follower, latest, turn))
    return sorted(found, key=lambda placed: placed.turn)


def _history(world: World, game: str, who: Character) -> tuple[int, list[int]]:
    """Their number in order of joining, which is 0 in an old record, and their scenes."""
    roster = Roster(world, game)
    doc = roster.required(who.called)
    key = roster.key(doc["name"])
    scenes = [
        number
        for number in records.numbers(world)
        if key in records.cast_keys(world, number, who.side)
    ]
    return doc.get(JOINED, 0), scenes
