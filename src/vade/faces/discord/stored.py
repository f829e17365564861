"""What the bot keeps among a campaign's settings."""

from typing import ClassVar, TypeVar

from pydantic import BaseModel

from vade.campaign.campaign import Campaign

K = TypeVar("K", bound="Stored")


class Stored(BaseModel):
    """Campaign files rely on its `kind` and its fields."""

    kind: ClassVar[str]


class GameMasters(Stored):
    """A server's GMs."""

    kind = "staff"
    users: set[int] = set()
    roles: set[int] = set()


class ChannelRecord(Stored):
    """A channel's scenes, and what has been posted of them."""

    kind = "channel"
    scene: int | None = None  # the players'
    hidden: int | None = None  # one that GMs play here in private (T15)
    earlier: int | None = None  # what players go back to, if theirs is hidden
    card: int | None = None  # the message that has the live card
    card_text: str = ""  # the news above it
    awaited: set[int] = set()  # who has been told that play waits for them, if they asked
    awaited_at: int = 0  # the scene's head at that time
    unposted: list[str] = []  # news that Discord did not take, to go before the next


class Seats(Stored):
    """Where a scene is played, and who has the seats that are this scene's alone.

    Those are, by side: both of a duel's, an unnamed character's, and a whole list's.
    """

    kind = "seats"
    channel: int = 0
    players: dict[str, int] = {}
    duel: bool = False
    asked: tuple[str, int, int] | None = None  # in a duel: undo or redo, at which head, by whom


class Players(Stored):
    """Who plays each named character, by their game and the name that they are filed under."""

    kind = "players"
    users: dict[str, int] = {}


class Pings(Stored):
    """Who has asked to be pinged, and whether each was then a GM."""

    kind = "pings"
    users: dict[int, bool] = {}


class Names(Stored):
    """What members and roles were last called. A mention that does not ping may show as an id."""

    kind = "names"
    by_id: dict[int, str] = {}


class HeldAdvance(Stored):
    """The advance that a GM was last warned of, and the request in which they asked for it."""

    kind = "advance"
    request: int
    to: str | None
    by: str | None
    dice: list[str]


def load(campaign: Campaign, model: type[K], key: object = "") -> K | None:
    doc = campaign.setting(_key(model, key))
    return None if doc is None else model.model_validate(doc)


def save(campaign: Campaign, record: Stored, key: object = "") -> None:
    campaign.put_setting(_key(type(record), key), record.model_dump(mode="json"))


def delete(campaign: Campaign, model: type[Stored], key: object) -> None:
    campaign.put_setting(_key(model, key), None)


def _key(model: type[Stored], key: object) -> str:
    return f"discord/{model.kind}/{key}"
