"""The routines that an advance plays, each in its own scene (A26)."""

from collections.abc import Sequence
from typing import NamedTuple

from vade.campaign.people.sheets import JOINED, Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.world import World
from vade.core.features import HasRoutines, has_routine
from vade.core.scene import Character, Scene
from vade.core.time.calendar import Calendar
from vade.core.time.routines import Follower, Stage

LAST = 10**9  # the turn of someone with no name, who has never joined

# Everyone on the clock, in its order, each with their game.
Everyone = Sequence[tuple[str, Character]]


class Followed(NamedTuple):
    """A routine, the scene that it is followed in, and its turn among those of one instant."""

    follower: Follower
    scene: int
    turn: tuple[int, int]


def find(
    world: World, number: int, scene: Scene | None, calendar: Calendar, everyone: Everyone
) -> list[Followed]:
    """Every routine, in the order in which those who follow them joined the campaign."""
    systems = {game: stored_system(game) for game in {game for game, _ in everyone}}
    indexes = {(game, who.side, who.name): at for at, (game, who) in enumerate(everyone)}
    found = []
    for at, (game, who) in enumerate(everyone):
        system = systems[game]
        if not (isinstance(system, HasRoutines) and has_routine(system, who)):
            continue
        home, turn = _home_and_turn(world, system, who) if who.name else (number, (LAST, 0))
        if home == NO_SCENE:
            theirs = system.alone(who, calendar)
        else:
            theirs = scene if scene and home == number else scenes.load(world, home)
        # The retired and the dead are off the clock, and so out of reach.
        cast = [each for each in theirs.cast() if (game, each.side, each.name) in indexes]
        stage = Stage(cast, [indexes[game, each.side, each.name] for each in cast])
        follower = Follower(at, system.routine(theirs.recast(cast)), stage)
        found.append(Followed(follower, home, turn))
    return sorted(found, key=lambda each: each.turn)


def _home_and_turn(
    world: World, system: HasRoutines[Scene], who: Character
) -> tuple[int, tuple[int, int]]:
    """A sheet may have no number in order of joining, so their first scene stands for it."""
    sheets = Sheets(world, system.name)
    doc = sheets.doc(who.name) or {}
    first = min(scenes.scenes_of(world, sheets.key(doc["name"]), who.side), default=0)
    return scenes.home_of(world, system, doc), (doc.get(JOINED, 0), first)
