"""Who can reach the table, and by which address: this computer, its network, or the internet."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from vade.core.errors import BadInput
from vade.core.text import quoted

LOOPBACK = "127.0.0.1"
USUAL_PORTS = {"http": 80, "https": 443}
# The adapters of virtual machines, containers and VPNs, which no phone in the room is on.
VIRTUAL = re.compile(
    r"virtual|vmware|hyper-v|vethernet|vpn|tailscale|zerotier|wireguard|wintun|hamachi|\btap\b"
    r"|^(vbox|vmnet|vnic|virbr|docker|br-|bridge|veth|lx[cd]|u?tun|tap|wg|zt)",
    re.IGNORECASE,
)


class PublicUrl(NamedTuple):
    """The address of a tunnel or proxy, as a browser writes it."""

    scheme: str
    name: str
    port: int

    @classmethod
    def read(cls, text: str) -> Self:
        example = "It should look like https://example.org, with nothing after the name."
        fault = BadInput(f"{quoted(text)} is not a public address. {example}", field="public-url")
        text = text.strip()
        try:
            parts = urlsplit(text if "://" in text else f"https://{text}")
            name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            raise fault from None
        has_more = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if has_more or parts.scheme not in USUAL_PORTS or not re.fullmatch(r"[a-z0-9._-]+", name):
            raise fault
        return cls(parts.scheme, name, port or USUAL_PORTS[parts.scheme])

    @property
    def host(self) -> str:
        return self.name if self.port == USUAL_PORTS[self.scheme] else f"{self.name}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}"


@dataclass(frozen=True)
class Reach:
    """What the GM has allowed.

    A `shared` table listens on the network, and its links have this `address`, or else the
    likeliest. Only the `proxy` is believed when it says whom a request is from.
    """

    shared: bool = False
    address: str = ""
    public: PublicUrl | None = None
    proxy: str = LOOPBACK
    gm_outside: bool = False

    def origin(self, port: int) -> str:
        """What the players' links start with."""
        if self.public:
            return str(self.public)
        return f"http://{self.address_in_use() if self.shared else LOOPBACK}:{port}"

    def address_in_use(self) -> str:
        """A laptop that has changed network no longer has the address that was chosen."""
        own = [each.ip for each in own_addresses()]
        return self.address if self.address in own else next(iter(own), LOOPBACK)


class Address(NamedTuple):
    ip: str
    adapter: str


def own_addresses() -> list[Address]:
    """This computer's, with the likeliest for a phone first."""
    import ifaddr  # the browser edition has none

    found = [
        Address(each.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not (IPv4Address(each.ip).is_loopback or IPv4Address(each.ip).is_link_local)
    ]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(address: Address) -> tuple[bool, ...]:
    """A computer is number 1 only on a network of its own making. Homes mostly use 192.168."""
    ip = address.ip
    is_virtual = bool(VIRTUAL.search(address.adapter))
    return is_virtual, ip.endswith(".1"), not ip.startswith("192.168."), not ip.startswith("10.")


def read_address(text: str) -> str:
    """Raises BadInput unless it is one of this computer's."""
    own = own_addresses()
    if text not in [each.ip for each in own]:
        listed = ", ".join(f"{each.ip} ({each.adapter})" for each in own)
        has = f"It has {listed}." if own else "It is on no network."
        raise BadInput(f"{quoted(text)} is not this computer's address. {has}", field="address")
    return text


def read_proxy(text: str) -> str:
    try:
        return str(IPv4Address(text))
    except ValueError:
        message = f"{quoted(text)} should be an address such as 192.168.1.5."
        raise BadInput(message, field="proxy") from None
