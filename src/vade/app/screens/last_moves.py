"""What a page makes of the last moves: the dice that decided, who is due, and text to copy."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from vade.app.playing import fillers
from vade.app.screens.seat_view import Screen
from vade.campaign.position import Position
from vade.campaign.storage.journal import Entry
from vade.core.moves import Whisper
from vade.core.parts import covers
from vade.core.phrases import Mention, Phrase
from vade.core.views.log import Line
from vade.core.views.visibility import Sight

MOST_DICE = 4


class ShownDie(NamedTuple):
    total: int
    by: str


@dataclass(frozen=True)
class Latest:
    """What the last move that stands came to, and `then` the last of the fillers since."""

    dice: Sequence[ShownDie]
    gist: Line
    then: Line | None


class Due(NamedTuple):
    says: str
    is_done: bool = False


TO_ROLL, TO_ACT, HAS_WRITTEN = Due("To roll"), Due("To act"), Due("Has written", is_done=True)


class LastMoves:
    """A scene's last entries, oldest first, for an audience with this sight."""

    def __init__(self, position: Position, entries: Sequence[Entry], sight: Sight) -> None:
        self._position, self._entries, self._sight = position, entries, sight
        self._system = position.system

    def latest(self) -> Latest | None:
        then = None
        for entry in reversed(self._entries):
            if entry.struck or entry.kind in ("aside", "start") or not (lines := self._told(entry)):
                continue
            if fillers.is_filler(self._system, entry):
                then = then or lines[-1]
                continue
            if self._is_games(entry):
                return Latest(self._dice(lines) if entry.kind == "move" else (), lines[-1], then)
            if then:  # the fillers are the better news
                break
            return Latest((), lines[-1], None)
        return Latest((), then, None) if then else None

    def whisper(self, ours: Collection[str]) -> Line | None:
        """The last one to the GM, or to the player of these parts, until they answer or move."""
        is_gm = self._sight.topics is None
        for entry in reversed(self._entries):
            by_gm = entry.mover is None
            if entry.kind == "aside" and entry.verb == Whisper.verb():
                return entry.seen(self._sight)[-1] if is_gm != by_gm else None
            is_ours = by_gm if is_gm else covers(ours, entry.mover or "")
            if is_ours and entry.kind == "move" and not fillers.is_filler(self._system, entry):
                break
        return None

    def due(self, seen: Screen) -> dict[str, Due]:
        """By part, what play waits for from each, or that it has had their prose."""
        if seen.waiting:
            if not (wanted := seen.waiting.wanted):
                return {}
            # Every seat in the scene is in `ask_once`, but only in a fight do they all roll.
            others = wanted.ask_once if self._system.in_prose else ()
            return dict.fromkeys((*others, wanted.side), TO_ROLL)
        if seen.outcome:
            return {}
        if not self._system.in_prose:
            return {seen.side: TO_ACT} if seen.side else {}
        written = self.written()
        return {side: HAS_WRITTEN if side in written else TO_ACT for side in self._system.sides}

    def written(self) -> dict[str | None, datetime]:
        """When each mover who has posted since the last roll last did so. None is the GM."""
        found: dict[str | None, datetime] = {}
        for entry in reversed(self._entries):
            if entry.rolls and entry.kind == "move" and not entry.struck:
                break
            if any(line.kind == "said" for line in self._public(entry)):
                found.setdefault(entry.mover, entry.at)
        return found

    def posts(self) -> dict[int, str]:
        """By stamp, each of the game's moves with the prose that led to it, for a chat or a forum.

        It is for all to read, so even the GM's has only what every player may know (T9).
        """
        found, prose = {}, []
        for entry in self._entries if self._system.in_prose else ():
            lines = self._public(entry)
            if entry.kind == "aside":
                prose += [line.text for line in lines if line.kind == "said"]
            elif lines and entry.kind == "move" and self._is_games(entry):
                found[entry.stamp] = "\n\n".join([*prose, "\n".join(line.text for line in lines)])
                prose = []
        return found

    def _is_games(self, entry: Entry) -> bool:
        """Whether it is one of the game's own moves, or mends one."""
        return entry.target is not None or any(x.verb() == entry.verb for x in self._system.moves)

    def _public(self, entry: Entry) -> list[Line]:
        return [] if entry.struck else entry.seen(self._position.players_see)

    def _told(self, entry: Entry) -> list[Line]:
        """Up to its ending, if it has one, and without its notices."""
        lines = entry.seen(self._sight)
        ended = next((at + 1 for at, line in enumerate(lines) if line.kind == "ending"), None)
        return [line for line in lines[:ended] if line.kind != "notice"]

    def _dice(self, lines: Sequence[Line]) -> list[ShownDie]:
        return [
            ShownDie(line.total, _first_named(line))
            for line in lines
            if line.total is not None and line.rule not in self._system.minor_rolls
        ][:MOST_DICE]


def _first_named(line: Line) -> str:
    return next((x.called for x in Phrase.of(line.phrase).parts() if isinstance(x, Mention)), "")
