"""A house rule as one file in the GM's folder."""

import html
import json

import helpers
import pytest
from faces.web.driving import Server, alerts, text_of
from helpers import Game, rename, vade, vade_json

from vade import data_folder, systems
from vade.app.files import campaign_list, notices, transcripts
from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.campaign import audit, export
from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import IllegalMove, RuleFault, VadeError
from vade.core.moves import Advance
from vade.core.views.visibility import GM, SPECTATOR
from vade.house_rules import files

RULE = (helpers.TESTS / "toy" / "seance.py").read_text().replace("seance", "ouija")
PLAY = "    def play(self, scene, move, table):\n"


@pytest.fixture
def drop():
    """Puts the rule in the folder, with one thing changed."""

    def write(old="", new="", name="my rule.py"):
        assert old in RULE
        path = data_folder.folder(files.FOLDER) / name
        path.write_text(RULE.replace(old, new, 1), "utf-8-sig")  # as Notepad may
        systems.look_again()
        return path

    yield write
    systems.use(None)


def line_with(path, text):
    return next(n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line)


def test_dropping_the_file_is_enough(drop):
    drop()
    assert vade_json("odds", "ouija")["outcomes"]["answered"] == pytest.approx(
        1 / (1 + (5 / 7) ** 3)
    )
    assert vade_json("play", "ouija", script="call bonus=2 1 3")["state"] == {"rapport": 1}


@pytest.mark.parametrize(
    ("old", "new", "at", "said"),
    [
        ("class Call(Move):", "class Call(Move)", "class Call", "expected ':'"),
        ("from typing", "from typos", "from typos", "No module named"),
        ("gift: int", "gift: 'Number'", "class Medium", "Number"),
        ('side = "spirit"', 'side = "ghost"', "class SeanceSystem", 'side = "spirit"'),
        ("(Call,)", "(Call)", "class SeanceSystem", "with commas"),
        ("    example =", "    exemple =", "class SeanceSystem", "lacks its example"),
        ("medium.name", "medium.nome", "class SeanceSystem", "its example"),
        ("= SeanceSystem()", "= SeanceSystem", "system = SeanceSystem", "should end with"),
        ("def play", "def plays", "system = SeanceSystem", "abstract"),
        ("system = SeanceSystem()", "raise SystemExit", "raise SystemExit", "SystemExit"),
        ("+ scene.medium.gift", "+ scene.medium.gfit", "gfit", "has no attribute 'gfit'"),
        ("Die(6), scene.spirit.roller,", "Die(6),", "reply =", "missing 1 required"),
        ("State(rapport=rapport)", "State(rapport=9)", "rapport=9", "State.rapport"),
        ("return scene.but", "scene.but", "def play", "should return the next scene"),
        ("play(self, scene, move, table)", "play(self, scene)", "def play", "positional"),
        ('return Turn("The circle', 'Turn("The circle', "def turn", "should return a Turn"),
        ("rapport: int", "rapport: list", "class State", "should be a tuple"),
        ('("spirit",)', '("sprit",)', "class SeanceSystem", "sprit is not one of the sides"),
        ('("medium",)}', '("medium")}', "def turn", "with commas"),
        ('{Call: ("medium",)}', "[Call]", "def turn", "with their sides"),
        ("obvious=Call", "obvious=Call()", "def turn", "no quotes or brackets"),
        ('{3: "answered', "{1: 'won', -1: 'won', 3: \"answered", "def turn", "won is not one of"),
        ('Term("gift", scene.medium.gift)', "scene.medium.gift", "def play", "list of Terms"),
        (PLAY, f"    def view(self, scene):\n        yield 1 / 0\n{PLAY}", "1 / 0", "by zero"),
        (PLAY, f"    def view(self, scene):\n        yield 1\n{PLAY}", "def view", "public(shape)"),
    ],
)
def test_a_mistake_is_told_with_its_file_and_line(drop, old, new, at, said):
    path = drop(old, new)
    with pytest.raises(RuleFault) as raised:
        game = Game("ouija").play("call")
        list(game.position.system.view(game.scene))
    assert f"{path}, line {line_with(path, at)}: " in str(raised.value)
    assert said in str(raised.value)
    assert [systems.find(name) for name in systems.names()]


def test_the_command_tells_it_too_and_other_games_go_on(drop):
    path = drop("+ scene.medium.gift", "+ gift")
    drop("class Call(Move):", "class Call(Move)", "other.py")
    said = vade("odds", "ouija", status=2).stderr
    assert f"my rule.py, line {line_with(path, '+ gift')}: NameError" in said
    assert "fault in vade" not in said
    listed = vade("rules")
    assert "ouija" in listed.stdout and "other.py, line" in listed.stderr


def test_all_that_the_manual_offers_passes_the_checks(drop):
    drop(RULE, (helpers.TESTS / "release" / "house" / "vigil.py").read_text())
    game = Game("vigil").play("keep_watch bonus=3 3")
    assert game.state == {"hours": 1, "scars": 0} and list(game.position.system.view(game.scene))


@pytest.mark.parametrize(
    ("written", "mood"), [("calm", "Calm"), ('"dark red"', "dark red"), ("-1", -1), ("+1", 1)]
)
def test_a_choice_is_found_however_the_rule_spells_it(drop, written, mood):
    kinds = "__import__('typing').Literal['Calm', 'dark red', -1, 1]"
    drop("    gift: int", f"    mood: {kinds} = field(1, 'Mood')\n    gift: int")
    assert Game("ouija").play(f"set medium.mood={written}").scene.medium.mood == mood


def test_dice_of_which_only_some_count_are_refused_in_play_and_odds_alike(drop):
    drop("Die(6), scene.medium", "Die(6, 4, 3), scene.medium")
    for attempt in (lambda: Game("ouija").play("call"), lambda: helpers.odds_of("ouija")):
        with pytest.raises(RuleFault, match="every die"):
            attempt()


def test_a_file_that_notepad_has_named_is_pointed_out(drop):
    drop(name="ouija.py.txt")
    assert "should end in .py" in str(*systems.broken_files())


def test_a_name_that_is_taken_is_refused(drop):
    drop('"ouija", "Seance"', '"exorcism", "Seance"')
    assert systems.find("exorcism").title == "Exorcism"
    assert "another game has the name" in str(*systems.broken_files())


@pytest.mark.parametrize(
    ("line", "rapport", "sums"),
    [
        ("call 2 3", -1, "2 (typed), +1 gift, makes 3"),
        ("call bonus=1 2 3", 1, "2 (typed), +1 gift, +1 on this move, makes 4"),
        ("call against=-1 2 3", 1, "3 (typed), -1 on this move, makes 2"),
        ("call bonus=1 against=1 2 3", -1, "3 (typed), +1 on this move, makes 4"),
    ],
)
def test_a_bonus_goes_on_the_roll_for_one_move(drop, campaign, line, rapport, sums):
    drop()
    game = Game("ouija", campaign).play(line)
    assert game.state == {"rapport": rapport} and sums in game.log()
    assert game.play("call 2 3").state == {"rapport": rapport - 1}
    assert audit.audit(campaign)[1] == []


def test_a_bonus_lowers_a_roll_where_low_is_good(drop):
    drop(PLAY, f"    rolls_under = True\n{PLAY}")
    assert "-2 on this move, makes 3" in Game("ouija").play("call bonus=2 4 3").log()


def test_a_moves_own_bonus_is_left_to_it(drop):
    drop('the winner."""\n', 'the winner."""\n    bonus: int = field(0, "Own")\n')
    assert Game("ouija").play("call bonus=5 2 3").state == {"rapport": -1}


def test_a_bonus_is_never_ignored_nor_a_players_to_give(drop):
    drop('table.roll(Die(6), scene.spirit.roller, "to refuse", "S1")', "3")
    game = Game("ouija")
    with pytest.raises(IllegalMove, match="The other side rolls nothing"):
        game.play("call against=1")
    with pytest.raises(VadeError):
        game.play("call bonus=1", seat=helpers.player("medium"))
    assert not game.position.can_undo


@pytest.fixture
def chronicle(drop, tmp_path):
    """An exorcism, and then the house rule: played, waiting for a die, and prepared."""
    drop()
    with Campaign(tmp_path / "c.vade", create=True) as campaign:
        Game("exorcism", campaign)
        game = Game("ouija spirit.alias=Nobody", campaign).play("call 6 1")
        rename(campaign, "Madame Ora", "Ora")
        game.play("call", ask=["medium"])
        campaign.prepare("Later", helpers.draft("ouija"))
        yield campaign


@pytest.mark.parametrize(
    "mishap", [None, ("class Call(Move):", "class"), ("rapport: int", "bond: int")], ids=str
)
def test_without_its_house_rule_only_those_scenes_are_closed(chronicle, drop, tmp_path, mishap):
    drop(*mishap) if mishap else drop().unlink()
    systems.look_again()
    assert (chronicle.scenes(), list(chronicle.closed_scenes())) == ([1], [2])
    assert "closed" in str(campaign_report.everything(Session(chronicle)))
    with pytest.raises(RuleFault):
        chronicle.position(2)
    chronicle.set_date({"now": "1926-10-31 21:30"})
    chronicle.play(NO_SCENE, Advance(by="3d"))
    Game.at(chronicle, 1).play("skip", "press 17 12", "undo", "reveal all for_good=yes")
    rename(chronicle, "Sister Agnes", "Agnes")
    Game("possession", chronicle)
    assert "The Knocker" in transcripts.transcript(Session(chronicle, GM), None, "markdown")
    assert "Knocker" not in transcripts.transcript(Session(chronicle, SPECTATOR), None, "markdown")
    assert 2 in [finding.scene for finding in audit.audit(chronicle)[1]]
    export.import_into(tmp_path / "again.vade", "".join(export.export(chronicle)).encode())

    drop()
    assert Game.at(chronicle, 2).answer("6").state["rapport"] in (0, 2)
    assert [each.title for each in chronicle.prepared()] == ["Later"]


def test_a_closed_scene_does_not_keep_another_from_giving_the_date(chronicle, drop):
    drop().unlink()
    systems.look_again()
    assert Game("possession calendar.now=1926-10-31", chronicle).scene.calendar.now.year == 1926


def test_the_terminal_says_which_scene_is_closed(chronicle, drop):
    drop().unlink()
    systems.look_again()
    path = chronicle.store.path
    said = vade("play", "-c", path, script="skip", status=2).stderr
    assert "Scene 2 is closed" in said and "ouija" in said and "--scene 1" in said
    assert vade_json("play", "-c", path, "--scene", 1, script="skip")["scene"] == 1
    assert "closed" in vade("campaign", "show", path).stdout


def test_the_table_follows_the_file_as_it_goes_breaks_and_is_changed(chronicle, drop):
    drop().unlink()
    with Server(chronicle.store.path) as server:
        for page in ("", "campaign", "new", "seats", "plan", "checks", "export", "transcript"):
            assert server.get(page).status_code == 200, page
        assert "ouija is not installed" in alerts(server.get("scene/2"))[0]
        for page in ("", "scenes", "scene/2", "transcript"):
            seen = server.get(page, server.players).text
            assert str(files.folder()) not in seen and "Knocker" not in seen
        assert "Sister Agnes" in server.get("", server.players).text

        path = drop("class Call(Move):", "class Call(Move)")
        assert f"line {line_with(path, 'class Call')}" in alerts(server.get("new"))[0]
        assert "my rule" not in server.get("scene/2", server.players).text

        drop()  # the odds come from a worker process
        server.post("example/ouija")
        assert "73.3%" in text_of(server.get("scene/3").text)
        drop("call > reply", "call < reply")
        assert "5.4%" in text_of(server.get("scene/3").text)

        drop("+ scene.medium.gift", "+ gift")
        seat = server.seat(3, "medium")
        assert "NameError" in text_of(server.post("scene/3/move/call").text)
        refused = server.post("scene/3/move/call", seat).text
        assert "has a mistake" in refused and "my rule" not in refused


@pytest.mark.parametrize("is_from_before", [False, True])
def test_a_backup_and_an_export_keep_the_rules_text(chronicle, drop, tmp_path, is_from_before):
    drop("ouija", "unused", name="unused.py")
    if is_from_before:
        chronicle.put_setting("house rule/ouija", None)
    else:
        drop().unlink()
        systems.look_again()
    backup.save(chronicle.store, copy := tmp_path / "copy.vade")
    taken = [copy.read_bytes(), "".join(export.export(chronicle)).encode()]
    drop().unlink()
    systems.look_again()
    for data in taken:
        with Campaign(campaign_list.bring_in(data, "elsewhere")) as elsewhere:
            assert notices.offered_rules(Session(elsewhere)) == {"ouija": RULE}
            assert list(elsewhere.closed_scenes()) == [2]


def test_the_text_that_is_kept_is_the_one_that_was_last_played(chronicle, drop):
    changed = drop("call > reply", "call >= reply").read_text("utf-8-sig")
    Game.at(chronicle, 2).answer("6")
    drop("rapport: int", "bond: int")
    Game.at(chronicle, 1).play("skip")
    assert json.loads("".join(export.export(chronicle)))["house_rules"] == {"ouija": changed}


def test_the_terminal_offers_the_text_and_the_gm_installs_it(chronicle, drop):
    drop().unlink()
    systems.look_again()
    path, installed = chronicle.store.path, files.folder() / "ouija.py"
    assert f'rule-file "{path}" ouija' in vade("play", "-c", path, status=2).stderr
    assert vade("campaign", "rule-file", path, "ouija").stdout == RULE and not files.read()
    vade("campaign", "rule-file", path, "ouija", "-o", installed)
    systems.look_again()
    assert (chronicle.scenes(), notices.for_a_page(Session(chronicle))) == ([1, 2], [])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# coding: utf-7\n#+AAo-run()", "#\n#+AAo-run()"),
        ("# safe\rrun()", "# safe\nrun()"),
        ("\trun() # \x1b[2K\u202e é", "\trun() # \\x1b[2K\\u202e é"),
    ],
)
def test_no_code_can_hide_in_the_text_that_is_offered(text, shown):
    campaign = Campaign()
    campaign.put_setting("house rule/ouija", {"text": text})
    campaign.put_setting("house rule/../ouija", {"text": text})
    assert notices.offered_rules(Session(campaign)) == {"ouija": shown}


def test_no_scene_or_upload_runs_code(drop, tmp_path):
    code = f"open({str(mark := tmp_path / 'ran')!r}, 'w')"
    (beside := tmp_path / "beside.py").write_text(code)
    for named in ("beside", "beside.py", str(beside)):
        (tmp_path / "scene.json").write_text(json.dumps({"system": named}))
        assert "no game here" in vade("odds", "scene.json", cwd=tmp_path, status=2).stderr
    with Server(tmp_path / "c.vade") as server:
        for page, field in (("new", "scene"), ("campaigns/abc", "file")):
            upload = {field: (f"{files.FOLDER}/rule.py", code)}
            answer = server.http.post(server.gm + page, data={"do": "bring"}, files=upload)
            assert answer.status_code == 422
        exported = server.get("export").json() | {"house_rules": {"trap": code}}
        upload = {"file": ("c.json", json.dumps(exported))}
        answer = server.http.post(server.gm + "campaigns/abd", data={"do": "bring"}, files=upload)
        server.gm = str(answer.next_request.url)
        assert code in html.unescape(server.get("campaigns").text)
        assert server.post("campaigns/abe", do="rule", game="trap").text == code
    assert not mark.exists() and not files.read()
