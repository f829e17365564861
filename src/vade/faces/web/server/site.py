"""What all the requests to one table share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from vade.app import links
from vade.app.seats import Holders
from vade.app.session import Session
from vade.app.workers.pool import Workers
from vade.core.errors import CampaignError, TooLarge
from vade.faces.web.server.link import Link
from vade.faces.web.server.listeners import Listeners

ODDS_SECONDS, PLAN_SECONDS = 5, 30
REMEMBERED_FORMS = 100
SECOND_CLICK_SECONDS = 30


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
        self._planning, self._starting = threading.Lock(), threading.RLock()
        self._started: dict[str, int] = {}
        self._replaced: tuple[tuple[str, str], Link, float] | None = None

    def links_in(self, session: Session) -> Holders:
        """The table's links. A file that is swapped in with none is given those in use."""
        path = session.path
        self.last_links[path] = issued = links.issued(session, self.last_links.get(path))
        return issued

    @contextmanager
    def only_plan(self) -> Iterator[None]:
        """Raises TooLarge if another plan is being worked out, and does not end soon."""
        if not self._planning.acquire(timeout=2):
            raise TooLarge("Another plan is still being worked out. Try again when it is done.")
        try:
            yield
        finally:
            self.plan_done = 0.0
            self._planning.release()

    def note_progress(self, done: float) -> None:
        self.plan_done = max(self.plan_done, done)  # an estimate may slip back; a bar should not

    def started_by(self, form: str) -> int | None:
        with self._starting:
            return self._started.get(form) if form else None

    def replaced_by(self, token: str, form: str) -> Link | None:
        """The GM's new link, for the very form that has just replaced the old one, and no other."""
        with self._starting:
            if self._replaced and self._replaced[0] == (token, form):
                _, link, when = self._replaced
                return link if monotonic() - when < SECOND_CLICK_SECONDS else None
            return None

    def replace_once(self, token: str, form: str, replace: Callable[[], Link]) -> Link:
        with self._starting:
            if not (link := self.replaced_by(token, form)):
                self._replaced = (token, form), (link := replace()), monotonic()
            return link

    def start_once(self, form: str, start: Callable[[], int]) -> int:
        """The scene that this form starts, however many times it is sent."""
        with self._starting:
            if not form or form not in self._started:
                self._started[form] = start()
                self._started = dict(list(self._started.items())[-REMEMBERED_FORMS:])
            return self._started[form]
