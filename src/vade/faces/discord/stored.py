"""What the bot keeps among a campaign's settings."""

from collections.abc import Iterable
from secrets import randbits
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, Field

K = TypeVar("K", bound="Stored")
MOST_UNSENT = 100  # messages, for one channel or user
GAP = "-# More was played before this. `/transcript` has it all."


class Stored(BaseModel):
    """Campaign files rely on its `kind` and its fields."""

    kind: ClassVar[str]

    @classmethod
    def key(cls, which: object = "") -> str:
        return f"discord/{cls.kind}/{which}"


class GameMasters(Stored):
    """A server's GMs."""

    kind = "staff"
    users: set[int] = set()
    roles: set[int] = set()
    by_role: set[int] = set()  # who has had one of those roles when they used the bot

    @property
    def known(self) -> set[int]:
        """The bot cannot list a role's members, so these are all that it knows of."""
        return self.users | (self.by_role if self.roles else set())


class ChannelRecord(Stored):
    """A channel's scenes, and what has been posted of them."""

    kind = "channel"
    scene: int | None = None  # the players'
    hidden: int | None = None  # one that is played here in private (T15)
    earlier: int | None = None  # what players go back to, if theirs is hidden
    card: int | None = None  # the message that has the live card
    card_text: str = ""  # the news above it
    card_looks: str = ""  # so that it is not edited for a secret that leaves it as it is
    awaited: set[int] = set()  # who has been told that play waits for them, if they asked
    awaited_at: int = 0  # the scene's head at that time


class SceneRecord(Stored):
    """Where a scene is played and, if it is a duel, who plays each side."""

    kind = "seats"
    channel: int = 0
    duel: bool = False
    players: dict[str, int] = {}
    asked: tuple[str, int, int] | None = None  # in a duel: undo or redo, at which head, by whom


class Pings(Stored):
    """Who has asked to be pinged."""

    kind = "pings"
    users: dict[int, bool] = {}  # only the keys count


class Names(Stored):
    """What members and roles were last called. A mention that does not ping may show as an id."""

    kind = "names"
    by_id: dict[int, str] = {}


class HeldMove(Stored):
    """A user's last move that needed more from them, and the request in which they made it."""

    kind = "held"
    request: int
    verb: str
    args: dict[str, Any]
    dice: list[str]


class Message(BaseModel):
    """News for a channel or, if it has a `reader`, for a user. `whole` is the text of its file."""

    text: str = ""
    whole: str = ""
    curves: str = ""  # of an advance
    account: str = ""  # the id of its button
    is_filler: bool = False
    reader: Literal["", "player", "gm"] = ""
    nonce: int = Field(default_factory=lambda: randbits(63))  # by which Discord drops a repeat


class Outbox(Stored):
    """How far the journal has been told, and what is yet to be sent to each channel and user.

    The two are saved together, so a restart neither loses news nor tells it twice.
    """

    kind = "outbox"
    told: int | None = None  # an entry's id
    home: int = 0  # the channel in which a GM's scene last had news
    unsent: dict[int, list[Message]] = {}

    def add(self, to: int, messages: Iterable[Message] = ()) -> None:
        """Even with no messages, a channel has its card brought up to date."""
        queue = [*self.unsent.get(to, ()), *messages]
        if len(queue) > MOST_UNSENT:
            queue[:-MOST_UNSENT] = [Message(text=GAP, reader=queue[-1].reader)]
        self.unsent[to] = queue
