"""The templates, and the little arithmetic that drawing a shape takes."""

import html
from cmath import rect, tau
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from zlib import crc32

import segno
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from vade.app.reports.field_words import in_full
from vade.core.dice.rolls import how_to_type
from vade.core.errors import VadeError
from vade.core.phrases import BY_LABEL, Text
from vade.core.text import sentence
from vade.core.time.cities import cities
from vade.core.views import posts
from vade.core.views.log import Line
from vade.core.views.pieces import Piece
from vade.core.views.shapes import Curve, Heat
from vade.faces import charts
from vade.faces.web.server import static_files

TEMPLATES = ("templates", "templates/parts")  # whole pages, and what they are made of
CHART_WIDTHS = {"roomy": 520, "cramped": 300}  # the stylesheet shows the one that fits
STARS = [(7, 2), (7, 3), (8, 3), (9, 3), (9, 4), (11, 4), (12, 5)]  # points, and the step between


def words(key: object) -> str:
    return sentence(str(key).replace("_", " "))


def by_label(said: VadeError | Text | Line) -> str:
    """A refusal or a log line as a page words it, with each field called by its label."""
    text = said.phrase if isinstance(said, Line) else said
    return text if isinstance(text, str) else text.worded(BY_LABEL)


def _post(line: Line) -> tuple[str, list[Markup]]:
    lead, paragraphs = posts.read(line)
    style = posts.Style(lambda text: html.escape(text).replace("\n", "<br>"), posts.HTML_TAGS)
    return lead, [Markup(style.write(each)) for each in paragraphs]


def _runs(shapes: Sequence[Piece]) -> list[tuple[str, list[Piece]]]:
    """Neighbours of one kind are laid out together."""
    return [(kind, list(run)) for kind, run in groupby(shapes, lambda s: type(s).__name__.lower())]


def _share(part: float) -> str:
    return f"{100 * min(1, max(0, part)):.1f}%"


def _chart(shape: Curve | Heat) -> Markup:
    drawn = ((name, charts.svg(shape, width=width)) for name, width in CHART_WIDTHS.items())
    return Markup("".join(f'<div class="{name}">{svg}</div>' for name, svg in drawn))


@lru_cache(maxsize=64)  # each takes longer than all the rest of the Seats page
def _qr(link: str) -> Markup:
    code = segno.make(link, error="m", micro=False)
    return Markup(code.svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr"))


def _sigil(name: str) -> Markup:
    """A star in a circle. The name picks the star, so that any game has an emblem."""
    points, step = STARS[crc32(name.encode()) % len(STARS)]
    corners = [rect(26, tau * (n / points - 0.25)) for n in range(points)]
    chords = zip(corners, corners[step:] + corners[:step], strict=True)
    path = "".join(f"M{a.real:.1f} {a.imag:.1f} {b.real:.1f} {b.imag:.1f}" for a, b in chords)
    return Markup(
        '<svg class="sigil" viewBox="-32 -32 64 64" fill="none" stroke="currentColor" '
        f'stroke-width=".8" aria-hidden="true"><circle r="30"/><circle r="26"/><circle r="3"/>'
        f'<path d="{path}"/></svg>'
    )


templates = Environment(
    loader=ChoiceLoader([PackageLoader("vade.faces.web", each) for each in TEMPLATES]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "words": words,
    "by_label": by_label,
    "in_full": in_full,
    "post": _post,
    "runs": _runs,
    "share": _share,
    "die_hint": how_to_type,
    "chart": _chart,
    "qr": _qr,
    "checksum": lambda text: crc32(text.encode()),
    "sigil": _sigil,
    "zip": zip,
}


# The browser edition is not `installed`, and has a needs_install.html to say what it lacks.
templates.globals |= {"cities": cities, "static": static_files.address, "installed": True}


def render(template: str, **context: object) -> str:
    return templates.get_template(template).render(context)
