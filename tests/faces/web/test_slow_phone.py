"""An input is made, queued in order, or refused aloud, and what is being typed is never lost."""

import pytest
from playwright.sync_api import expect

from vade.campaign.campaign import Campaign

MOVES = "**/scene/*/**"


class Slow:
    """Holds up a page's moves until the block ends."""

    def __init__(self, tab):
        self.tab, self.held, self.is_over = tab, [], False

    def __enter__(self):
        self.tab.page.route(MOVES, self.hold)

    def hold(self, route):
        if self.is_over or route.request.method != "POST" or "events" in route.request.url:
            route.fallback()
        else:
            self.held.append(route)

    def __exit__(self, *failure):
        self.is_over = True
        for route in self.held:
            route.fallback()
        self.tab.settled()


@pytest.fixture
def phone(table, browse):
    seat = table.seat(table.game("exorcism"), "exorcist")
    return browse(seat, phone=True, has_touch=True)


def type_in(phone, text):
    """Each line but the last is sent."""
    *sent, begun = text.split("\n")
    for line in sent:
        phone["#say-text"].press_sequentially(line)
        phone["#say-text"].press("Control+Enter")
    phone["#say-text"].press_sequentially(begun)


def verbs(server):
    with Campaign(server.path) as campaign:
        return [entry.verb for entry in campaign.log(campaign.latest())]


def test_taps_are_made_in_order_and_what_is_typed_meanwhile_stays(table, phone):
    with Slow(phone):
        type_in(phone, "Begone\nNow\n")
        phone["#go-initiate"].tap()
        phone["#say-text"].press_sequentially("And sta")
    assert verbs(table)[2:5] == ["say", "say", "initiate"]
    expect(phone["#log .said"].filter(has_text="Sister Agnes: ")).to_contain_text(
        [": Now", "Begone"]
    )
    expect(phone["#say-text"]).to_have_value("And sta")
    expect(phone["#say-text"]).to_be_focused()


def test_quick_switches_are_all_made(table, browse):
    table.game({"system": "possession"})
    gm = browse(table.gm, phone=True, has_touch=True)
    free = gm["#switches .good button:enabled[aria-pressed=false]"]
    switches = [f"#{each.get_attribute('id')}" for each in free.all()[:4]]
    with Slow(gm):
        for switch in (*switches, "#real-entity", "#real-target"):
            gm[switch].tap()
    scene = table.position().scene
    assert len(scene.target.circumstances) == 4
    assert set(scene.table.real_dice) == {"entity", "target"}


def test_an_impatient_second_tap_is_refused_aloud(table, browse):
    table.game({"system": "possession", "attempts": 3, "target": {"save": 30}})
    gm = browse(table.gm)
    with Slow(gm):
        gm["#go-attempt"].click()
        gm["#go-attempt"].click()
        gm.shows("already", "#told")
    assert verbs(table).count("attempt") == 1


def test_a_queued_move_does_not_follow_someone_elses(table, phone):
    with Slow(phone):
        type_in(phone, "Begone\n")
        phone["#go-initiate"].tap()
        type_in(phone, "Now\n")
        table.post(f"scene/{table.position().number}/move/set", changes="exorcist.bonus=1")
    phone.shows("Now", "#log").shows("Someone else has moved", "#told")
    assert "initiate" not in verbs(table)


def test_a_line_that_is_refused_comes_back_before_the_next(table, phone):
    with Slow(phone):
        type_in(phone, "Begone\nAnd sta")
        table.post("seats", side="exorcist", do="take back")
    expect(phone["#kept textarea"]).to_have_value("Begone And sta")


def test_half_a_line_outlasts_the_scene(table, phone, browse):
    gm = browse(table.gm).fill({"what": "d100", "secret": True}, "#move-roll")
    phone.fill({"text": "In the name of"}, "#move-say")["#say-text"].press("ArrowLeft")
    number = table.position().number
    table.post(f"scene/{number}/move/skip")
    table.post(f"scene/{number}/move/abandon")
    assert table.submit(f"scene/{number}/next").status_code == 303
    phone.shows(f"Scene {number + 1}").page.keyboard.type("f")
    expect(phone["#say-text"]).to_have_value("In the name off")
    gm.shows(f"Scene {number + 1}")
    expect(gm["#move-roll [name=what]"]).to_have_value("d100")
    expect(gm["#move-roll [name=secret][type=checkbox]"]).to_be_checked()
    expect(gm["#go-roll"]).to_be_visible()


def test_dice_for_a_turn_that_has_passed_are_shown_and_given_to_no_other(table, phone):
    at = f"scene/{table.position().number}"
    table.post(f"{at}/move/skip")
    phone.shows("Press", "#moves").fill({"dice": "6+5"}, "#move-press")
    assert table.post(f"{at}/move/press").status_code == 303
    expect(phone["#kept textarea"]).to_have_value("6+5")
    table.post(f"{at}/undo")
    expect(phone["#press-dice"]).to_have_value("")


def test_a_tunnels_own_answer_is_not_taken_for_the_tables(table, phone):
    statuses = [200, 404, 503]

    def forward_then_fail(route):
        route.fetch()
        route.fulfill(status=statuses.pop(), body="<p role=alert>The tunnel is busy</p>")

    for count in (1, 2, 3):
        phone.page.route("**/move/say", forward_then_fail, times=1)
        phone.move("say", text=f"Begone {count}").shows(f"Begone {count}", "#log")
        expect(phone["#say-text"]).to_have_value("")
        assert "tunnel" not in phone.page.content() and verbs(table).count("say") == count


def test_a_page_with_no_table_tries_ever_less_often_and_at_once_when_tapped(table, browse):
    table.game("exorcism")
    phone = browse(table.players, phone=True, has_touch=True, throwaway=True)
    waits = phone.page.evaluate(
        """async () => {
            const { delay } = await import("/static/scripts/live/retry.js");
            return Array.from({ length: 400 }, (_, failures) => delay(failures) / 1000);
        }"""
    )
    assert waits[0] < 1 and max(waits) == 60 and sum(waits) > 6 * 3600
    tries = []
    phone.page.clock.install(time=0)
    phone.page.clock.pause_at(10)
    phone.page.route("**/events", lambda route: (tries.append(1), route.abort()))
    phone.page.reload()
    for _ in range(30):
        expect(phone["#offline"]).to_be_visible()
        phone.page.clock.run_for(1000)
    assert 5 < len(tries) < 15
    phone.page.unroute("**/events")
    phone["#prompt"].tap()
    expect(phone["#offline"]).to_be_hidden()
