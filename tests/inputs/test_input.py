"""Scenes, lines and dates as people write them, their limits, and anything else that they might."""

import json
from contextlib import suppress
from datetime import datetime

import pytest
from helpers import Game, draft
from hypothesis import given, settings
from hypothesis import strategies as st

import vade
from vade import systems
from vade.app.screens.seat_view import screen
from vade.core.errors import BadInput, TooLarge, VadeError
from vade.core.schema.changes import from_json
from vade.core.schema.fields import leaves, specs
from vade.core.text import is_clean
from vade.core.time.calendar import destination
from vade.core.views.visibility import GM
from vade.inputs import scene_files, typed_lines
from vade.solver import progress

CLEAN = """\
system = "exorcism"
[exorcist]
name = "Zoë"
ego = 18
believer = true
faith_skill = 12
bonus = 2
[possessor]
ego = 15
power = "mind_control"
"""
LOOSE = """

System = "Exorcism"
[EXORCIST]
Name = " Zoë "
EGO = "18"
Believer = "Yes"
"Faith Skill" =\xa0"12-"
bonus = "+2"

[Possessor]
ego = 15.0
Power = "Mind-Control\""""


def read(data, name="scene.toml"):
    return scene_files.read_scene(data if isinstance(data, bytes) else data.encode(), name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_scene_as_notepad_saves_it_and_as_people_spell_it(encoding, newline):
    loose, clean = read(LOOSE.replace("\n", newline).encode(encoding)).scene(), read(CLEAN).scene()
    assert (loose.exorcist, loose.possessor) == (clean.exorcist, clean.possessor)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        ("<CHARACTER/>", "not TOML"),
        ("[exorcist]\nego = 1", "Name the game"),
        ('system = "exorsism"', "Did you mean exorcism"),
        (
            CLEAN.replace("bonus", "bonsu"),
            "exorcist.bonsu: There is no such field. Did you mean bonus",
        ),
        (
            CLEAN.replace("= 18", "= 201"),
            'exorcist.ego: "201" will not do. Give a whole number from 0 to 200',
        ),
        (CLEAN.replace("= 18", "= true"), "exorcist.ego"),
        (CLEAN.replace("= 18", "= 18.5"), "exorcist.ego"),
        (CLEAN.replace("= 18", "= nan"), "exorcist.ego"),
        (CLEAN.replace("ego = 18", ""), "exorcist.ego: This is needed"),
        (CLEAN.replace("ego = 18", "ego = 18\nEGO = 19"), "given twice"),
        (CLEAN.replace("mind_control", "mindcontrol"), "Did you mean mind_control"),
        (CLEAN.replace('"Zoë"', "“Zoë”"), "straight quotes"),
        (CLEAN + 'sheet = "C:\\Users\\me.hdc"', "single quotes"),
        (CLEAN + 'sheet = "/etc/passwd"', "cannot be named here"),
        (CLEAN + 'name = "ZOË"', "Two characters"),
        (CLEAN + '[calendar]\ntimezone = "Europe/Londn"', "Did you mean Europe/London"),
        (CLEAN + '[calendar]\nnow = "03/04/2027"', "4 March 2027 or 3 April 2027"),
        (CLEAN + "[calendar]\nnow = 0999-12-31", "1000 to 2200"),
        (CLEAN + "[calendar]\nnow = 10:00:00", "calendar.now"),
        ("order = 'dex'\n" + CLEAN, "Did you mean rulings.order"),
    ],
)
def test_a_bad_scene_says_what_is_wrong_and_what_would_be_right(text, message):
    with pytest.raises(BadInput) as refusal:
        read(text).scene()
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a = " + "[" * 100_000, "scene.toml"),
        ("a" + ".a" * 900_000 + " = 1", "scene.toml"),
        ("[" * 100_000, "scene.json"),
        ('{"a":' * 30 + "1" + "}" * 30, "scene.json"),
        ("#" * 2_000_001, "scene.toml"),
    ],
    ids=range(5),
)
def test_a_scene_past_a_limit_is_refused(text, name):
    with pytest.raises(TooLarge):
        read(text, name)


def test_a_scene_just_under_the_limits_loads():
    assert (
        read(CLEAN.replace("Zoë", "Z" * 200) + "#" * 1_990_000).scene().exorcist.name == "Z" * 200
    )
    with pytest.raises(BadInput, match="200 characters"):
        read(CLEAN.replace("Zoë", "Z" * 201)).scene()


def test_the_library_loads_json_and_finds_files_beside_the_scene(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "hurts.txt").write_text("Bruise\nBreak\n")
    scene = {
        "system": "purification",
        "attacker": {"pact": True, "injury-table": "tables\\hurts.txt"},
    }
    (path := tmp_path / "fight.JSON").write_text(json.dumps(scene))
    assert vade.load(path).attacker.injury_table == ("Bruise", "Break")
    found = vade.odds(vade.load(str(path)))
    assert (found.outcomes["purified"], found.value, found.facts) == (
        pytest.approx(1 / 3),
        None,
        {},
    )
    for missing in (tmp_path / "none.toml", tmp_path):
        with pytest.raises(vade.VadeError, match=missing.name):
            vade.load(missing)


@pytest.mark.parametrize(
    ("line", "args", "dice"),
    [
        ("FEED Victims=Ann,Bo 5 00  # a fumble", {"victims": "Ann,Bo"}, ["5", "00"]),
        ("feed Night porter 12", {"victims": "Night porter"}, ["12"]),
        ("feed victim='Night porter'", {"victims": "Night porter"}, []),
        ("feed victims=“Night porter”", {"victims": "Night porter"}, []),
        ("feed O'Hara", {"victims": "O'Hara"}, []),
        ("feed victims=Guard#2", {"victims": "Guard#2"}, []),
        (r"feed victims=Night\ porter", {"victims": "Night porter"}, []),
        ("leave-khaiba 6+5", {}, ["6+5"]),
        ("spend 3", {"points": "3"}, []),
        ("advance 2 weeks", {"by": "2 weeks"}, []),
        ("advance by=2 weeks 3", {"by": "2 weeks"}, ["3"]),
        ("advance to=2027-03-01 21:30 3", {"to": "2027-03-01 21:30"}, ["3"]),
        ("advance to=1 March 2027 2", {"to": "1 March 2027"}, ["2"]),
        ("advance to sunrise", {"to": "sunrise"}, []),
        ("advance sunday", {"to": "sunday"}, []),
        ("note the priest's 2 dogs # bark", {"text": "the priest's 2 dogs # bark"}, []),
        (
            r"set victims=C:\games\herd.csv",
            {"changes": from_json({"victims": r"C:\games\herd.csv"})},
            [],
        ),
    ],
)
def test_a_line_as_people_type_it(line, args, dice):
    assert typed_lines.parse(systems.find("assuaging"), line)[1:] == (args, dice)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pres", "Did you mean press"),
        ("press 19", "from 3 to 18"),
        ("press 7+1+1", "cannot show"),
        ("press 6+6", "cannot show"),
        ("press -4", "cannot show"),
        ("press 10 10 10", "no roll for"),
        ("press bonsu=1", "Did you mean bonus"),
        ("press bonus=1 bonus=2", "twice"),
        ("press hard", "neither a die nor an argument"),
        ("fight", "Open now: press"),
        ("set ego=3", "exorcist.ego or possessor.ego"),
        ("set exorcist.bonus=1 exorcist.spd=13", "1 to 12"),
        ("set", "PATH=VALUE"),
        ('set exorcist.name="Ann', "not closed"),
        ("set system=possession", "cannot change its game"),
    ],
)
def test_a_bad_line_changes_nothing(line, message):
    game = Game("exorcism").play("skip")
    before = game.position
    with pytest.raises(VadeError) as refusal:
        game.play(line)
    assert message in str(refusal.value)
    assert game.position == before


@pytest.mark.parametrize(
    "value", ["warned,alone", "'Warned, alone'", '["warned","alone"]', """'["warned", "alone"]'"""]
)
def test_a_list_is_set_with_or_without_its_brackets(value):
    game = Game("possession").play(f"set circumstances={value}")
    assert game.scene.target.circumstances == ("warned", "alone")


def test_a_drain_can_be_added_in_mid_scene():
    game = Game("exorcism").play('set exorcist.drains+="{points=7}"')
    assert game.facts["exorcist_roll"] == 13  # EGO 11, and 2 levels


CALENDAR = draft("assuaging").scene().calendar  # Monday 4 January 2027, 22:00, in Paris


@pytest.mark.parametrize(
    ("to", "by", "local"),
    [
        ("2027-03-01", None, "2027-03-01 00:00"),
        ("2027-03-01T21:30", None, "2027-03-01 21:30"),
        ("2027/3/1 9:30pm", None, "2027-03-01 21:30"),
        ("1 March 2027", None, "2027-03-01 00:00"),
        ("March 1st, 2027", None, "2027-03-01 00:00"),
        ("13/04/2027", None, "2027-04-13 00:00"),
        ("04.04.2027", None, "2027-04-04 00:00"),
        ("2027-03-01T12:00Z", None, "2027-03-01 13:00"),
        ("6:15", None, "2027-01-05 06:15"),
        ("Sunrise", None, "2027-01-05 08:44"),
        ("next Sunday", None, "2027-01-10 08:42"),
        ("full-moon", None, "2027-01-23 00:00"),
        (None, "3d", "2027-01-07 22:00"),
        (None, "2 Weeks", "2027-01-18 22:00"),
        (None, "a year and 2mo, 90 min", "2028-03-04 23:30"),
        (None, "1d12h", "2027-01-06 10:00"),
    ],
)
def test_dates_and_spans_as_people_type_them(to, by, local):
    assert CALENDAR.place.local(destination(CALENDAR, to, by)) == datetime.fromisoformat(local)


@pytest.mark.parametrize(
    ("to", "by", "message"),
    [
        ("03/04/2027", None, "4 March 2027 or 3 April 2027"),
        ("2026-01-01", None, "undo"),
        (None, "-3d", "undo"),
        ("March 2027", None, "day, month and year"),
        ("2027-02-30", None, "not a date"),
        ("sunrize", None, "Did you mean sunrise"),
        (None, "3m", "minutes or months"),
        (None, "3", "units"),
        (None, "1.5d", "whole numbers"),
        (None, "9999999999y", "2200"),
        ("2201-01-01", None, "2200"),
        ("sunrise", "1d", "one way"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(to, by, message):
    with pytest.raises(VadeError, match=message):
        destination(CALENDAR, to, by)


def test_one_advance_covers_a_thousand_years_and_no_more():
    values = {"system": "possession", "calendar": {"now": "1000-01-01"}}
    with pytest.raises(TooLarge, match="1,000 years"):
        Game(values).play("advance by=1001y")
    assert "1 Jan 2000" in Game(values).play("advance by=1000y").log()


ODD_WORDS = st.sampled_from(
    [
        "",
        "none",
        "0",
        "1",
        "-1",
        "7",
        "200",
        "1000000",
        "1e999",
        "nan",
        "true",
        "all",
        "a,b",
        "a:1",
        "[1]",
        "{a=1}",
        "²",
        "٣",
        "2027-01-01",
        "1000-01-01",
        "9999-12-31T23:59+23:59",
        "0001-01-01T00:00+23:59",
        "3d",
        "Porter",
        "\x1b[2J",
        "\ud800",
    ]
)
WORDS = ODD_WORDS | st.text(max_size=12)
VALUES = st.recursive(
    WORDS | st.integers() | st.floats() | st.none() | st.booleans() | st.datetimes(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=4,
)


def paths(name):
    found = dict(leaves(systems.find(name).scene))
    inner = [f"{path}.1.{key}" for path, spec in found.items() for key in specs(spec.model)]
    return st.sampled_from([*found, *inner, *specs(systems.find(name).scene)])


def can_be_shown(game):
    with progress.time_limit(0.2):
        assert is_clean(screen(game.position, GM).title + game.log().replace("\n", ""))


@pytest.mark.soak
@pytest.mark.parametrize("name", systems.names())
@settings(max_examples=150)
@given(data=st.data())
def test_any_value_in_any_field_gives_a_scene_or_our_own_error(name, data):
    game = Game("seance")
    with suppress(VadeError):
        made = draft(name).changed(from_json({data.draw(paths(name)): data.draw(VALUES)}))
        game.number = game.campaign.start(made).scene
    can_be_shown(game)


@pytest.mark.soak
@pytest.mark.parametrize("name", systems.names())
@settings(max_examples=100)
@given(data=st.data())
def test_any_lines_give_moves_or_our_own_error(name, data):
    game, moves = Game(name), typed_lines.moves_of(systems.find(name))
    for _ in range(3):
        verb = data.draw(st.sampled_from([*moves, "set", "set", "set"]))
        keys = paths(name) if verb == "set" else st.sampled_from([*specs(moves[verb]), "x"])
        pair = st.builds("{}{}{}".format, keys, st.sampled_from(["=", "=", "=", "+=", "-="]), WORDS)
        with suppress(VadeError):
            game.play(" ".join([verb, *data.draw(st.lists(pair | pair | WORDS, max_size=2))]))
        can_be_shown(game)


@settings(max_examples=400)
@given(
    st.lists(
        WORDS | st.sampled_from([*"/-.:+ TZ", "2027", "31", "02", "March", "pm", "UTC", "y"]),
        max_size=8,
    )
)
def test_any_date_or_span_gives_a_later_time_or_our_own_error(parts):
    for to, by in (("".join(parts), None), (None, "".join(parts))):
        with suppress(VadeError):
            assert destination(CALENDAR, to, by) >= CALENDAR.now
