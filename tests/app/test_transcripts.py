"""Transcripts keep names as text and secrets from players."""

import csv
import io
import json
import re

import pytest
from helpers import Game
from markdown_it import MarkdownIt

from vade.app.files.transcripts import FORMATS, transcript
from vade.app.session import Session
from vade.core.views.visibility import GM, SPECTATOR

NAME = "=1+1;@A <script>*x* [b]y[/b] [z](http://e.example) &amp;"


@pytest.fixture
def game():
    scene = {"system": "purification", "attacker": {"name": NAME}, "possessed": {"modifier": 77}}
    return Game(scene).play("exchange 3 4 5", "undo", "exchange 6 13 2", "note she is lying")


def written(game, form, seat=GM):
    return transcript(Session(game.campaign, seat), game.number, form)


@pytest.mark.parametrize("form", FORMATS)
def test_a_players_transcript_has_no_secret(game, form):
    for secret in ("77", "lying", "13"):
        assert secret in written(game, form)
        assert secret not in written(game, form, SPECTATOR)
    assert "no wound" in written(game, form, SPECTATOR)


def test_markdown_renders_a_name_as_it_was_written(game):
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(written(game, "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "s_open", "s_close"}
    assert any(child.content.startswith(NAME) for child in inline)


def test_bbcode_and_html_have_only_our_own_tags(game):
    assert re.findall(r"\[(.*?)\]", written(game, "bbcode")) == ["b", "/b", "s", "/s"]
    body = written(game, "html").partition("</style>")[2]
    assert set(re.findall(r"</?(\w+)", body)) == {"h2", "p", "br", "del", "html"}
    assert "&amp;amp;" in body


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_is_a_formula(game, separator):
    cells = [
        cell
        for row in csv.reader(io.StringIO(written(game, "csv")), delimiter=separator)
        for cell in row
    ]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_json_marks_what_was_undone(game):
    moves = json.loads(written(game, "json"))
    assert [move["undone"] for move in moves] == [False, True, False, False]
    assert moves[1]["lines"][0]["text"].startswith(NAME)


def test_the_players_story_has_what_happened_and_no_bookkeeping():
    game = Game({"system": "exorcism", "exorcist": {"ego": 18}, "possessor": {"ego": 10}}).play(
        "say The candles gutter",
        "initiate",
        "act",
        "skip",
        "set exorcist.bonus=2",
        "press 18 3",
        "undo",
        "press 12 12",
        "reveal odds",
    )
    assert written(game, "markdown", SPECTATOR).split("\n\n")[1:] == [
        "The GM: The candles gutter",
        "The exorcist presses. The contest is open. The exorcist's tally rises by 3 to 3. "
        "*The exorcist rolls 3d6 to press: 12 (typed) against 15 (9 base, +4 "
        "for EGO 18, +2 bonus), "
        "margin 3. Success.*\n",
    ]
    for whole in (written(game, "markdown"), written(game, "json", SPECTATOR)):
        assert "begins the rite" in whole


def test_a_story_keeps_a_name_as_text(game):
    tokens = MarkdownIt("commonmark").parse(written(game, "markdown", SPECTATOR))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "em_open", "em_close"}
    assert any(child.content.startswith(NAME) for child in inline)
    assert re.findall(r"\[(.*?)\]", written(game, "bbcode", SPECTATOR)) == ["b", "/b", "i", "/i"]
    assert "<script>" not in written(game, "html", SPECTATOR)


def test_a_story_tells_passing_time_event_by_event_and_not_what_is_to_come():
    game = Game({"system": "assuaging", "selenim": {"core": 9}}).play("advance by=30d 2")
    story = written(game, "bbcode", SPECTATOR).split("\n\n")[1:]
    assert [each.rpartition(": ")[2] for each in story] == [
        "The Selenim's Pool falls to 7.",
        "It is now Mon 31 Jan 2000 00:00.\n",
    ]
    assert "Next, " in written(game, "json", SPECTATOR)
