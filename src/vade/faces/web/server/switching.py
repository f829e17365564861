"""Changing which campaign is open at the table. No link ever opens two campaigns."""

from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from vade.app import links
from vade.app.files import backups, campaign_list
from vade.app.seats import Holders
from vade.app.session import Session
from vade.core.errors import BadInput, VadeError
from vade.faces.web.server.link import Link, print_links
from vade.faces.web.server.site import Site


def announce(site: Site, issued: Holders) -> None:
    if not site.is_service:
        print_links(issued, site.listeners.own_origin, site.listeners.origin)


def open_campaign(site: Site, path: Path, *, is_copy: bool = False) -> Link:
    """Gives the GM's link to it. A campaign that cannot be opened changes nothing."""
    path = path.resolve()
    with Session.open(path) as session:
        backups.check(session)
        if is_copy or _has_anothers_links(site, path):
            links.renew_all(session)
        issued = site.links_in(session)
    if not site.fault:  # or it may be no campaign at all
        campaign_list.remember(site.path)
    closed, site.path, site.fault = site.path, path, None
    campaign_list.remember(path)
    if closed != path:
        backups.keep_copy(closed)
    with suppress(OSError):  # whoever started the table may have stopped reading
        announce(site, issued)
    return Link(issued.gm)


def _has_anothers_links(site: Site, path: Path) -> bool:
    """A copied file has its original's. They stay with whichever was open last."""
    own = _tokens_of(site, path)
    since = takewhile(lambda each: each.path != path, campaign_list.campaigns(site.path))
    return any(own & _tokens_of(site, each.path) for each in since)


def _tokens_of(site: Site, path: Path) -> set[str]:
    issued = site.last_links.get(path)
    with suppress(VadeError), Session.open(path) as session:
        issued = links.kept(session) or issued
    return links.tokens(issued) if issued else set()


def rename(site: Site, path: Path, name: str) -> None:
    """Its links go on working."""
    renamed = campaign_list.rename(path, name)
    if issued := site.last_links.pop(path, None):
        site.last_links[renamed] = issued
    if site.path == path:
        site.path = renamed


def remove(site: Site, kept: campaign_list.Listed) -> None:
    if kept.path == site.path:
        raise BadInput("This campaign is open. Open another before you remove it.")
    campaign_list.remove(kept)
    site.last_links.pop(kept.path, None)  # or a new campaign of its name would be given them


def restore(site: Site, path: Path, copy: Path) -> Link:
    """Go back to a copy, and open it."""
    backups.restore(path, copy, site.last_links.get(path))
    return open_campaign(site, path)
