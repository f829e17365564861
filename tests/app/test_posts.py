"""A post keeps its paragraphs and emphasis, and nothing else in it is markup (T12, T18)."""

import csv
import io
import re

import pytest
from helpers import Game, assert_sound, player, vade
from markdown_it import MarkdownIt

from vade.app.files.transcripts import transcript
from vade.app.session import Session
from vade.core.errors import BadInput
from vade.core.moves import LONGEST_POST, Say, Whisper
from vade.core.views import posts
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.cli import rendering
from vade.inputs.typed_lines import make_move

FIGHT = {
    "system": "purification",
    "attacker": {"name": "A*nn"},
    "possessed": {"name": "Old Nick", "alias": "the Stranger"},
}
TAGGED = posts.Style(str, posts.HTML_TAGS)
STORY = "She *will* not.\r\n- **Never** <b>[b]\r\n\r\n\r\n1. 2d6*5 or 1d4*10, _he_ says."


def posted(text, seat=GM, move=Say, **args):
    game = Game(FIGHT)
    game.campaign.play(game.number, make_move(move, {"text": text, **args}), seat=seat)
    return game


def read(game, seat=GM):
    (line,) = game.campaign.log(game.number)[-1].seen(game.position.sight(seat))
    return line


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("*a* **b** ***c***", "<em>a</em> <strong>b</strong> <em><strong>c</strong></em>"),
        ("*a **b** c*", "<em>a <strong>b</strong> c</em>"),
        ("*She draws,\nand waits.*", "<em>She draws,\nand waits.</em>"),
        ("*_a_* *“Да!”*", "<em>_a_</em> <em>“Да!”</em>"),
        ("他*很*好", "他<em>很</em>好"),
        ("2d6*5 or 1d4*10, (1d6+1)*5 or 2*(1d4), f**k, sh**t", None),
        ("_a_ __b__ * c * `d` \\e &amp; <i> [f](g) ![h](i) <http://j.example> ~~k~~", None),
        ("# a\n> b\n- c\n***\n===", None),
    ],
)
def test_only_stars_around_words_are_markup(typed, shown):
    line = read(posted(typed, player("attacker")))
    assert TAGGED.paragraphs(line) == [f"A*nn: {shown or typed}"]


def test_a_whisper_has_paragraphs_and_a_time_and_emphasis_ends_with_its_paragraph():
    game = posted("One: *two\n \nthree*", move=Whisper, to="A*nn")
    assert TAGGED.paragraphs(read(game)) == ["The GM whispers to A*nn: One: *two", "three*"]
    assert read(game).at == game.campaign.log(game.number)[-1].at


@pytest.mark.parametrize("letters", ["ж", "🜏", "*a ", "*", "a\n\n"])
def test_the_longest_post_is_kept_whole_and_one_letter_more_is_refused(letters):
    text = (letters * LONGEST_POST)[: LONGEST_POST - 1] + "."
    assert "\n\n".join(TAGGED.paragraphs(read(posted(text)))) == f"The GM: {text}"
    with pytest.raises(BadInput, match="20,000"):
        posted(text + ".")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("*Old Nick* laughs", "<em>the Stranger</em> laughs"),
        ("*So Old* Nick laughs", "<em>So the Stranger</em> laughs"),
        ("old **nick** laughs", "<strong>the Stranger</strong> laughs"),
        ("**O**ld\nNick laughs", "<strong>the Stranger</strong> laughs"),
    ],
)
def test_emphasis_shows_no_true_name(typed, shown):
    assert TAGGED.paragraphs(read(posted(typed), SPECTATOR)) == [f"The GM: {shown}"]


@pytest.mark.parametrize("seat", [GM, SPECTATOR])
def test_each_transcript_quotes_a_post_of_several_lines(seat):
    session = Session(posted(STORY).campaign, seat)
    html, markdown, bbcode = (
        re.sub(r" \([-\d: ]+ UTC\)", "", transcript(session, 1, form))
        for form in ("html", "markdown", "bbcode")
    )
    quoted = (
        "<blockquote><p>The GM: She <em>will</em> not.<br>- <strong>Never</strong> &lt;b&gt;[b]</p>"
        "<p>1. 2d6*5 or 1d4*10, _he_ says.</p></blockquote>"
    )
    for page in (html, MarkdownIt("commonmark", {"xhtmlOut": False}).render(markdown)):
        assert quoted in page.replace("\n", "")
    assert (
        "[quote]The GM: She [i]will[/i] not.\n- [b]Never[/b] <b>\uff3bb\uff3d\n\n"
        "1. 2d6*5 or 1d4*10, _he_ says.[/quote]"
    ) in bbcode


def test_no_line_of_a_post_is_a_formula_where_csv_is_split_at_semicolons():
    written = transcript(posted("Look:\n=1+1\n\n@A").session, 1, "csv")
    cells = [cell for row in csv.reader(io.StringIO(written), delimiter=";") for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith(tuple("=@")) for cell in cells)


def test_an_export_with_paragraphs_imports_again(tmp_path):
    assert_sound(posted(STORY).campaign, tmp_path)


def test_a_terminal_shows_emphasis_and_a_pipe_gets_the_stars(monkeypatch):
    def said():
        return vade("play", "purification", script="say She *will* not [b]\n").stdout

    assert "The GM: She *will* not [b]\n" in said()
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "She \x1b[3mwill\x1b[0m not [b]" in said()
    rendering.console.cache_clear()
