"""One request: who asks, in which channel, and from which seat."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, TypeVar

from pydantic import BaseModel

from vade.app.runner import Runner
from vade.campaign import records
from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.campaign.roster import LAST_SCENE
from vade.core.errors import BadInput, Conflict, IllegalMove
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.visibility import Seat, Sight
from vade.faces.discord.controls import Control
from vade.faces.discord.messages import File

K = TypeVar("K", bound="Stored")

MOST_UNPOSTED = 20
NO_SCENE_HERE = "No scene is being played in this channel. /help says how to start one."
DUEL_CLOSED = "This duel is closed: a GM has taken one of its characters into another scene."
GM_ONLY = "Only a GM can do that. A server manager names them with /gm add."


class Stored(BaseModel):
    """What the bot keeps among a campaign's settings. Files rely on its `kind` and its fields."""

    kind: ClassVar[str]


class GameMasters(Stored):
    """A server's GMs."""

    kind = "staff"
    users: set[int] = set()
    roles: set[int] = set()


class ChannelRecord(Stored):
    """A channel's scene, and what has been posted of it."""

    kind = "channel"
    scene: int | None = None
    card: int | None = None  # the message that has the live card
    unposted: list[str] = []  # news that Discord did not take, to go before the next


class Seats(Stored):
    """Where a scene is played, and by whom."""

    kind = "seats"
    channel: int = 0
    players: dict[str, int] = {}
    duel: bool = False
    asked: tuple[str, int, int] | None = None  # in a duel: undo or redo, at which head, by whom


@dataclass(frozen=True)
class Caller:
    """`request` is unique to the interaction. `in_private` is a control on a private message."""

    user: int
    roles: frozenset[int]
    manager: bool
    channel: int
    request: int
    in_private: bool


@dataclass
class Context:
    """What a step is given. `solve` runs the solver in a worker that suits the request."""

    campaign: Campaign
    caller: Caller
    solve: Runner
    uploads: Mapping[str, File] = field(default_factory=dict)

    def load(self, model: type[K], key: object = "") -> K | None:
        doc = self.campaign.setting(_key(model, key))
        return None if doc is None else model.model_validate(doc)

    def save(self, record: Stored, key: object = "") -> None:
        self.campaign.put_setting(_key(type(record), key), record.model_dump(mode="json"))

    def delete(self, model: type[Stored], key: object) -> None:
        self.campaign.put_setting(_key(model, key), None)

    @cached_property
    def is_gm(self) -> bool:
        gms = self.load(GameMasters) or GameMasters()
        return self.caller.user in gms.users or bool(self.caller.roles & gms.roles)

    def require_gm(self) -> None:
        if not self.is_gm:
            raise IllegalMove(GM_ONLY)

    @property
    def channel(self) -> ChannelRecord:
        return self.load(ChannelRecord, self.caller.channel) or ChannelRecord()

    def swap_card(self, message: int | None) -> int | None:
        """Note which message has the live card, and give the one that had it."""
        channel = self.channel
        self.update_channel(card=message)
        return channel.card

    def swap_unposted(self, texts: list[str]) -> list[str]:
        """Note what the channel has yet to be told, and give what was noted before."""
        before = self.channel.unposted
        if texts != before:
            self.update_channel(unposted=texts[-MOST_UNPOSTED:])
        return before

    def update_channel(self, **changes: object) -> None:
        self.save(self.channel.model_copy(update=changes), self.caller.channel)

    def host(self, number: int, seats: Seats) -> "ChannelScene":
        """Make this the channel's scene. A scene is played in one channel at a time."""
        channel = self.caller.channel
        self.save(seats.model_copy(update={"channel": channel}), number)
        self.update_channel(scene=number)
        return self.scene()

    def scene_if_any(self) -> "ChannelScene | None":
        number = self.channel.scene
        seats = self.load(Seats, number)
        if not (number and seats and seats.channel == self.caller.channel):
            return None
        try:
            position = self.campaign.position(number)
        except BadInput:  # discarded from the command line
            return None
        return (
            None
            if seats.duel and self._has_lost_a_character(number)
            else ChannelScene(self, position, seats)
        )

    def _has_lost_a_character(self, number: int) -> bool:
        """Whether a GM's scene has since taken one of a duel's characters.

        That closes the duel, which could otherwise kill them or show their new figures.
        """
        with self.campaign.reading() as world:
            cast = filter(None, map(world.document, records.cast_keys(world, number)))
            return any(doc[LAST_SCENE] != number for doc in cast)

    def scene(self, control: Control | None = None, *, fresh: bool = True) -> "ChannelScene":
        """The channel's scene. Raises Conflict if the control is from another, or is stale."""
        if not (here := self.scene_if_any()):
            seats = self.load(Seats, self.channel.scene)
            closed = seats is not None and seats.duel and seats.channel == self.caller.channel
            raise IllegalMove(DUEL_CLOSED if closed else NO_SCENE_HERE)
        if control and control.scene != here.number:
            raise Conflict("That was for an earlier scene, so nothing was changed.")
        if control and fresh and control.head != here.position.head:
            raise Conflict("The scene had moved on, so nothing was changed.")
        return here


def _key(model: type[Stored], key: object) -> str:
    return f"discord/{model.kind}/{key}"


@dataclass(frozen=True)
class ChannelScene:
    """The channel's scene as it stood when it was read, and the caller's place in it."""

    context: Context
    position: Position
    seats: Seats

    @property
    def number(self) -> int:
        return self.position.number

    @property
    def system(self) -> System[Scene]:
        return self.position.system

    @property
    def player_sides(self) -> tuple[str, ...]:
        return self.position.scene.table.players

    @property
    def seat(self) -> Seat:
        """A duel has no GM, even if one of the server's is there."""
        held, user = self.seats.players, self.context.caller.user
        sides = frozenset(side for side in self.player_sides if held.get(side) == user)
        return Seat(sides, gm=self.context.is_gm and not self.seats.duel)

    @property
    def sight(self) -> Sight:
        return self.position.sight(self.seat)

    def control(self, action: str, arg: str = "") -> Control:
        return Control(action, self.number, self.position.head, arg)

    def called(self, side: str) -> str:
        """The side's one character, or the side itself if it is a crowd."""
        several = self.system.sides[side].is_list
        return f"the {side}" if several else self.position.scene.characters(side)[0].called

    def require_gm(self) -> None:
        if self.seats.duel:
            raise IllegalMove("A duel has no GM, so nobody can do that here.")
        self.context.require_gm()

    def require_seat(self) -> None:
        if not (self.seat.gm or self.seat.sides):
            hint = (
                "" if self.seats.duel else " Take a free one with its Play button, or ask the GM."
            )
            raise IllegalMove(f"You have no seat in this scene.{hint}")

    def save_seats(self) -> None:
        self.context.save(self.seats, self.number)
