"""The built site, on a phone. `make site-test` runs this, and `make test` does not.

Python takes seconds to start, so these tests are one visit, in order.
"""

import json
import re
import sqlite3
from contextlib import closing
from io import BytesIO

import helpers
import openpyxl
import pytest
from browser.visiting import CHROMIUM, PHONE, Visitor, chromium, served
from PIL import Image
from playwright.sync_api import expect

from vade.app import people
from vade.app.session import Session
from vade.campaign import audit
from vade.inputs import portraits

SWEEP = "plan?of=exorcism&tool=sweep"
ODDS = """
import json, vade
from vade.inputs import scene_files
found = vade.odds(scene_files.draft(json.loads(scene)).scene())
json.dumps({"outcomes": found.outcomes, "means": found.means, "value": found.value})
"""
PLAY = """
import json
from vade.app.session import Session
from vade.inputs import typed_lines, scene_files
case = json.loads(case)
with Session.open(None) as session:
    campaign = session.campaign
    campaign.start(scene_files.draft(case["scene"]))
    for line in case["script"]:
        if line in ("undo", "redo"):
            getattr(campaign, line)(1)
            continue
        at = campaign.position(1)
        move, args, dice = typed_lines.parse(at.system, line, cast=at.scene.cast())
        campaign.play(1, typed_lines.make_move(move, args), dice)
    system, scene = session.position(1).system, session.position(1).scene
json.dumps({"outcome": system.turn(scene).outcome, "state": system.state(scene)})
"""
NOTE_WHAT_STOPS_WORK = """
from vade.faces.browser.table import InPlace
def run(*args, run=InPlace.run, pool=InPlace, **options):
    try:
        return run(*args, **options)
    except Exception as stop:
        pool.stopped_by = type(stop).__name__
        raise
InPlace.run = run
"""
WHAT_STOPPED_WORK = "from vade.faces.browser.table import InPlace; InPlace.stopped_by"
ALL_KEPT = """async () => {
    const cache = await caches.open((await caches.keys())[0]);
    const count = JSON.parse((await (await fetch("sw.js")).text()).match(/\\[.*\\]/)[0]).length;
    while ((await cache.keys()).length < count) await new Promise((go) => setTimeout(go, 100));
}"""
# A database that takes no file stands in for a browser that refuses them.
SPOIL_STORAGE = "new Promise(go => indexedDB.open('vade /some%20one/vade/').onsuccess = () => go())"
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 100));
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def phone(browser, server):
    context = browser.new_context(**PHONE, reduced_motion="reduce")
    context.asked = []
    context.on("request", lambda request: context.asked.append(request.url))
    return Visitor(context, server.address)


@pytest.fixture(autouse=True)
def no_faults(phone, server):
    yield
    assert not phone.faults
    assert all(
        url.removeprefix("blob:").startswith(server.origin) for url in phone.page.context.asked
    )


def saved(phone, path):
    with phone.page.expect_download() as download:
        phone.page.locator("#save").tap()
    download.value.save_as(path)
    return path


def upload(phone, name, file_name, data):
    file = {"name": file_name, "mimeType": "application/octet-stream", "buffer": data}
    phone[f'[name="{name}"]'].set_input_files(file)
    return phone


def test_a_possession_with_three_circumstances_from_the_first_screen(phone, server):
    for base_game in ("HERO System", "Palladium", "Homestuck", "Nephilim"):
        expect(phone.page.locator("#first")).to_contain_text(base_game)
        expect(phone.page.locator("#first h2", has_text=base_game)).to_be_in_viewport()
    phone.choose("new/possession").strip_says("Your choice is kept.")
    phone.started().shows("%", "#headline")
    assert 5_000_000 < server.sent_before("later.pack") <= 12_000_000
    assert phone.python("import os; os.path.exists('/app/numpy')") is False  # nothing waited for it
    ticks = phone['[type=checkbox][name="target.circumstances"]']
    phone.reveal(ticks.first)
    for circumstance in ("circle", "warned", "not_alone"):
        phone.tap(ticks.and_(phone[f"[value={circumstance}]"]))
    phone.press("Start the scene").settled().play()
    phone.shows("d20", "#log")
    assert phone.taps <= 8


def test_the_end_of_a_scene_offers_the_file_and_the_installed_vade_opens_it(phone, tmp_path):
    phone.strip_says(re.compile(r"The scene is over\. \d+ changes not saved to a file"))
    with Session.open(saved(phone, tmp_path / "saved.vade")) as session:
        assert len(session.position(1).scene.target.circumstances) == 3
        assert audit.audit(session.campaign).findings == []
    phone.strip_says("Nothing here is unsaved.")


@pytest.mark.parametrize("game", ["exorcism", "purification", "assuaging"])
def test_each_other_game_is_played(phone, game):
    phone.go("new").tap(phone[f'form[action="example/{game}"] .primary'])
    phone.settled().play()


@pytest.mark.parametrize("file", sorted(helpers.CASES.glob("*.jsonl")), ids=lambda file: file.stem)
def test_a_sample_of_the_cases(phone, file):
    cases = [json.loads(line) for line in file.read_text().splitlines()]
    for case in [case for case in cases if "odds" in case][::8]:
        found = json.loads(phone.python(ODDS, scene=json.dumps(case["scene"])))
        for key in found.keys() & case["odds"].keys():
            got, wanted = found[key], case["odds"][key]
            if key == "outcomes":
                wanted, got = dict.fromkeys(got, 0) | wanted, dict.fromkeys(wanted, 0) | got
            assert got == pytest.approx(wanted, rel=1e-9, abs=1e-9)
    for case in [case for case in cases if "script" in case][::8]:
        found = json.loads(phone.python(PLAY, case=json.dumps(case)))
        assert found["outcome"] == case["outcome"]
        assert {key: found["state"][key] for key in case["state"]} == case["state"]


def test_a_plan_shows_its_progress_and_can_be_cancelled(phone):
    phone.go(SWEEP)
    for axis, field, values in (("x", "exorcist.ego", "1-50"), ("y", "possessor.ego", "1-50")):
        phone[f"[name={axis}]"].select_option(field)
        phone[f"[name={axis}s]"].fill(values)
    phone.python(NOTE_WHAT_STOPS_WORK)
    phone.press("Work it out")
    phone["#working progress[value]"].wait_for()
    phone.press("Cancel")
    assert phone.python(WHAT_STOPPED_WORK) == "Cancelled"
    phone.go("plan?of=possession&tool=matters").shows("%", "#found")


def test_files_are_read_and_written(phone):
    sheet = (helpers.TESTS / "release/inputs/anselm.hdc").read_bytes()
    upload(phone.go("new/exorcism"), "_file.exorcist.sheet", "a.hdc", sheet).shows(
        "Read from a.hdc"
    )
    book = openpyxl.Workbook()
    for row in (["Name", "Solar-Ka", "Emotion", "Intensity"], ["Étienne", 10, "fear", 4]):
        book.active.append(row)
    book.save(herd := BytesIO())
    upload(phone.go("new/assuaging?example=yes"), "_file.victims", "h.xlsx", herd.getvalue())
    phone['input[value="Étienne"]'].first.wait_for(state="attached")
    with phone.page.expect_download() as download:
        phone["body"].evaluate("_ => location.assign(document.baseURI + 'transcript?format=html')")
    assert "d20" in download.value.path().read_text("utf-8")
    phone.go("scene/2/handouts").shows("Exorcism")
    phone.go("seats").shows("installed vade")


def test_a_campaign_of_the_installed_vade_opens_and_takes_a_portrait(phone, tmp_path):
    old = helpers.TESTS / "fixtures/format-3.vade"
    upload(phone.go("campaigns"), "file", "Old.vade", old.read_bytes()).press(
        "Bring it in"
    ).settled()
    phone.strip_says(re.compile(r"Nothing here is unsaved\. table has \d+ changes unsaved"))
    phone.go("campaign").tap(phone["#characters .links a"].first)
    upload(phone, "portrait", "a.png", b"no picture").press("Use this picture").shows("this is not")
    Image.new("RGB", (1000, 500), "teal").save(photo := BytesIO(), "JPEG")
    upload(phone, "portrait", "a.jpg", photo.getvalue()).press("Use this picture")
    expect(phone["img.portrait"]).to_have_js_property("naturalWidth", 320)
    with Session.open(saved(phone, tmp_path / "back.vade")) as session:
        kept = [people.portrait(session, each.name) for each in people.everyone(session)]
        sizes = [Image.open(BytesIO(portraits.as_bytes(each))).size for each in kept if each]
        assert (320, 160) in sizes
        assert audit.audit(session.campaign).findings == []
    phone.go("campaigns")["summary"].first.tap()
    phone.press("Restore this copy").settled()


def test_a_shared_scene_shows_its_odds_and_changes_nothing_until_it_is_started(phone, tmp_path):
    link = phone.go("share?of=possession")["#address"].input_value()
    before = entries(saved(phone, tmp_path / "before.vade"))
    phone.page.goto(link)
    phone.shows("It came in a link").shows("%")
    assert entries(saved(phone, tmp_path / "after.vade")) == before
    phone.press("Start this scene").settled().shows("Corporal Reyes")


@pytest.mark.parametrize(
    ("page", "subject"),
    [("house/exorcism", "exorcism"), ("plan?of=2&tool=odds", "2"), ("scene/1", "1")],
)
def test_share_offers_what_the_page_is_about(phone, page, subject):
    phone.go(page).page.locator("#share").tap()
    expect(phone['form[action="share"] #of']).to_have_value(subject)


def test_a_link_with_secrets_cannot_be_copied_once_they_are_unticked(phone):
    phone.go("share?of=exorcism&secrets=yes")
    expect(phone["[data-copies]"]).to_be_visible()
    phone["[name=secrets]"].evaluate("box => box.checked = false")  # so no new page comes
    expect(phone["[data-copies]"]).to_be_hidden()


def test_a_slow_page_shows_that_it_is_coming_and_a_house_rule_needs_the_installed_vade(phone):
    house = helpers.TESTS / "release/1.1.0/house.vade"
    upload(phone.go("campaigns"), "file", "House.vade", house.read_bytes()).press("Bring it in")
    expect(phone.page.locator("iframe")).to_have_attribute("aria-busy", "true")
    phone.press("See which").shows("vigil needs the installed vade")
    expect(phone.page.locator("iframe")).to_have_attribute("aria-busy", "false")


def entries(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT * FROM journal").fetchall()


def test_a_move_survives_a_reload_with_no_network(phone, server):
    phone.page.evaluate(ALL_KEPT)
    phone.go("new").tap(phone['form[action="example/exorcism"] .primary'])
    log = phone.settled().play().log()
    server.is_down = True
    phone.page.reload()
    assert phone.started().settled().log() == log
    phone.play().shows("%", "#odds")
    server.is_down = False


def test_an_update_waits_for_the_next_start_and_a_second_tab_must_take_over(phone, server):
    old = next(server.folder.glob("v-*"))
    new = old.rename(old.with_name("v-next"))
    for file in (server.folder / "sw.js", server.folder / "index.html", new / "index.html"):
        file.write_text(file.read_text("utf-8").replace(old.name, new.name), "utf-8")
    phone.page.evaluate(UPDATE)
    log = phone.play().log()
    assert old.name in phone.page.workers[-1].url

    second = Visitor(phone.page.context, phone.page.url).strip_says("open in another tab")
    phone.page.context.asked.clear()
    second.page.locator("#take").tap()
    phone.strip_says("open in another tab")
    assert second.started().settled().log() == log
    assert new.name in second.page.workers[-1].url
    assert second.page.evaluate("caches.keys()") == [f"vade {server.address} v-next"]
    assert not second.faults


def test_a_browser_with_no_storage_says_so_before_play(browser, server):
    page = browser.new_context(**PHONE).new_page()
    page.goto(server.origin)
    page.evaluate(SPOIL_STORAGE)
    page.goto(server.address)
    expect(page.locator("#alarm")).to_contain_text("no storage")
    expect(page.locator("#first")).to_be_visible()
    page.context.close()


def test_a_browser_that_blocks_site_data_is_told_so(browser, server, tmp_path):
    (tmp_path / "Default").mkdir()
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(blocked))
    launch = browser.browser_type.launch_persistent_context
    with launch(tmp_path, executable_path=CHROMIUM) as context:
        Visitor(context, server.address).strip_says("lets sites store data")
