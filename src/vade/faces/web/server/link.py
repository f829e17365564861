"""A link to the table, and the seat that it gives."""

from dataclasses import dataclass, replace
from hashlib import sha256

from vade.app.seats import Holders
from vade.core.views.visibility import SPECTATOR, Seat


@dataclass(frozen=True)
class Link:
    """The GM's, the spectators', or that of one person's player."""

    token: str
    seat: Seat = SPECTATOR
    by_cookie: bool = False  # see `gm_key`

    @property
    def gm(self) -> bool:
        return self.seat.gm

    @property
    def home(self) -> str:
        return f"/gm/{self.mark}/" if self.by_cookie else f"/t/{self.token}/"

    @property
    def mark(self) -> str:
        """Tells links apart, and gives away nothing of the token."""
        return sha256(self.token.encode()).hexdigest()[:12]

    def hidden(self) -> "Link":
        return replace(self, by_cookie=True)


def link_in(issued: Holders | None, token: str) -> Link | None:
    seat = issued.seat_of(token) if issued else None
    return Link(token, seat) if seat else None


def print_links(issued: Holders, gm_origin: str, origin: str) -> None:
    gm, players = gm_origin + Link(issued.gm).home, origin + Link(issued.spectator).home
    print(f"GM: {gm}\nPlayers: {players}", flush=True)
