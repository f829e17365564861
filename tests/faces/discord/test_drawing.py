"""Any shape, with any text, stays inside its room and leaves no markup open."""

import re
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from vade.core.views import posts
from vade.core.views import shapes as s
from vade.core.views.log import Line
from vade.core.views.shapes import Grid, Remark
from vade.faces.discord.markup import MESSAGE, escape, size
from vade.faces.discord.views.rendering import draw, log_messages, log_post

TEXT = st.builds(
    str.__mul__, st.text("ab *_`~|\\<@>#-[]\n🦇", min_size=1, max_size=8), st.integers(1, 200)
)


def one_of_each(text, rows):
    meter = s.Meter(text, -3, 10)
    return [
        s.Fact(text, text),
        s.Remark(text, True),
        meter,
        s.Tug(meter, s.Meter(text, 3, None), 0.4),
        s.Card(text, text, [s.Fact(text, text)], [text] * rows),
        s.Grid(text, [text, "b"], [[text, "1"]] * rows),
        s.Timeline(text, [s.Stop(text, text)] * rows, strip=rows % 2 == 1),
        s.Bars(text, [s.Bar(text, 0.5, "50%")] * rows),
        s.Curve(text, text, [text] * rows, {text: [0.5] * rows}),
        s.Heat(text, text, [text], text, [text] * rows, [[s.Cell(0, text)]] * rows),
    ]


def test_every_shape_is_drawn():
    every = one_of_each("Word", 2)
    assert set(map(type, every)) == set(get_args(s.Shape))
    assert all("Word" in draw([shape], 1000).text for shape in every)


@given(TEXT, st.integers(0, 30), st.integers(200, 4000))
def test_shapes_fit_their_room(text, rows, room):
    drawn = draw(one_of_each(text, rows), room).text
    assert size(drawn) <= room
    assert drawn.count("```") % 2 == 0


@given(TEXT, st.integers(5, 300))
def test_text_that_is_cut_leaves_no_escape_open(text, most):
    assert size(escape(text, most)) <= most
    assert not set(re.sub(r"\\.", "", escape(text, most))) & set("\\*_`~|<[]\n")


@given(TEXT, st.integers(1, 60), st.booleans())
def test_a_long_move_fits_a_message_and_loses_no_line(text, count, struck):
    post = log_post("Caption", [Line(text, "X1", "ending")] * count, struck)
    assert size(post.text) <= MESSAGE
    assert post.file or post.text.count("`X1`") == count


WORDS = [
    "a",
    " ",
    ". ",
    "\n",
    "\n\n",
    "*b*",
    "**c**",
    "_",
    "# ",
    "1. ",
    "> ",
    "🦇",
    "https://e.x",
    "@",
]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map("".join), st.integers(1, 400))
def test_a_post_keeps_its_letters_and_emphasis_and_gains_no_other_markup(words, times):
    def letters(runs):
        return [(c, set(marks)) for text, marks in runs for c in text if c not in " \n\u200b"]

    def read_back(part):
        """As Discord does: any star that is not escaped counts, if it hugs its text."""
        marks = set()
        for found in re.finditer(r"(?s)\\(.)|(\*+)|(.)", part):
            if not found[2]:
                yield found[1] or found[3], set(marks)
                continue
            marks ^= {"*": {"em"}, "**": {"strong"}, "***": {"em", "strong"}}[found[2]]
            if found[2] == "*":
                assert not part[found.end() if "em" in marks else found.start() - 1].isspace()
        assert not marks

    line = Line(f"Go {words * times}".strip(), kind="said")
    parts = [message.text for message in log_messages("", [line])]
    assert all(0 < size(part) <= MESSAGE for part in parts)
    assert not re.search(
        r"(?m)_|://|@[^\u200b]|^ *([#>]|1\. )", re.sub(r"\\.", "x", "\n".join(parts) + "\u200b")
    )
    written = [run for paragraph in posts.read(line).paragraphs for run in paragraph]
    assert letters(run for part in parts for run in read_back(part))[1:] == letters(written)


def test_a_drawing_knows_if_it_was_cut_whatever_its_text_says():
    shapes = [Remark("First"), Remark("… and so on")]
    assert not draw(shapes, 1000).is_cut
    assert draw([Grid("Long", ["Row"], [["a"]] * 20)], 1000, most_lines=5).is_cut


def test_a_wide_table_names_only_the_columns_that_have_headings():
    wide = Grid("Rulings", ("", "Here"), [("Highest face", "always wins " * 9)])
    assert draw([wide], 4000).text.startswith("**Rulings** (Here)\n")
