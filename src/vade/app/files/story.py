"""What of a log belongs in a story: what happened and was said, and none of the bookkeeping."""

from collections.abc import Sequence
from typing import NamedTuple

from vade.app.playing.fillers import is_filler
from vade.campaign.storage.journal import Entry
from vade.campaign.time.advance import NEXT
from vade.core.moves import Advance, Mend, Reveal, Set
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.log import Line

BOOKKEEPING = {Set.rule, Reveal.rule, Mend.rule}


class Paragraph(NamedTuple):
    """One move, as what came of it, and then the dice behind that. Either may be empty."""

    prose: str
    dice: str


def paragraphs(
    system: System[Scene] | None, entry: Entry, lines: Sequence[Line]
) -> Sequence[Paragraph | Line]:
    """From the entry's `lines` as its reader may know them. A post stays as it is."""
    if entry.struck or entry.kind == "start" or (system and is_filler(system, entry)):
        return []
    if all(line.kind == "said" for line in lines):
        return lines
    told = [line for line in lines if _tells(entry, line)]
    prose = [_closed(line) for line in told if line.kind != "roll"]
    if entry.kind == "echo" or entry.verb == Advance.verb():  # it may be months of events
        return [Paragraph(event, "") for event in prose]
    dice = [line.text for line in told if line.kind == "roll"]
    return [Paragraph(" ".join(prose), " ".join(dice))] if told else []


def _tells(entry: Entry, line: Line) -> bool:
    if line.kind == "notice":
        return entry.verb != Set.verb() and line.rule != "T6" and not line.text.startswith(NEXT)
    return line.rule not in BOOKKEEPING


def _closed(line: Line) -> str:
    """A line may end in a user's words, such as an injury, and the next must not run on."""
    is_open = line.kind not in ("said", "note") and line.text[-1:].isalnum()
    return f"{line.text}." if is_open else line.text
