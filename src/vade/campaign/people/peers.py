"""Those outside a scene whom a move can name, such as the campaign's other Selenim."""

from typing import NamedTuple

from vade.campaign.people.sheets import ROLES, Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.world import World
from vade.core.scene import Scene
from vade.core.schema.fields import specs
from vade.inputs.drafts import system_of


class Peer(NamedTuple):
    """They are `met` if players have seen them on that side, in a scene that is not hidden."""

    side: str
    name: str
    met: bool


def of(world: World, scene: Scene) -> list[Peer]:
    """For the moves that are open. The retired and the dead are offered to none."""
    moves, sheets = system_of(scene).turn(scene).moves, Sheets(world, scene.system)
    found = []
    for side in {spec.peers for move in moves for spec in specs(move).values() if spec.peers}:
        here = [who.name for who in scene.characters(side)]
        for filed in (doc["name"] for doc in sheets.docs() if side in doc[ROLES]):
            person = sheets.people.filed_as(scene.system, filed)
            if not (person.retired or person.dead or person.name in here):
                theirs = scenes.scenes_of(world, sheets.key(filed), side)
                met = any(not scenes.is_hidden(world, number) for number in theirs)
                found.append(Peer(side, person.name, met))
    return found
