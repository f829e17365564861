"""What all the requests to one table share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from vade.app import links
from vade.app.files import backups, campaign_list
from vade.app.seats import Holders
from vade.app.session import Session
from vade.app.workers.pool import Workers
from vade.core.errors import BadInput, CampaignError, TooLarge, VadeError
from vade.faces.web.server.link import Link, print_links
from vade.faces.web.server.listeners import Listeners

ODDS_SECONDS, PLAN_SECONDS = 5, 30
TURN_SECONDS = 2  # for which a plan waits for another to end


class Site:
    """The table, and the `path` of the campaign that is open at it.

    That may change at any moment, so a request keeps to the path that it was let in to. A campaign
    that could not be opened has a `fault`, and the GM's link of `rescue` then leads to the others.
    """

    def __init__(self, path: Path, listeners: Listeners, is_service: bool = False) -> None:
        self.path, self.listeners = path.resolve(), listeners
        self.is_service = is_service  # so what it prints is logged, and must hold no link
        # One plan runs at a time, which leaves the second planner free for a form's odds.
        self.workers = Workers(live=1, planning=2)
        self.fault: CampaignError | None = None
        self.rescue = Holders()
        self.last_links: dict[Path | None, Holders] = {}  # of each campaign that has been open
        self.plan_done = 0.0  # how far the plan that is being worked out has come
        self.switching = threading.Lock()  # held while a campaign is opened, moved or removed
        self._planning = threading.Lock()

    def links_in(self, session: Session) -> Holders:
        """The table's links. A file that is swapped in with none is given those in use."""
        path = session.path
        self.last_links[path] = issued = links.issued(session, self.last_links.get(path))
        return issued

    @contextmanager
    def only_plan(self) -> Iterator[None]:
        """Raises TooLarge if another plan is being worked out, and does not end soon."""
        if not self._planning.acquire(timeout=TURN_SECONDS):
            raise TooLarge("Another plan is still being worked out. Try again when it is done.")
        try:
            yield
        finally:
            self.plan_done = 0.0
            self._planning.release()

    def note_progress(self, done: float) -> None:
        self.plan_done = max(self.plan_done, done)  # an estimate may slip back; a bar should not

    # Changing which campaign is open. No link ever opens two campaigns.

    def announce(self, issued: Holders) -> None:
        if not self.is_service:
            print_links(issued, self.listeners.own_origin, self.listeners.origin)

    def open_campaign(self, path: Path, *, is_copy: bool = False) -> Link:
        """Gives the GM's link to it. A campaign that cannot be opened changes nothing."""
        path = path.resolve()
        with Session.open(path) as session:
            backups.check(session)
            if is_copy or self._has_anothers_links(path):
                links.renew_all(session)
            issued = self.links_in(session)
        if not self.fault:  # or it may be no campaign at all
            campaign_list.remember(self.path)
        closed, self.path, self.fault = self.path, path, None
        campaign_list.remember(path)
        if closed != path:
            backups.keep_copy(closed)
        with suppress(OSError):  # whoever started the table may have stopped reading
            self.announce(issued)
        return Link(issued.gm)

    def _has_anothers_links(self, path: Path) -> bool:
        """A copied file has its original's. They stay with whichever was open last."""
        own = self._tokens_of(path)
        since = takewhile(lambda each: each.path != path, campaign_list.campaigns(self.path))
        return any(own & self._tokens_of(each.path) for each in since)

    def _tokens_of(self, path: Path) -> set[str]:
        issued = self.last_links.get(path)
        with suppress(VadeError), Session.open(path) as session:
            issued = links.kept(session) or issued
        return links.tokens(issued) if issued else set()

    def rename(self, path: Path, name: str) -> None:
        """Its links go on working."""
        renamed = campaign_list.rename(path, name)
        if issued := self.last_links.pop(path, None):
            self.last_links[renamed] = issued
        if self.path == path:
            self.path = renamed

    def remove(self, kept: campaign_list.Listed) -> None:
        if kept.path == self.path:
            raise BadInput("This campaign is open. Open another before you remove it.")
        campaign_list.remove(kept)
        self.last_links.pop(kept.path, None)  # or a new campaign of its name would be given them

    def restore(self, path: Path, copy: Path) -> Link:
        """Go back to a copy, and open it."""
        backups.restore(path, copy, self.last_links.get(path))
        return self.open_campaign(path)
