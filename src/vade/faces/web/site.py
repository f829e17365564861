"""What all the requests to one table share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vade.app.workers import Workers
from vade.campaign.campaign import Campaign
from vade.core.errors import TooLarge
from vade.faces.web import links
from vade.faces.web.links import Links

ODDS_SECONDS, PLAN_SECONDS = 5, 30
REMEMBERED_FORMS = 100


class Site:
    """One campaign being served. `origin` starts the links that players are given."""

    def __init__(self, path: Path, origin: str, shared: bool) -> None:
        self.path, self.origin, self.shared = path, origin, shared
        # One plan runs at a time, which leaves the second planner free for a form's odds.
        self.workers = Workers(live=1, planning=2)
        self._links: Links | None = None
        self._planning, self._starting = threading.Lock(), threading.Lock()
        self._started: dict[str, int] = {}

    def links_in(self, campaign: Campaign) -> Links:
        """The table's links. A file that is swapped in with none is given those in use."""
        self._links = links.load(campaign, self._links)
        return self._links

    @contextmanager
    def only_plan(self) -> Iterator[None]:
        """Raises TooLarge if another plan is being worked out, and does not end soon."""
        if not self._planning.acquire(timeout=2):
            raise TooLarge("Another plan is still being worked out. Try again when it is done.")
        try:
            yield
        finally:
            self._planning.release()

    def start_once(self, form: str, start: Callable[[], int]) -> int:
        """The scene that this form starts, however many times it is sent."""
        with self._starting:
            if not form or form not in self._started:
                self._started[form] = start()
                self._started = dict(list(self._started.items())[-REMEMBERED_FORMS:])
            return self._started[form]
