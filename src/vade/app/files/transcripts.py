"""A scene or a campaign as a document. In every format, what users wrote stays text."""

import html
import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from vade.app import links
from vade.app.files.story import Paragraph, paragraphs
from vade.app.named_files import File, file_name
from vade.app.reports.csv_text import as_csv
from vade.app.screens.logs import LoggedMove
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.core.views.log import Line
from vade.core.views.posts import HTML_TAGS, STARS, Style
from vade.core.views.visibility import Seat, Sight


class Section(NamedTuple):
    """A run of moves in one scene."""

    scene: int
    title: str
    moves: list[LoggedMove]
    story: list[Paragraph | Line]


def sections(campaign: Campaign, scene: int | None, seat: Seat) -> list[Section]:
    """One scene's moves, or all, in the order played. A player gets only what they may see (T9)."""
    found: list[Section] = []
    with campaign.snapshot() as copy, copy.reading():
        if scene is not None:
            copy.position(scene, seat)  # or it is refused
        reader = _Reader(copy, seat)
        numbers = reader.entry_numbers()
        for entry in copy.log(scene):
            if entry.kind == "echo" and seat.gm and scene is None:
                continue  # the move itself has told all of it
            if not (reader.knows_of(entry) and (lines := entry.seen(reader.sight(entry.scene)))):
                continue
            number = reader.visibility.number_for(seat, entry.scene)
            if not found or found[-1].scene != number:
                found.append(Section(number, reader.title(entry.scene), [], []))
            move = LoggedMove(numbers.get(entry.id, entry.id), number, entry.struck, lines)
            position = reader.positions.get(entry.scene)
            found[-1].moves.append(move)
            found[-1].story.extend(paragraphs(position.system if position else None, entry, lines))
    return found


class _Reader:
    """What one seat knows of each scene of a campaign."""

    def __init__(self, campaign: Campaign, seat: Seat) -> None:
        self._campaign, self._seat, self.visibility = campaign, seat, campaign.visibility()
        self.positions = {number: campaign.position(number) for number in campaign.scenes(seat)}
        self._outside = self.visibility.sight(seat)

    def sight(self, scene: int) -> Sight:
        return self.positions[scene].sight(self._seat) if scene in self.positions else self._outside

    def knows_of(self, entry: Entry) -> bool:
        """A discarded scene may have been hidden."""
        if self._seat.gm or entry.scene == NO_SCENE or entry.scene in self.positions:
            return True
        return entry.counted and self.visibility.knows(self._seat, entry.scene)

    def entry_numbers(self) -> dict[int, int]:
        """By id. A player's leave no gap where there is something that they may not read (T18)."""
        counted = (
            entry.id
            for entry in ([] if self._seat.gm else self._campaign.store.entries())
            if self.knows_of(entry) and (entry.counted or entry.is_seen(self.sight(entry.scene)))
        )
        return {id: number for number, id in enumerate(counted, 1)}

    def title(self, scene: int) -> str:
        if scene == NO_SCENE:
            return "The campaign"
        heading = f"Scene {self.visibility.number_for(self._seat, scene)}"
        if position := self.positions.get(scene):
            return f"{heading}. {position.title_for(self._seat)}"
        return f"{heading}, {'closed' if scene in self._campaign.closed_scenes() else 'discarded'}"


def _escape_markdown(text: str) -> str:
    """Also what would be a link that makes itself, or a mention."""
    text = re.sub(r"([\\`*_\[\]<>|~#&!$@])", r"\\\1", text)
    return re.sub(r"(?i)(:(?=//)|(?<=www)\.)", r"\\\1", text)


def _no_markdown_lists(text: str) -> str:
    """Escape what would start a list or underline a heading."""
    return re.sub(r"(?m)^(\d*)([-+=.)])", r"\1\\\2", text)


class Markup(NamedTuple):
    """How a kind of document writes each thing. Every pattern has one gap, for escaped text."""

    style: Style
    heading: str
    paragraph: str
    line: str  # of a move in the record, if each line is a block of its own
    between: str
    struck: str
    aside: str
    quote: Callable[[Sequence[str]], str]  # of several paragraphs
    line_starts: Callable[[str], str] = str  # escapes what is markup only there
    opening: str = ""
    closing: str = ""

    def record(self, found: Sequence[Section]) -> str:
        """Every line, with its rule, and what was undone struck through."""
        return self._document((each.title, [*map(self._move, each.moves)]) for each in found)

    def story(self, found: Sequence[Section]) -> str:
        """A scene in which nothing has happened is left out, unless it is all that there is."""
        told = [each for each in found if each.story] or found[:1]
        runs = groupby(told, lambda each: each.title)
        return self._document(
            (title, [self._told(part) for each in run for part in each.story])
            for title, run in runs
        )

    def _escape(self, text: str) -> str:
        return self.line_starts(self.style.escape(text))

    def _paragraphs(self, line: Line) -> list[str]:
        return [self.line_starts(each) for each in self.style.paragraphs(line)]

    def _move(self, move: LoggedMove) -> str:
        written = [self._paragraphs(line) for line in move.lines]
        for line, texts in zip(move.lines, written, strict=True):
            when = f"{line.at:%Y-%m-%d %H:%M} UTC" if line.at else ""
            if notes := ", ".join(filter(None, (line.rule, when))):
                texts[-1] += self.style.escape(f" ({notes})")
        texts = [text for each in written for text in each]
        if any("\n" in line.text for line in move.lines):
            return self.quote(texts)
        strike = self.struck.format if move.struck else str
        if self.line:
            return self.between.join(self.line.format(strike(text)) for text in texts)
        return self.paragraph.format(strike(self.between.join(texts)))

    def _told(self, told: Paragraph | Line) -> str:
        """A post of several lines is quoted, so that none of them can pass for another's."""
        if isinstance(told, Line):
            texts = self._paragraphs(told)
            return self.quote(texts) if "\n" in told.text else self.paragraph.format(*texts)
        dice = told.dice and self.aside.format(self._escape(told.dice))
        return self.paragraph.format(" ".join(filter(None, [self._escape(told.prose), dice])))

    def _document(self, parts: Iterable[tuple[str, Sequence[str]]]) -> str:
        blocks = []
        for title, texts in parts:
            blocks += [self.heading.format(self._escape(title)), *texts]
        return self.opening + "\n\n".join(blocks) + "\n" + self.closing


def _quote_markdown(paragraphs: Sequence[str]) -> str:
    return "\n>\n".join("> " + each.replace("\n", "  \n> ") for each in paragraphs)


def _quote_bbcode(paragraphs: Sequence[str]) -> str:
    return "[quote]{}[/quote]".format("\n\n".join(paragraphs))


def _quote_html(paragraphs: Sequence[str]) -> str:
    written = "".join(f"<p>{each}</p>" for each in paragraphs).replace("\n", "<br>\n")
    return f"<blockquote>{written}</blockquote>"


def _escape_bbcode(text: str) -> str:
    """Forums agree on no way to escape a tag, so its brackets become look-alikes."""
    return text.replace("[", "\uff3b").replace("]", "\uff3d")


_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Transcript</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body{font:17px/1.5 Georgia,serif;max-width:46em;margin:auto;padding:1em}
small{display:block;color:#666;font-style:italic}
blockquote{margin:1em 0;padding-left:1em;border-left:2px solid #ccc}</style>
"""
MARKDOWN = Markup(
    Style(_escape_markdown, STARS), "## {}", "{}", "- {}", "\n", "~~{}~~", "*{}*",
    _quote_markdown, _no_markdown_lists,
)  # fmt: skip
BBCODE = Markup(
    Style(_escape_bbcode, {"em": ("[i]", "[/i]"), "strong": ("[b]", "[/b]")}),
    "[b]{}[/b]", "{}", "", "\n", "[s]{}[/s]", "[i]{}[/i]", _quote_bbcode,
)  # fmt: skip
HTML = Markup(
    Style(html.escape, HTML_TAGS), "<h2>{}</h2>", "<p>{}</p>", "", "<br>\n", "<del>{}</del>",
    "<small>{}</small>", _quote_html, opening=_HEAD, closing="</html>\n",
)  # fmt: skip


def _csv(found: Sequence[Section]) -> str:
    rows = [
        (move.scene, move.id, "yes" * move.struck, line.kind, line.rule, line.total, line.text)
        for section in found
        for move in section.moves
        for line in move.lines
    ]
    return as_csv([("scene", "entry", "undone", "kind", "rule", "rolled", "text"), *rows])


def as_json(moves: Iterable[LoggedMove]) -> list[dict[str, object]]:
    return [
        {
            "entry": move.id,
            "scene": move.scene,
            "undone": move.struck,
            "lines": [
                {"text": line.text, "rule": line.rule, "kind": line.kind, "total": line.total}
                for line in move.lines
            ],
        }
        for move in moves
    ]


def _json(found: Sequence[Section]) -> str:
    return json.dumps(as_json(move for section in found for move in section.moves), indent=1) + "\n"


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str
    write: Callable[[Sequence[Section]], str]
    write_story: Callable[[Sequence[Section]], str] | None = None
    encoding: str = "utf-8"


FORMATS = {
    "markdown": Format("Markdown", ".md", "text/markdown", MARKDOWN.record, MARKDOWN.story),
    "bbcode": Format("Forum BBCode", ".txt", "text/plain", BBCODE.record, BBCODE.story),
    "html": Format("HTML", ".html", "text/html", HTML.record, HTML.story),
    "csv": Format("CSV", ".csv", "text/csv", _csv, None, "utf-8-sig"),  # Excel needs the BOM
    "json": Format("JSON", ".json", "application/json", _json),
}


def transcript(session: Session, scene: int | None, form: str) -> str:
    """What players are to read is a story. The GM's, and what is for a program, has every line."""
    kind = FORMATS[form]
    write = kind.write if session.seat.gm else kind.write_story or kind.write
    return write(sections(session.campaign, scene, session.seat))


def as_file(
    session: Session, scene: int | None, form: str, reader: Seat, campaign: str = ""
) -> File:
    """For this `reader`. Its name says whose it is, so that nobody hands out another's secrets."""
    whose = "gm" if reader.gm else "mine" if reader.people else "players"
    if session.seat.gm and reader.people and not reader.gm:
        whose = file_name(links.label_of(session, min(reader.people)), "", otherwise="player")
    theirs, kind = session.as_seat(reader), FORMATS[form]
    data = transcript(theirs, scene, form).encode(kind.encoding)
    which = f"scene-{theirs.position(scene).number_for(reader)}" if scene else ""
    of = "-".join(filter(None, [file_name(campaign, "", otherwise=""), which])) or "campaign"
    return File(f"{of}-{whose}{kind.suffix}", data, kind.media_type)
