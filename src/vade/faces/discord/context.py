"""One request: who asks, in which channel, and from which seat."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from vade.app import seats
from vade.app.playing import duels
from vade.app.seats import Holder, Offered
from vade.app.session import Position, Session
from vade.core.errors import BadInput, Conflict, IllegalMove, RuleFault
from vade.core.moves import Turn
from vade.core.parts import side_of
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.visibility import SPECTATOR, Seat, Sight
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape, mention
from vade.faces.discord.stored import ChannelRecord, GameMasters, K, Names, SceneRecord, Stored

NO_SCENE_HERE = "No scene is being played in this channel. /help says how to start one."
DUEL_CLOSED = "This duel is closed: a GM has taken over one of its characters."
GM_ONLY = "Only a GM can do that. A server manager names them with /gm add."
OUT_OF_DATE = "That is out of date, so nothing was changed."


@dataclass(frozen=True)
class Caller:
    """Who asks, and where. It has no `user` when the bot acts unasked."""

    server: int
    channel: int = 0
    user: int = 0
    roles: frozenset[int] = frozenset()
    manager: bool = False
    request: int = 0  # unique to the interaction
    in_private: bool = False  # they used a control on a private message
    mark: int | None = None  # of the scene that their control was drawn for
    names: Mapping[int, str] = field(default_factory=dict)  # theirs, and any that they picked
    filled: Mapping[str, object] = field(default_factory=dict)  # a command's options, so far


@dataclass
class Context:
    """What a step is given. `public` is the server's campaign, as a spectator has it."""

    public: Session
    caller: Caller
    _read: dict[str, dict[str, Any] | None] = field(default_factory=dict)  # so each is read once

    @cached_property
    def session(self) -> Session:
        seat = seats.of_users(self.public).get(self.caller.user, SPECTATOR)
        return self.public.as_seat(replace(seat, gm=self.is_gm))

    # What the bot keeps

    def load(self, model: type[K], key: object = "") -> K | None:
        if (name := model.key(key)) not in self._read:
            self._read[name] = self.public.setting(name)
        doc = self._read[name]
        return None if doc is None else model.model_validate(doc)

    def _changing(self, name: str) -> AbstractContextManager[dict[str, Any]]:
        self._read.pop(name, None)
        return self.public.changing_setting(name)

    def save(self, record: Stored, key: object = "") -> None:
        with self._changing(record.key(key)) as doc:
            doc.update(record.model_dump(mode="json"))

    def delete(self, model: type[Stored], key: object) -> None:
        with self._changing(model.key(key)) as doc:
            doc.clear()

    @contextmanager
    def changing(self, model: type[K], key: object = "") -> Iterator[K]:
        """For a record that another channel may be changing too."""
        with self._changing(model.key(key)) as doc:
            yield (record := model.model_validate(doc))
            doc.update(record.model_dump(mode="json"))

    # Members

    @cached_property
    def gms(self) -> GameMasters:
        return self.load(GameMasters) or GameMasters()

    @property
    def is_gm(self) -> bool:
        return self.caller.user in self.gms.users or bool(self.caller.roles & self.gms.roles)

    def require_gm(self) -> None:
        if not self.is_gm:
            raise IllegalMove(GM_ONLY)

    @cached_property
    def names(self) -> Mapping[int, str]:
        return {**(self.load(Names) or Names()).by_id, **self.caller.names}

    def name(self, who: int, unknown: str = "") -> str:
        """A member's or a role's name, as markup."""
        return escape(self.names[who], 80) if who in self.names else unknown or mention(who)

    def note_caller(self) -> None:
        """The bot cannot list a server's members, so it remembers those who use it."""
        if self.names != (self.load(Names) or Names()).by_id:
            with self.changing(Names) as names:
                names.by_id.update(self.caller.names)
        if self.caller.roles & self.gms.roles and self.caller.user not in self.gms.by_role:
            with self.changing(GameMasters) as gms:
                gms.by_role.add(self.caller.user)

    # The channel and its scenes

    def at(self, channel: int) -> "Context":
        return replace(self, caller=replace(self.caller, channel=channel))

    @property
    def channel(self) -> ChannelRecord:
        return self.load(ChannelRecord, self.caller.channel) or ChannelRecord()

    def update_channel(self, **changes: object) -> None:
        """Only steps that hold the server's turn change it, one at a time."""
        before = self.channel
        if (after := before.model_copy(update=changes)) != before:
            self.save(after, self.caller.channel)

    def host(self, position: Position, record: SceneRecord) -> "ChannelScene":
        """Play a scene in this channel, and in no other. A hidden one leaves the players theirs."""
        number, channel = position.number, self.channel
        record = record.model_copy(update={"channel": self.caller.channel})
        self.save(record, number)
        if position.hidden:
            channel.hidden = number
            if channel.scene == number:
                channel.scene, channel.earlier = channel.earlier, None
        else:
            if channel.scene != number:
                channel.scene, channel.earlier = number, channel.scene
            if not record.duel:  # which players start, and so must not put the GM's scene away
                channel.hidden = None
        self.save(channel, self.caller.channel)
        return ChannelScene(self, position, record)

    def hosted(self, number: int | None, seat: Seat | None = None) -> "ChannelScene | None":
        """That scene, if it is played in this channel and the caller, or this seat, knows of it."""
        record = self.load(SceneRecord, number) if number else None
        if not (number and record and record.channel == self.caller.channel):
            return None
        try:
            position = self.public.as_seat(seat or self.session.seat).position(number)
        except (BadInput, RuleFault):  # hidden, discarded at a terminal, or its rule is gone
            return None
        if record.duel and duels.is_closed(self.public, number):
            return None
        return ChannelScene(self, position, record)

    def players_scene(self) -> "ChannelScene | None":
        return self.hosted(self.channel.scene, SPECTATOR)

    def scene_if_any(self, seat: Seat | None = None) -> "ChannelScene | None":
        """The caller's, or this seat's. Commands go to a hidden one, for those who know of it."""
        channel = self.channel
        in_view = self.hosted(channel.scene, seat)
        if in_view and in_view.position.mark == self.caller.mark and not seat:
            return in_view
        return self.hosted(channel.hidden, seat) or in_view

    def scene(self, control: Control | None = None, *, fresh: bool = True) -> "ChannelScene":
        """The caller's scene. Raises Conflict if the control is from another, or is stale."""
        if not (here := self.scene_if_any()):
            record = self.load(SceneRecord, self.channel.scene)
            closed = record is not None and record.duel and record.channel == self.caller.channel
            raise IllegalMove(DUEL_CLOSED if closed else NO_SCENE_HERE)
        if control and control.scene != here.position.mark:
            raise Conflict(OUT_OF_DATE)
        if not (control and fresh):
            return here
        # A GM may press the card too, and its buttons are drawn after the players' head.
        if control.head not in (here.head, here.position.public_head):
            raise Conflict("The scene had moved on, so nothing was changed.")
        return replace(here, seen_at=control.head)

    def gms_scene(self, control: Control | None = None, *, fresh: bool = False) -> "ChannelScene":
        here = self.scene(control, fresh=fresh)
        if here.record.duel:
            raise IllegalMove("A duel has no GM, so nobody can do that here.")
        self.require_gm()
        return here


@dataclass(frozen=True)
class ChannelScene:
    """A scene of the channel as it stood when it was read, and the caller's place in it.

    `seen_at` is the head that the caller's control was drawn after.
    """

    context: Context
    position: Position
    record: SceneRecord
    seen_at: int | None = None

    def afresh(self) -> "ChannelScene":
        return ChannelScene(self.context, self.session.position(self.number), self.record)

    @property
    def number(self) -> int:
        return self.position.number

    @property
    def public_number(self) -> int:
        return self.position.number_for(SPECTATOR)

    @property
    def system(self) -> System[Scene]:
        return self.position.system

    @cached_property
    def turn(self) -> Turn:
        return self.system.turn(self.position.scene)

    @property
    def seat(self) -> Seat:
        """A duel has no GM, even if one of the server's is there."""
        if not self.record.duel:
            return self.context.session.seat
        players = self.record.players.items()
        return Seat(frozenset(side for side, user in players if user == self.context.caller.user))

    @property
    def session(self) -> Session:
        return self.context.public.as_seat(self.seat)

    @property
    def sight(self) -> Sight:
        return self.position.sight(self.seat)

    @property
    def head(self) -> int:
        """What the caller's move follows."""
        return self.seen_at or self.position.head_for(self.seat)

    @cached_property
    def seats(self) -> list[Offered]:
        offered, players = seats.offered(self.context.public, self.position), self.record.players
        if not self.record.duel:
            return offered
        return [x._replace(holders=[Holder(who=x.id, user=players[x.side])]) for x in offered]

    def player_of(self, part: str) -> int | None:
        users = {each.part: each.user for each in self.seats}
        return users.get(part) or users.get(side_of(part))

    @property
    def player_parts(self) -> frozenset[str]:
        return self.position.parts_of(Seat(frozenset(self.system.sides)))

    @property
    def may_type_dice(self) -> bool:
        return not self.record.duel or bool(self.position.scene.table.real_dice)

    def control(self, action: str, arg: str = "") -> Control:
        """For the caller's eyes alone."""
        return Control(action, self.position.mark, self.position.head_for(self.seat), arg)

    def called(self, part: str, seat: Seat = SPECTATOR) -> str:
        """A character as players know them, or a list. Of a hidden scene, only the caller hears."""
        position = self.position
        seen = position.seen_by(self.seat if position.hidden else seat).cast()
        names = zip(position.scene.cast(), seen, strict=True)
        return next((known.called for who, known in names if who.part == part), f"the {part}")

    def require_seat(self) -> None:
        if not (self.seat.gm or self.position.parts_of(self.seat)):
            hint = " Take a free one with its Play button, or ask the GM." * (not self.record.duel)
            raise IllegalMove(f"You have no seat in this scene.{hint}")
