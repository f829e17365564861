"""A scene or a campaign as a document. In every format, what users wrote stays text."""

import html
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from vade.app.reports.csv_text import as_csv
from vade.app.seat_view import LoggedMove, log
from vade.campaign.campaign import Campaign
from vade.campaign.journal import NO_SCENE
from vade.core.views.log import Line
from vade.core.views.visibility import GM, Seat, Sight


class Section(NamedTuple):
    """A run of moves in one scene."""

    scene: int
    title: str
    moves: list[LoggedMove]


def sections(campaign: Campaign, scene: int | None, seat: Seat) -> list[Section]:
    """One scene's moves, or all, in the order played. A player gets only what they may see (T9)."""
    titles, sights = {NO_SCENE: "The campaign"}, dict[int, Sight]()
    found: list[Section] = []
    with campaign.snapshot() as copy:
        for number in copy.scenes() if scene is None else [scene]:
            position = copy.position(number, GM if scene is None else seat)
            sights[number] = position.sight(seat)
            if seat.gm or not position.hidden:
                titles[number] = f"Scene {number}. {position.title_for(seat)}"
        closed = copy.closed_scenes() if scene is None else {}
        titles |= {number: f"Scene {number}, closed" for number in closed}
        sights[NO_SCENE] = copy.gm_sight() if seat.gm else Sight(frozenset())
        has_aliases = bool(closed) or any(sight.aliases for sight in sights.values())
        for entry in copy.log(scene, seat=seat):
            if entry.kind == "echo" and seat.gm and scene is None:
                continue  # the advance itself has told all of it
            if not (entry.scene in sights or seat.gm or (entry.is_old and not has_aliases)):
                continue  # a discarded scene may have been hidden, or had aliases
            for move in log([entry], sights.get(entry.scene, sights[NO_SCENE])):
                if not found or found[-1].scene != entry.scene:
                    title = titles.get(entry.scene, f"Scene {entry.scene}, discarded")
                    found.append(Section(entry.scene, title, []))
                found[-1].moves.append(move)
    return found


def _with_rule(line: Line) -> str:
    return f"{line.text} ({line.rule})" if line.rule else line.text


def escape_markdown(text: str) -> str:
    """Also what would start a list or a heading, a link that makes itself, or a mention."""
    text = re.sub(r"([\\`*_\[\]<>|~#&!$@])", r"\\\1", text)
    text = re.sub(r"(?i)(:(?=//)|(?<=www)\.)", r"\\\1", text)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", text)


def _markdown(found: Sequence[Section]) -> str:
    blocks = []
    for section in found:
        blocks.append(f"## {escape_markdown(section.title)}")
        for move in section.moves:
            marks = "~~" if move.struck else ""
            blocks.append(
                "\n".join(
                    f"- {marks}{escape_markdown(_with_rule(line))}{marks}" for line in move.lines
                )
            )
    return "\n\n".join(blocks) + "\n"


def _bbcode(found: Sequence[Section]) -> str:
    def escaped(text: str) -> str:
        # Forums agree on no way to escape a tag, so its brackets become look-alikes.
        return text.replace("[", "\uff3b").replace("]", "\uff3d")

    blocks = []
    for section in found:
        blocks.append(f"[b]{escaped(section.title)}[/b]")
        for move in section.moves:
            text = "\n".join(escaped(_with_rule(line)) for line in move.lines)
            blocks.append(f"[s]{text}[/s]" if move.struck else text)
    return "\n\n".join(blocks) + "\n"


def _html(found: Sequence[Section]) -> str:
    blocks = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Transcript</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        "<style>body{font:17px/1.5 Georgia,serif;max-width:46em;margin:auto;padding:1em}</style>",
    ]
    for section in found:
        blocks.append(f"<h2>{html.escape(section.title)}</h2>")
        for move in section.moves:
            text = "<br>\n".join(html.escape(_with_rule(line)) for line in move.lines)
            blocks.append(f"<p><del>{text}</del></p>" if move.struck else f"<p>{text}</p>")
    return "\n".join(blocks) + "\n</html>\n"


def _csv(found: Sequence[Section]) -> str:
    rows = [
        (
            move.scene,
            move.id,
            "yes" if move.struck else "",
            line.kind,
            line.rule,
            line.total,
            line.text,
        )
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
    encoding: str = "utf-8"


FORMATS = {
    "markdown": Format("Markdown", ".md", "text/markdown", _markdown),
    "bbcode": Format("Forum BBCode", ".txt", "text/plain", _bbcode),
    "html": Format("HTML", ".html", "text/html", _html),
    "csv": Format("CSV", ".csv", "text/csv", _csv, "utf-8-sig"),  # Excel needs the BOM
    "json": Format("JSON", ".json", "application/json", _json),
}


def transcript(campaign: Campaign, scene: int | None, seat: Seat, form: str) -> str:
    return FORMATS[form].write(sections(campaign, scene, seat))
