"""Playing by pointing: each `tap` and `click` here is one of the user's."""

import json

import pytest
from bs4 import BeautifulSoup
from faces.web.driving import alerts, text_of
from faces.web.test_access import faults
from helpers import jargon_in
from playwright.sync_api import expect

from vade import systems
from vade.campaign.campaign import Campaign

MONDAY = {"calendar": {"now": "2027-01-04 22:00"}}
HOSTS = {
    "system": "possession",
    "attempts": 3,
    "target": {"name": "Vale", "circumstances": ["circle"]},
    "others": [{"name": "St. John"}, {"name": "Ida", "alias": "The girl"}],
}


def at(table, browse, scene, **options):
    number = table.game(scene)
    return browse(table.gm, f"scene/{number}", **options), number


def type_in(tab, *texts):
    for text, key in zip(texts, [*["Tab"] * (len(texts) - 1), "Enter"], strict=True):
        tab.page.keyboard.type(text)
        tab.page.keyboard.press(key)
    return tab.settled()


@pytest.mark.soak
def test_a_ward_breaks_at_one_tap_and_a_named_bonus_takes_one_and_enter(server, browse):
    gm, _ = at(server, browse, "possession")
    circle = gm.page.get_by_role("button", name="+6 Circle")
    gm.shows("+11", ".running").shows("9.0%", ".running")
    circle.evaluate("switch_ => switch_.scrollIntoView({block: 'center'})")
    place = circle.bounding_box()
    gm.tap("+6 Circle").shows("+5", ".running").shows("26.2%", ".running")
    expect(circle).to_have_attribute("aria-pressed", "false")
    expect(circle).to_be_focused()
    assert circle.bounding_box() == place

    gm.tap("Add a modifier : Corporal Reyes")
    expect(gm['#sheet [name="_name"]']).to_be_focused()
    type_in(gm, "holy water", "lots").shows("will not do", "#sheet")
    gm['#sheet [name="_number"]'].fill("3")
    gm.tap("Save").shows("+8", ".running").shows("Holy water", "#lead")
    expect(gm["#sheet"]).to_be_hidden()
    gm.tap("+3", "#lead")
    expect(gm['#sheet [name="_number"]']).to_be_focused()
    type_in(gm, "0").shows("+5", ".running")
    assert server.position().scene.target.modifiers == {}

    gm.move("attempt", dice="1 20").shows("The odds so far")
    red = gm["#odds .gauge.bad .fill"].evaluate("bar => getComputedStyle(bar).fill")
    expect(gm["#odds .bars li"].first).to_contain_text("Possessed")
    expect(gm["#odds .bars .fill"].first).to_have_css("fill", red)
    expect(gm["#trend-drawn [class^=series]"].first).to_have_css("stroke", red)


@pytest.mark.soak
def test_hosts_side_by_side(table, browse):
    gm, _ = at(table, browse, HOSTS, phone=True)
    gm.tap("Sanctuary: All").tap("Child: Ida").tap("Warned: St. John")
    expect(gm[".matrix thead th"]).to_contain_text(["All", "+11", "+7", "+2"])
    assert faults(gm) == []
    gm.fill({"dice": "20 1"}, "#move-attempt").tap("Attempt at Ida").shows("Possessed.", "h1")
    assert table.position().scene.taken.name == "Ida"
    expect(gm["#switchboard, #lead .figure-tap"]).to_have_count(0)


@pytest.mark.soak
def test_a_party_is_struck_and_hurt_by_pointing(table, browse):
    gm = browse(table.gm, "new")
    gm.click("[name=party] >> nth=0").shows("Turn 1", ".schedule").settled()
    expect(gm["#lead .pulled"]).to_have_count(3)
    odo, quill = '[id^="row-Brother"]', '[id^="row-Doctor"]'

    gm.click(f"{odo} summary").tap("Hurt : Brother Odo")
    expect(gm[odo].get_by_role("button", name="Strike")).to_have_count(0)
    assert faults(gm) == []
    gm.page.keyboard.type("5")
    table.play(table.position().number, "skip")  # and the sheet outlasts its drawing
    gm.shows("Press", "#moves").tap("Hurt", "#sheet").shows("21 of 26", odo)

    gm.move("press", dice="10 10").shows("Tallow King", "h1")
    gm.click(f"{quill} summary").tap("Fight : Doctor Quill").shows("fights Doctor", "#log")
    expect(gm[f"{odo} .opened"]).to_be_hidden()


@pytest.mark.soak
def test_one_tap_initiates_and_the_dice_shown_are_those_that_decided(table, browse):
    gm, _ = at(table, browse, "exorcism exorcist.believer=true exorcist.faith_skill=12")
    gm.move("initiate").move("press", dice="4 11 12")
    expect(gm["#latest .die"]).to_have_text(["11", "12"])

    gm.fill({"bonus": 5}, "#move-disengage").move("act").shows("Sister Agnes", "h1")
    expect(gm["#disengage-bonus"]).to_have_value("0")
    gm.click("#undo").click("#undo").click("#undo").shows("Turn 1", "h1")
    gm.click("#lead .left .figure-tap")
    expect(gm["#sheet input:focus"]).to_have_value("0")
    type_in(gm, "4").shows("4 of 10", ".tug > .left")


@pytest.mark.soak
def test_a_feeding_and_the_next_night_take_a_tap_each(server, browse):
    gm, number = at(server, browse, "assuaging selenim.casual_magic=500")
    her = browse(server.seat(number, "selenim"), phone=True).shows("Trait in fear")
    gm.click("#real-selenim")
    her.tap("Feed : Porter").roll("rolls d100", "50").shows("Recovering", "#row-Porter")
    expect(her["#row-Porter"].get_by_role("button", name="Feed")).to_be_disabled()
    her.tap("Odile").tap("Dowse : Odile").shows("from 1 to 100", "#die-help")
    her.roll("rolls d100", "50").shows("desire, at Intensity 3", "#row-Odile")
    her.tap("Persuade : Lodger").tap("Persuade", "#sheet")
    her.roll("rolls d100", "10")
    gm.shows("fear 2", "#row-Lodger")
    expect(her["#month button, .figure-tap"]).to_have_count(0)

    gm.click("#real-selenim").tap("Next night").shows("Tue 5 Jan 2027 22:00", "#date")
    her.shows("Recovering from her", "#row-Porter").tap("Porter").tap("Try to feed anyway : Porter")
    her.shows("until about Sun 31 Jan", "#answer")
    gm.tap("Advance to the night of Sunday 10 January").shows("8 of 11", "#row-Porter")
    gm.set("pool=0").tap("Advance to the night of Tuesday 12 January")
    gm.shows("Sun 10 Jan", "#date").click("#answer #anyway")
    expect(gm["#date"]).not_to_contain_text("Sun 10 Jan 2027 22:00")


@pytest.mark.soak
@pytest.mark.parametrize("scripted", [True, False])
def test_a_long_herd_is_paged_and_keeps_its_page(table, browse, scripted):
    herd = [{"name": f"Fan {n} {scripted}", "solar_ka": 9, "intensity": 1} for n in range(1, 41)]
    scene = {"system": "assuaging", "selenim": {"core": 15}, "victims": herd, **MONDAY}
    gm, _ = at(table, browse, scene, java_script_enabled=scripted)
    gm.press("Next", "#roster").shows("13 to 24 of 40")
    gm.tap(f"Feed : Fan 14 {scripted}").shows("feeds on Fan 14", "#log").shows("13 to 24 of 40")
    gm.fill({"find": "fan 33"}).press("Find").tap("9", "#roster")
    gm['#sheet [name$=".solar_ka"]'].fill("7")
    gm.tap("Save").shows("7 of 9", "#roster")
    expect(gm["#roster .person"]).to_have_count(1)


@pytest.mark.soak
def test_prose_between_the_rolls_is_copied_without_secrets(table, browse):
    gm, number = at(
        table, browse, "purification table.real_dice=possessed", permissions=["clipboard-read"]
    )
    serafa = browse(table.seat(number, "attacker"), phone=True)
    serafa.move("say", text="I ring the bell.")
    gm.shows("Has written", ".card.good").shows("To act", ".card.bad")
    gm.move("exchange").shows("To roll", ".card.good")
    serafa.roll("Serafa", "12")
    gm.roll("Korvus", "11").shows("Exchange 2", "h1").shows("Korvus rolls d20", "#log")
    gm.page.evaluate("Object.defineProperty(navigator, 'kept', {value: navigator.clipboard})")
    gm.page.evaluate("Object.defineProperty(navigator, 'clipboard', {})")  # as on a home network
    gm.page.evaluate("window.setTimeout = () => {}")  # so that only a redrawing could end it
    gm.tap("Copy").shows("Copied", "#log")
    serafa.move("say", text="And again.")
    gm.shows("And again.", "#log").shows("Copied", "#log")
    copied = gm.page.evaluate("navigator.kept.readText()")
    assert "I ring the bell.\n\nSerafa" in copied and "Korvus rolls d20 to attack" not in copied

    serafa.tap("Flee").shows("This ends the fight. Are you sure?", "#move-flee")
    assert not table.position().scene.state.outcome
    serafa.tap("Yes, flee").shows("Fled.", "h1")


def test_the_theme_follows_the_system_until_it_is_switched(table, browse):
    plain = browse(table.gm, color_scheme="light", java_script_enabled=False)
    tab = browse(table.gm, color_scheme="light", throwaway=True)
    for each in (plain, tab):
        expect(each["html"]).to_have_css("color-scheme", "light")
    tab.page.emulate_media(color_scheme="dark")
    expect(tab["html"]).to_have_css("color-scheme", "dark")
    expect(tab.click("#theme").go()["html"]).to_have_css("color-scheme", "light")


@pytest.mark.parametrize("game", systems.names())
def test_a_scenes_page_speaks_no_terminal_syntax(table, game):
    rulings = {"possession": " rulings.natural_20=wins", "exorcism": " rulings.order=dex"}
    page = table.get(f"scene/{table.game(game + rulings.get(game, ''))}").text
    assert jargon_in(text_of(page)) == []


def test_moves_with_fields_stay_folded_when_few_are_open(table):
    table.play(number := table.game("assuaging"), "hibernate")
    page = BeautifulSoup(table.get(f"scene/{number}").text, "html.parser")
    assert page.select("#fold-spend") and page.select("#fold-routine")
    assert not page.select("#large .fields")


def test_a_long_log_is_paged(table):
    number = table.game("possession")
    for count in range(30):
        table.post(f"scene/{number}/move/note", text=f"Note {count}.")
    first, second = (table.get(f"scene/{number}{query}").text for query in ("", "?log=2"))
    assert "Note 5." in first and "Note 4." not in first and "?log=2" in first
    assert "Note 4." in second and "Note 5." not in second and "?log=3" not in second


def test_a_tap_is_checked_like_any_move(table):
    number = table.game(HOSTS)
    link, head = table.seat(number, "target"), table.position().head
    page = table.get(f"scene/{number}", link).text
    assert "The girl" in page and "Ida" not in page and "_args" not in page
    ward = json.dumps({"changes": {"target.circumstances+": ["sanctuary"]}})
    for who, verb, form, said in (
        (link, "set", {"_args": ward}, "Only the GM"),
        (link, "attempt", {"_args": "{}"}, "not open to you"),
        (None, "set", {"_args": ward, "follows": "1"}, ""),
        (None, "set", {"_args": "[1"}, "damaged"),
        (None, "set", {"_tap": "x", "_was": '{"target.save": "0"}', "target.save": "0"}, "Nothing"),
        (None, "set", {"_tap": "x", "_ratings": "target.modifiers", "_number": "1"}, "a name"),
        (None, "attempt", {"_args": '{"at": ["Vale"]}'}, "will not do"),
    ):
        answer = table.post(f"scene/{number}/move/{verb}", who, **form)
        assert answer.is_client_error and said in alerts(answer)[0]
    assert table.position().head == head


def test_a_sheet_is_sent_only_when_asked_for_and_only_to_whoever_is_offered_it(table):
    number = table.game("purification")
    page = BeautifulSoup(table.get(f"scene/{number}").text, "html.parser")
    assert not page.select("#sheet *")
    path = f"scene/{number}?_tap={page.select_one('.card.bad .figure-tap')['value']}"
    sheet = table.get(path, headers={"X-Live": "1"}).text
    assert 'name="possessed.modifier"' in sheet and "<h1" not in sheet
    for link in (table.players, table.seat(number, "attacker")):
        assert "possessed.modifier" not in table.get(path, link).text
        assert "<form" not in table.get(path, link, headers={"X-Live": "1"}).text


@pytest.mark.soak
def test_a_die_is_mended_past_the_fillers_that_followed_it(server, browse):
    equal = {"ego": 15, "spd": 3}
    scene = {"system": "exorcism", "exorcist": equal, "possessor": equal}
    scene["allies"] = [equal | {"name": "Pim", "bystander": True}]
    gm, _ = at(server, browse, scene)
    gm.move("initiate").move("press", dice="17 10")
    mistyped = server.position()
    assert mistyped.system.turn(mistyped.scene).side == "possessor"  # Pim's Phase has been passed

    gm.move("mend", old="16", new="7").shows('Nobody typed "16"', "#move-mend")
    assert server.position() == mistyped
    gm.move("mend", old="17", new="8").move("mend", old="8", new="7").shows("should be 7", "#log")
    mended = server.position().scene

    gm.tap("Undo").tap("Undo").tap("Undo").move("press", dice="7 10")
    assert server.position().scene == mended != mistyped.scene
    gm.move("fight")
    expect(gm["#move-mend"]).to_have_count(0)


def test_a_switch_and_the_clock_speak_plainly(server):
    number = server.game("exorcism")
    with Campaign(server.path) as campaign:
        campaign.switch(number, "foe_plays", "tactic")
    assert "From now on, the foe follows its tactic." in server.said()
    assert "Seats and secrets" not in server.said()
    assert all(
        x in server.said(path="campaign") for x in ("Sunday or full moon", "3 days, 2 weeks")
    )
    for hinted in ({"to": "full moon"}, {"to": "Sunday"}, {"by": "3 days"}):
        assert server.post(f"scene/{number}/move/advance", **hinted).status_code == 303


def test_a_refusal_can_still_be_read_after_another_players_move(table, browse):
    gm, number = at(table, browse, "exorcism")
    agnes = browse(table.seat(number, "exorcist"), phone=True)
    agnes.page.evaluate("window.setTimeout = () => {}")  # so that only a redrawing could end it
    agnes.move("say", text="x" * 20_001)
    refusal = agnes["[role=alert]"].inner_text()
    gm.move("say", text="The candles gutter.")
    agnes.shows("The candles gutter.", "#log")
    expect(agnes["[role=alert]"]).to_have_text(refusal)

    agnes.move("say", text="x" * 20_001).move("say", text="Begone.").shows("Begone.", "#log")
    expect(agnes["[role=alert]"]).to_have_count(0)
