"""The table goes on after a refusal, a swapped file, a discarded scene and Ctrl-C."""

import shutil
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from faces.web.driving import Server, text_of
from playwright.sync_api import expect

from vade.campaign.campaign import Campaign
from vade.core.moves import Note


def test_a_write_lands_after_every_kind_of_refusal(server):
    number = server.game("assuaging")
    at = f"scene/{number}"
    assert server.post(f"{at}/move/advance", by="3 months", anyway="yes").status_code == 303
    for name in ("Ann", "Bo"):
        added = server.submit("character/assuaging/victims", {"name": name, "solar_ka": "9"})
        assert added.status_code == 303
    refusals = {
        "Cannot undo": lambda: server.post(f"{at}/undo"),
        "no move to redo": lambda: server.post(f"{at}/redo"),
        "has moves": lambda: server.post(f"{at}/discard"),
        "Someone else has moved": lambda: server.post(f"{at}/move/feed", follows="1"),
        "not in the scene": lambda: server.post(f"{at}/move/feed", victims="Nobody"),
        "cannot show": lambda: server.post(f"{at}/move/feed", victims="Porter", dice="101"),
        "is not open now": lambda: server.post(f"{at}/move/wake"),
        "not open to you": lambda: server.post(f"{at}/move/feed", link=server.players),
        "No move is waiting": lambda: server.post(f"{at}/roll", dice="3"),
        "holds at most": lambda: server.post(f"{at}/move/set", changes="pool=99"),
        "only goes forward": lambda: server.post("campaign", to="1999-01-01"),
        "no time zone": lambda: server.post(
            "campaign", do="place", latitude="1", longitude="1", timezone="Mu"
        ),
        "no such side": lambda: server.post(f"{at}/seats", side="ghost"),
        "no scene 99": lambda: server.get("transcript?scene=99"),
    }
    for why, refuse in refusals.items():
        assert why in text_of(refuse().text)
        assert server.post(f"{at}/move/note", text=why).status_code == 303, why


def test_live_pages_outlast_a_file_that_is_removed_and_swapped(server, browse, tmp_path):
    server.game("possession")
    gm, watcher = browse(server.gm), browse(server.players, phone=True)
    with Campaign(shutil.copyfile(server.path, tmp_path / "laptop.vade")) as elsewhere:
        elsewhere.play(1, Note(text="From the other laptop"))
        elsewhere.put_setting("seats", None)  # as if it had never been served
    gm.move("note", text="From this one").shows("From this one")
    stale = server.position().head
    server.path.unlink()
    for tab in (gm, watcher):
        expect(tab["#offline"]).to_be_visible()
    (tmp_path / "laptop.vade").rename(server.path)
    gm.shows("From the other laptop")
    expect(watcher["#offline"]).to_be_hidden()
    assert server.post("scene/1/move/attempt", follows=stale).status_code == 409
    gm.move("attempt", dice="1 20")
    watcher.shows("holds out, for this round")


def test_discarding_a_scene_leads_every_page_to_the_one_before(server, browse):
    server.game("possession")
    gm = browse(server.gm, server.example("exorcism"))
    other = browse(server.players + "scene/2")
    gm.press("Discard the scene")
    for tab in (gm, other):
        tab.shows("Scene 1 · Possession")


def test_the_gm_switches_what_the_odds_assume(server, browse):
    gm = browse(server.gm, server.example("exorcism")).set("possessor.ocv=5")
    gm.shows("79.4%", "#odds-drawn").shows("79.4%", "#go-initiate").shows("always fights", "#odds")
    gm.click("#assume button")
    gm.shows("play their best", "#odds").shows("<0.1%", "#odds-drawn").shows(
        "<0.1%", "#go-initiate"
    )
    assert "79.4" not in gm["#odds"].text_content()
    assert server.post("scene/1/assume", link=server.players).status_code == 403


def test_the_form_warns_of_a_foe_that_could_do_much_better(server):
    form = server.submit("new/exorcism?example=yes", {"possessor.ocv": "5", "do": "load"})
    assert "If The Hollow Man makes the best moves instead: Exorcised <0.1%" in text_of(form.text)


# It must far outlast the two seconds that a second plan waits. Heavy feeding makes it slow.
LONG_FORECAST = (
    "plan?of=assuaging&tool=forecast&risk=&weeks=104&herd=20&runs=900"
    "&spend=30&tries=5&feed_below=30"
)
PLAN_BUSY = "Another plan is still being worked out"


def is_planning(server):
    return PLAN_BUSY in server.get("plan?of=possession").text


def test_a_plan_holds_up_no_odds_and_ends_when_its_asker_leaves(server):
    assert not is_planning(server)  # this starts the worker, so that later looks are brief
    at, address = f"scene/{server.game('exorcism')}", urlsplit(server.gm)
    with socket.create_connection((address.hostname, address.port)) as asker:
        request = f"GET {address.path}{LONG_FORECAST} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n"
        asker.sendall(request.encode())
        while not is_planning(server):
            pass
        assert "79.4%" in server.get(at).text
        assert "79.4%" in server.get(f"{at}/change").text
    assert not is_planning(server)


@pytest.mark.skipif(sys.platform == "win32", reason="there a signal reaches the whole console")
def test_ctrl_c_during_a_forecast_closes_the_table_quietly(tmp_path):
    with Server(tmp_path / "table.vade") as server:
        assert not is_planning(server)
        with ThreadPoolExecutor() as pool, server.events(server.players) as events:
            assert "The table is set" in next(events)
            asked = pool.submit(server.get, LONG_FORECAST)
            while not is_planning(server):
                assert not asked.done()
            server.process.send_signal(signal.SIGINT)
            assert "The table is closing" in text_of(asked.result().text)
            assert list(events) == []  # a stream is ended, and not broken off
        assert server.process.wait(20) == 0
