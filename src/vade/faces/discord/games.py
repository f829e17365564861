"""The games that the bot offers, and their sides and fields."""

import logging
from collections.abc import Iterable, Iterator

from vade import systems
from vade.core.errors import BadInput, VadeError
from vade.core.moves import TABLE_MOVES
from vade.core.scene import Scene
from vade.core.schema.fields import Model, specs
from vade.core.system import System
from vade.core.text import nearest, quoted

log = logging.getLogger("discord.vade")


def every_game() -> list[System[Scene]]:
    """One that will not load is left out, so that it stops no other."""
    games = []
    for name in systems.names():
        try:
            games.append(systems.find(name))
        except VadeError as error:
            log.warning("%s", error)
    return games


def every_model() -> Iterator[type[Model]]:
    """Of the scenes, the moves and all the groups of fields in them. The outermost come first."""
    models = [each for game in every_game() for each in (game.scene, *game.moves, *TABLE_MOVES)]
    for model in models:
        yield model
        models += [spec.model for spec in specs(model).values() if spec.model is not Model]


def every_key() -> Iterator[str]:
    """All that a control may name."""
    for game in every_game():
        yield from (game.name, *(move.verb() for move in game.moves))
    yield from (key for model in every_model() for key in specs(model))


def sides_of(games: Iterable[System[Scene]]) -> dict[str, str]:
    """The label of each side of each game, by GAME.SIDE."""
    return {f"{game.name}.{side}": f"{game.title}: {side}" for game in games for side in game.sides}


def side_named(role: str, games: Iterable[System[Scene]]) -> tuple[System[Scene], str]:
    """From a key of `sides_of`."""
    if role not in (known := sides_of(games)):
        raise BadInput(f"{quoted(role)} is no side. {nearest(role, known)}")
    game, _, side = role.rpartition(".")
    return systems.find(game), side
