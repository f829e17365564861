"""One seat's way into one campaign. A face opens it, and hands it to every call on `app`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from vade.app.workers.runner import Runner, run_here
from vade.campaign.campaign import Campaign
from vade.campaign.position import Position
from vade.campaign.scenes import scenes
from vade.campaign.secrets.secrecy import Visibility
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.keys import BEST_PLAY, MARKS
from vade.core.errors import IllegalMove
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM, Seat, Sight

__all__ = ["NO_SCENE", "Position", "Session"]


@dataclass(frozen=True)
class Session:
    """`run` does the solving. Only `app` looks inside the `campaign`.

    A `shared` session is one of several people's, on pages or in Discord: play waits for players,
    and asks for what a script may leave out.
    """

    campaign: Campaign
    seat: Seat = GM
    run: Runner = run_here
    shared: bool = False

    @classmethod
    @contextmanager
    def open(
        cls,
        path: Path | None,
        seat: Seat = GM,
        run: Runner = run_here,
        *,
        shared: bool = False,
        create: bool = False,
        seed: int | None = None,
    ) -> Iterator[Self]:
        """With no `path`, the campaign is a new one in memory."""
        with Campaign(path, create=create, seed=seed) as campaign:
            yield cls(campaign, seat, run, shared)

    @property
    def path(self) -> Path | None:
        return self.campaign.store.path

    def revision(self) -> object:
        """Changes whenever a screen would, whichever process or swap of the file is the cause."""
        with self.campaign.reading():
            newest = next(self.campaign.store.entries(newest_first=True), None)
            return newest and newest.stamp, self.setting(BEST_PLAY)

    def as_seat(self, seat: Seat) -> Self:
        return replace(self, seat=seat)

    def position(self, number: int) -> Position:
        return self.campaign.position(number, self.seat)

    def sight(self, number: int) -> Sight:
        """This seat's, of a scene or of NO_SCENE."""
        return self.campaign.sight(number, self.seat)

    def scene_meant(self, given: int) -> int:
        """The true number of a scene, from its mark or from its number as this seat counts."""
        with self.campaign.reading() as world:
            visibility, seat = Visibility(world), self.seat
            for key, doc in world.documents(MARKS).items():
                number = int(key.removeprefix(MARKS))
                is_meant = doc["mark"] == given or visibility.number_for(seat, number) == given
                if is_meant and visibility.knows(seat, number):
                    return number
        raise scenes.no_such_scene(given)

    def head(self, number: int) -> int:
        """What this seat's next move in a scene, or in NO_SCENE, follows."""
        return self.campaign.head(number, public=not self.seat.gm)

    def calendar(self) -> Calendar:
        return self.campaign.calendar()

    def setting(self, key: str) -> Doc | None:
        """What a face keeps in the campaign for itself, such as a channel's. No undo touches it."""
        return self.campaign.setting(key)

    @contextmanager
    def changing_setting(self, key: str) -> Iterator[Doc]:
        """It is saved with whatever is done to it, or removed if it is left empty."""
        with self.campaign.writing():
            yield (doc := self.setting(key) or {})
            self.campaign.put_setting(key, doc or None)

    def as_gm(self) -> Campaign:
        """The campaign, for what only the GM may do."""
        if not self.seat.gm:
            raise IllegalMove("Only the GM can do that.")
        return self.campaign
