"""On a bad connection a move is made once or is said not to be, and no page stays stale."""

from time import monotonic

import pytest
from faces.web.driving import text_of
from faces.web.proxy import Proxy
from playwright.sync_api import expect

from vade.campaign.campaign import Campaign
from vade.faces.web import only_once

WORDS = "Begone, in the name of the bells"
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def wifi(table):
    with Proxy(table.port) as proxy:
        yield proxy


@pytest.fixture
def phone(table, wifi, browse, monkeypatch):
    """A seated player's, in a scene of its own."""
    monkeypatch.setattr(only_once, "monotonic", lambda: monotonic() + 3600)  # it is no new table
    link = wifi.link(table.seat(table.game("exorcism"), "exorcist"))
    return browse(link, phone=True, own_clock=True)


def wait_out(phone, selector, text):
    """Hurry the page's clock until it says so."""
    for _ in range(300):
        if phone[selector].is_visible() and text in phone[selector].inner_text():
            return
        phone.page.clock.fast_forward(1000)
        phone.page.wait_for_timeout(30)
    pytest.fail(f"The page never said {text!r}.")


def say(phone):
    """Talk follows no other move, so only the delivery can keep it from being made twice."""
    phone.fill({"text": WORDS}, "#move-say")["#go-say"].click()


def times_said(server):
    with Campaign(server.path) as campaign:
        return sum(entry.verb == "say" for entry in campaign.log(campaign.latest()))


def posts(request, upward):
    return upward and "/move/" in request


def answers(request, upward):
    return not upward and "/move/" in request


@pytest.mark.parametrize(
    ("fault", "when"), [("drop", answers), ("swallow", answers), ("swallow", posts)]
)
def test_a_move_is_made_once_when_it_or_its_answer_is_lost(table, wifi, phone, fault, when):
    unused = wifi.once(fault, when)
    say(phone)
    while unused:
        phone.page.wait_for_timeout(10)
    phone.page.clock.fast_forward(4000)
    phone.settled().shows(WORDS, "#log")
    expect(phone["#delivery"]).to_be_hidden()
    assert list(wifi.deliver_late()) == [204] * (when is posts)
    assert times_said(table) == 1


def test_a_move_made_offline_is_said_not_to_be_sent_and_can_be_made_again(table, wifi, phone):
    wifi.fault = lambda request, upward: "drop"
    say(phone)
    wait_out(phone, "#delivery", "may not have been sent")
    expect(phone["#delivery"]).to_be_in_viewport()
    wifi.mend()
    phone.shows("Your move was not sent", "#told")
    assert times_said(table) == 0
    phone.click("#go-say").shows(WORDS, "#log")  # what was typed is still there
    expect(phone["#delivery"]).to_be_hidden()


def test_a_move_that_was_given_up_is_not_made_when_it_turns_up(table, wifi, phone):
    wifi.fault = lambda *piece: "swallow" if posts(*piece) else None
    say(phone)
    wait_out(phone, "#delivery", "Sending")
    wait_out(phone, "#delivery", "may not have been sent")
    wifi.mend()
    phone.page.clock.fast_forward(4000)  # its last try has been swallowed too
    phone.shows("Your move was not sent", "#told")
    assert set(wifi.deliver_late()) == {205}
    assert times_said(table) == 0


def test_a_move_whose_answers_are_all_lost_is_said_to_have_arrived(table, wifi, phone):
    wifi.fault = lambda *piece: "drop" if answers(*piece) else None
    say(phone)
    wait_out(phone, "#delivery", "may not have been sent")
    phone["#go-say"].click()
    phone.shows("No other move", "#told")
    wifi.mend()
    phone.shows("did arrive", "#told")
    expect(phone["#move-say [name=text]"]).to_have_value("")
    assert times_said(table) == 1


def test_a_stream_that_dies_in_silence_is_noticed_and_the_page_catches_up(table, wifi, phone):
    wifi.fault = lambda request, upward: "swallow" if "/events" in request else None
    table.post(f"scene/{table.position().number}/move/say", text=WORDS)
    wait_out(phone, "#offline", "out of reach")
    expect(phone["#log"]).not_to_contain_text(WORDS)
    wifi.mend()
    phone.page.clock.fast_forward(6000)
    phone.shows(WORDS, "#log")
    expect(phone["#offline"]).to_be_hidden()


def test_behind_a_proxy_that_holds_streams_back_a_page_asks_now_and_then(table, wifi, phone):
    wifi.fault = lambda request, upward: "hold" if "/events" in request and not upward else None
    phone.page.reload()
    phone.page.clock.fast_forward(6000)
    phone.settled()
    for words in ("Begone", "And stay gone"):
        table.post(f"scene/{table.position().number}/move/say", text=words)
        wait_out(phone, "#log", words)
        expect(phone["#offline"]).to_be_hidden()


@pytest.mark.soak
def test_a_quiet_table_is_not_taken_for_a_dead_one(table, phone):
    streams = []
    phone.page.on("request", lambda asked: streams.append(asked.url))
    phone.page.wait_for_timeout(7000)  # longer than a page bears silence
    assert streams == []


def test_a_link_revoked_in_the_background_empties_its_page(table, wifi, phone):
    phone.page.evaluate(HIDE, True)
    table.post("seats", revoke=phone.link.split("/")[-2])
    phone.shows("Sister Agnes")
    phone.page.evaluate(HIDE, False)
    phone.shows("This link opens nothing")
    assert "Agnes" not in phone.page.content()


def test_a_table_that_has_restarted_does_not_guess_what_became_of_a_move(table):
    at = f"scene/{table.game('exorcism')}/move/say"
    answer = table.post(at, text=WORDS, _id="1", _waited=10**8)
    assert "If the log does not show the move" in text_of(answer.text)
    assert times_said(table) == 0
