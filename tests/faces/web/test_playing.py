"""Each game from an empty campaign, with a GM and a player in real browsers."""

import re

import helpers
import pytest
from faces.web.driving import Form, Server
from playwright.sync_api import expect


def test_an_exorcism(server, browse):
    gm = browse(server.gm).shows("What comes to the table")
    watcher = browse(server.players, phone=True).shows("The table is set")
    player = browse(gm.example("exorcism").seat("exorcist"), phone=True)
    watcher.shows("Sister Agnes's Phase").shows("You are watching")
    expect(watcher["button.go"]).to_have_count(0)

    player.shows("You play Sister Agnes").move("initiate")
    gm.shows("Sister Agnes", "#log li:first-child").move("skip")
    gm.shows("Exorcised", "#go-press")
    gm.click("#real-possessor")
    player.move("press", dice="9").shows("Waiting for the GM's dice")
    gm.roll("The Hollow Man rolls 3d6", "12")
    player.shows("(typed)", "#log").shows("It is not your move")
    player.shows("rolls 3d6 to press", "#announcer")
    gm.shows("The Hollow Man's Phase", "h1").shows("Best", "#moves")
    gm.set("state.exorcist_tally=9")
    gm.move("fight", dice="18 3")
    for tab in (gm, player, watcher):
        tab.shows("Exorcised.", "h1")
    gm.shows("The odds so far")


def test_a_possession(server, browse):
    gm = browse(server.gm, server.example("possession"))
    player = browse(server.seat(1, "target"), phone=True)
    gm.click("#real-target").move("attempt", dice="20")
    player.roll("Corporal Reyes rolls d20", "21").shows("cannot show", "#die-error")
    expect(player["#die"]).to_have_value("21")
    player.roll("Corporal Reyes rolls d20", "2").shows("Possessed.", "h1")

    gm.shows("Possessed.", "h1").click("#undo")
    player.shows("Round 1", "h1").shows("rolls d20", "#log del")
    gm.click("#redo")
    player.shows("Possessed by The Whisperer")
    expect(player["#log del"]).to_have_count(0)


def test_a_purification_between_two_players(server, browse):
    gm = browse(server.gm, server.example("purification"))
    serafa, korvus = (
        browse(server.seat(1, side), phone=True) for side in ("attacker", "possessed")
    )
    gm.click("#real-attacker").click("#real-possessed")
    serafa.shows("Odds from here").move("exchange").roll("Serafa rolls d20", "20")
    expect(serafa["#die"]).to_have_count(0)
    korvus.roll("Korvus rolls d20", "1")
    serafa.roll("for the effect", "17")
    korvus.roll("Korvus rolls d4", "3").shows("Slashed thigh", "#lead").move("submit")
    gm.shows("Submitted.", "h1")


def test_an_assuaging(server, browse):
    gm = browse(server.gm, server.example("assuaging"))
    player = browse(server.seat(1, "selenim"), phone=True)
    gm.fill({"victims": ["Odile"]}, "#move-feed").shows("Success 72.0%", "#go-feed")
    player.move("feed", victims=["Porter"], dice="50").shows("16 of 30", "#lead")
    gm.shows("7 of 11", "#roster").shows("Her chance on Odile", "#aimed")
    assert "7 of 11" not in player.page.content()

    expect(player['#move-feed [value="Porter"]']).to_be_disabled()
    gm.move("advance", to="sunday").shows("8 of 11", "#roster")
    player.shows("Sun 10 Jan 2027", "h1")


def test_the_rarer_moves_take_their_arguments(table, browse):
    gm = browse(table.gm, table.example("purification"))
    gm.move("exchange", dice="20 1 17 1").move("describe", who="possessed", text="A long, deep cut")
    gm.shows("A long, deep cut", "#lead").move("exchange", dice="1 20 20").move("judge")
    gm.shows("This is needed", "#judge-lawful_bearer-error")
    gm.move("judge", lawful_bearer="true", for_its_sake="false").shows("illegal", "#latest")

    gm.example("assuaging").move("meet", victims="Nurse", solar_ka=10)
    gm.move("drain", victims=["Nurse"], points=3, restores=False)
    nurse = table.position().scene.victims[-1]
    assert (nurse.name, nurse.solar_ka, nurse.recovering) == ("Nurse", 7, False)

    helpers.vade("campaign", "add", table.path, "selenim", "name=Morgause", "core=9", "pool=1")
    gm.set("selenim.spells+=share_pool").move("share", victims="Morgause", points=2)
    gm.shows("shares her Pool with Morgause", "#log")


@pytest.fixture
def process(tmp_path):
    with Server(tmp_path / "table.vade") as running:
        yield running


def test_a_restart_in_mid_roll_loses_nothing(process, browse):
    server = process
    gm = browse(server.gm, server.example("exorcism")).move("skip")
    player = browse(server.seat(1, "exorcist"), phone=True)
    player.reveal(player["#move-press [value=ask]"]).click()
    player["#die"].fill("6+5")
    links = server.gm, server.players

    server.stop()
    expect(player["#offline"]).to_be_visible()
    server.start()
    expect(player["#offline"]).to_be_hidden()
    expect(player["#die"]).to_be_focused()
    player.page.keyboard.type("+1\n")
    gm.shows("6+5+1 = 12 (typed)", "#log")
    assert (server.gm, server.players) == links


def test_a_move_from_the_command_line_shows_live_and_spares_what_is_typed(table, browse):
    gm = browse(table.gm, table.example("possession")).fill({"text": "Half a thou"}, "#move-note")
    helpers.vade("play", "--campaign", table.path, script="attempt 1 20\n")
    gm.shows("Round 2", "h1")
    expect(gm["#note-text"]).to_have_value("Half a thou")
    expect(gm["#note-text"]).to_be_focused()


def test_playing_needs_no_script(table, browse):
    gm = browse(table.gm, java_script_enabled=False).example("exorcism")
    player = browse(gm.seat("exorcist"), phone=True, java_script_enabled=False)
    gm.reveal(gm["#go-skip"])
    gm.press("Skip the initiation", "#move-skip").press("Exorcist", "#real-dice")
    player.press("Look again").press("Press").fill({"dice": "2"}).press("Enter")
    player.shows("cannot show").fill({"dice": "9"}).press("Enter").shows("9 (typed)")
    gm.press("Look again").press("Undo").shows("9 (typed)", "#log del")


def test_a_double_tap_counts_once(table, browse):
    gm = browse(table.gm, table.example("exorcism"))
    gm["#step"].dblclick(delay=100)
    gm.settled().go()
    expect(gm["#log li"]).to_have_count(2)


def test_a_page_calls_a_field_by_its_label_and_a_transcript_by_its_path(table):
    number = table.game("exorcism")
    table.post(f"scene/{number}/move/set", changes="exorcist.overall_levels=3")
    assert "Overall Levels is now" in table.get(f"scene/{number}").text
    written = table.get(f"transcript?scene={number}&format=json&secrets=yes").text
    assert "'s Overall Levels is now 3" in written


def test_an_outside_game_needs_no_code_here(server):
    server.submit("new/seance", {"medium.name": "Ora", "medium.gift": "10"})
    ora = server.seat(1, "medium")
    for dice in ("4", "", ""):
        server.post("scene/1/move/call", ora, dice=dice)
    assert "Answered." in server.said(ora)
    assert "Spite" in server.get().text and "Spite" not in server.get(link=ora).text


def test_a_name_stays_text(server):
    name = '<script>alert(1)</script><img src=x onerror="alert(2)">'
    server.submit("new/exorcism?example=yes", {"exorcist.name": name})
    player = server.seat(1, "exorcist")
    server.post("scene/1/move/initiate", player)
    pages = ("", "seats", "campaign", "as", "scene/1/next", server.person(name))
    for page in (server.get(link=player), *map(server.get, pages)):
        assert "&lt;script&gt;alert(1)" in page.text
        assert "<script>alert" not in page.text and "<img src=x" not in page.text


def test_a_jump_asks_for_its_mind_control(table):
    number = table.game("exorcism")
    table.play(number, "skip", "press 18 3", "set state.possessor_tally=9", "fight 3 18 6")
    assert "mind_control" in Form(table.get().text, "move-jump").names
    refused = table.post(f"scene/{number}/move/jump", do="play")
    assert 'id="jump-mind_control-error"' in refused.text
    assert table.post(f"scene/{number}/move/jump", mind_control="30").status_code == 303


def test_mend_asks_whose_die_when_two_show_the_same(table):
    number = table.game("exorcism")
    table.play(number, "skip", "press 11 11")
    refused = table.post(f"scene/{number}/move/mend", old="11", new="12")
    assert 'id="mend-die-error"' in refused.text
    assert re.search(r'<option value="2">The Hollow Man[^<]* rolls 3d6', refused.text)
    table.post(f"scene/{number}/move/mend", old="11", new="12", die="2")
    assert re.search(r"mends a die of The Hollow Man[^:]*: 11 should be 12", table.said())
