"""A scene as it stands, with what each seat may know of it."""

from dataclasses import dataclass
from typing import NamedTuple

from vade.campaign.people.sheets import ROLES, Sheets
from vade.campaign.play.mending import Mendable
from vade.campaign.scenes import scenes
from vade.campaign.secrets.secrecy import Secrets
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.world import World
from vade.core.scene import Character, Scene
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.views.visibility import GM, SPECTATOR, Seat, Sight
from vade.inputs.drafts import system_of, title


class Peer(NamedTuple):
    """They are `met` if players have seen them on that side, in a scene that is not hidden."""

    side: str
    name: str
    met: bool


def peers_of(world: World, scene: Scene) -> list[Peer]:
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


@dataclass
class Position(Secrets):
    """A scene as it stands. Moves are made in `scene`, and pages are drawn from `seen_by`."""

    mark: int  # what players' links and buttons call the scene
    head: int  # the stamp of its newest entry, which the next move follows
    public_head: int  # the same, but for entries that players are not to notice
    waiting: Entry | None
    can_undo: bool
    can_redo: bool
    mendable: Mendable | None
    peers: list[Peer]
    assumes_best_play: bool  # of the odds on its screens; otherwise they take the scene's tactics

    @property
    def system(self) -> System[Scene]:
        return system_of(self.scene)

    @property
    def title(self) -> str:
        return self.title_for(GM)

    @property
    def hidden(self) -> bool:
        return self.scene.table.hidden

    @property
    def players_see(self) -> Sight:
        """What every player may know."""
        return self.sight(SPECTATOR)

    def head_for(self, seat: Seat) -> int:
        return self.head if seat.gm else self.public_head

    def number_for(self, seat: Seat) -> int:
        return self.visibility.number_for(seat, self.number)

    def title_for(self, seat: Seat) -> str:
        return str(title(self.seen_by(seat)))

    def as_seen_by(self, seat: Seat, character: Character) -> Character:
        """One of the scene's cast, as that seat knows them."""
        at = [who.part for who in self.scene.cast()].index(character.part)
        return list(self.seen_by(seat).cast())[at]
