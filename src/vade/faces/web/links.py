"""The tokens in the table's links. They live in the campaign, so they outlast a restart."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, Field

from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.core.text import fold
from vade.core.views.visibility import GM, SPECTATOR, Seat

SETTING = "web"


class Link(BaseModel, frozen=True):
    """The GM's, the spectators', or that of one character's player.

    A seat follows a named character from scene to scene. With no name, it is for one `scene`.
    """

    token: str = Field(default_factory=lambda: secrets.token_urlsafe(16))
    gm: bool = False
    label: str = ""
    system: str = ""
    side: str = ""
    name: str | None = None
    scene: int | None = None

    @property
    def home(self) -> str:
        return f"/t/{self.token}/"

    def plays_in(self, position: Position) -> bool:
        if self.system != position.system.name:
            return False
        if self.name is None:
            return self.scene == position.number
        cast = position.scene.characters(self.side)
        return any(fold(who.name or "") == fold(self.name) for who in cast)

    def seat(self, position: Position) -> Seat:
        if self.gm:
            return GM
        return Seat(frozenset([self.side])) if self.plays_in(position) else SPECTATOR


class Links(BaseModel):
    """All of a table's links. Campaigns store the fields of this and of Link by name."""

    gm: Link = Field(default_factory=lambda: Link(gm=True))
    spectator: Link = Field(default_factory=Link)
    seats: list[Link] = []

    def find(self, token: str) -> Link | None:
        given = token.encode(errors="replace")
        every = (self.gm, self.spectator, *self.seats)
        return next(
            (each for each in every if secrets.compare_digest(each.token.encode(), given)), None
        )


def load(campaign: Campaign, otherwise: Links | None = None) -> Links:
    """The campaign's links. If it has none, it is given the `otherwise`, or new ones."""
    if kept := campaign.setting(SETTING):
        return Links.model_validate(kept)
    with changing(campaign, otherwise) as made:
        return made


@contextmanager
def changing(campaign: Campaign, otherwise: Links | None = None) -> Iterator[Links]:
    """The campaign's links, which are saved with whatever is done to them."""
    with campaign.writing():
        held = Links.model_validate(campaign.setting(SETTING) or otherwise or {})
        yield held
        campaign.put_setting(SETTING, held.model_dump())


def for_side(position: Position, side: str) -> Link:
    """A new seat for whoever is on this side of the scene."""
    cast, game = position.scene.characters(side), position.system
    if not game.sides[side].is_list and (name := cast[0].name):
        return Link(label=name, system=game.name, side=side, name=name)
    label = f"The {side} of scene {position.number}"
    return Link(label=label, system=game.name, side=side, scene=position.number)
