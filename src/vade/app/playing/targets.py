"""Whom a move can be aimed at, for a page or a chat, where people choose and do not type."""

from vade.core.moves import Move
from vade.core.parts import ANYONE
from vade.core.scene import Scene
from vade.core.schema.fields import specs
from vade.inputs.drafts import system_of


def offered(scene: Scene, move: type[Move]) -> list[str]:
    """Those whom the game lists for this move or, if it lists none, all of the players' sides."""
    return list(system_of(scene).turn(scene).targets.get(move, _party(scene)))


def _party(scene: Scene) -> list[str]:
    system = system_of(scene)
    theirs = (side for side in system.sides if side not in system.gm_sides)
    return [who.called for side in theirs for who in scene.characters(side)]


def aimed(scene: Scene, made: Move) -> Move:
    """In a party, a move that names nobody goes to the first at whom it can be made."""
    names = system_of(scene).turn(scene).targets.get(type(made))
    if made.asks_whom or not names or len(_party(scene)) < 2:
        return made
    keys = (key for key, spec in specs(type(made)).items() if spec.names == ANYONE)
    return made.but(**{key: names[0] for key in keys if getattr(made, key) is None})
