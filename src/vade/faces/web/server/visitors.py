"""Whom a request is from, how much they may ask, and how often they may try a wrong link."""

import asyncio
from collections import OrderedDict
from collections.abc import Hashable
from ipaddress import IPv6Address, IPv6Network, ip_address
from time import monotonic
from typing import Literal, NamedTuple, TypeVar

from starlette.datastructures import Headers
from starlette.types import Scope

from vade.faces.web.server.listeners import Listeners
from vade.faces.web.server.reach import LOOPBACK, Reach

PROXY_HEADERS = ("forwarded", "x-forwarded-", "via", "x-real-ip", "cf-connecting-ip", "tailscale-")
T = TypeVar("T")

MOST_REMEMBERED = 4096
WRONG_LINKS, WRONG_PER_SECOND = 10, 1
LONGEST_WAIT = 5  # seconds


class Visitor(NamedTuple):
    """The `address` is empty if a proxy does not say whom it speaks for."""

    place: Literal["computer", "network", "outside"]
    address: str

    def may_be_gm(self, reach: Reach) -> bool:
        return self.place != "outside" or reach.gm_outside


def visitor_of(scope: Scope, listeners: Listeners) -> Visitor:
    """A header can make a visitor an outsider, and none can make them anything else."""
    peer, headers, reach = scope["client"][0], Headers(scope=scope), listeners.reach
    if _is_relayed(scope, headers, listeners):
        is_believed = reach.public and peer == reach.proxy
        return Visitor("outside", _forwarded_for(headers) if is_believed else peer)
    if ip_address(peer).is_loopback:
        return Visitor("computer", peer)
    return Visitor("outside" if ip_address(peer).is_global else "network", peer)


def _is_relayed(scope: Scope, headers: Headers, listeners: Listeners) -> bool:
    if scope["server"][1] != listeners.port or any(h.startswith(PROXY_HEADERS) for h in headers):
        return True
    if not (public := listeners.reach.public):
        return False
    name, _, port = headers.get("host", "").lower().partition(":")
    return (
        scope["client"][0] == listeners.reach.proxy != LOOPBACK
        or (name == public.name and name not in ("localhost", LOOPBACK))
        or (port or "80") != str(listeners.port)
        or headers.get("origin") == str(public)
        or scope["http_version"] == "1.0"  # nginx as it comes, and no browser
    )


def _forwarded_for(headers: Headers) -> str:
    """The last address is the proxy's own word. Any before it may be the visitor's invention."""
    last = ",".join(headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
    try:
        address = ip_address(last)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):  # a home has a whole /64 to choose from
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


class Allowance:
    """So many at once for each key, and then so many a second."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left = OrderedDict[Hashable, tuple[float, float]]()

    def wait(self, key: Hashable) -> float:
        """The seconds until there is one to spend."""
        return max(0, 1 - self._left_for(key)) / self._per_second

    def spend(self, key: Hashable) -> None:
        """Even on credit."""
        _remember(self._left, key, (self._left_for(key) - 1, monotonic()))

    def _left_for(self, key: Hashable) -> float:
        left, then = self._left.get(key, (self._burst, monotonic()))
        return min(self._burst, left + (monotonic() - then) * self._per_second)


class Guesses:
    """After too many wrong links, a visitor's next ones wait their turn to be looked at.

    Right ones wait too, or a quick answer would tell them apart. But a link that has already
    worked for that visitor never waits, so one stale phone holds up nobody on its network.
    """

    def __init__(self) -> None:
        self._wrong = Allowance(WRONG_LINKS, WRONG_PER_SECOND)
        self._right = OrderedDict[Hashable, None]()

    async def take_turn(self, visitor: Visitor, token: str) -> bool:
        """False if the queue is too long to join."""
        wait = 0 if (visitor, token) in self._right else self._wrong.wait(visitor)
        if 0 < wait <= LONGEST_WAIT:
            self._wrong.spend(visitor)
            await asyncio.sleep(wait)
        return wait <= LONGEST_WAIT

    def was_right(self, visitor: Visitor, token: str) -> None:
        _remember(self._right, (visitor, token), None)

    def was_wrong(self, visitor: Visitor) -> None:
        if not self._wrong.wait(visitor):  # otherwise the next one pays, as it takes its turn
            self._wrong.spend(visitor)


def _remember(held: OrderedDict[Hashable, T], key: Hashable, value: T) -> None:
    held[key] = value
    held.move_to_end(key)
    if len(held) > MOST_REMEMBERED:
        held.popitem(last=False)
