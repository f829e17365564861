"""A page is sent only what has changed, and never fetches a static file twice."""

import json
import re

from faces.web.driving import patched
from hypothesis import given
from hypothesis import strategies as st

from vade.faces.web.patches import patch

LINES = st.lists(st.sampled_from(["", "<li>", "</li>", "a", "b", "c"]), max_size=30)


@given(LINES, LINES)
def test_a_patch_gives_the_new_lines_and_spells_out_none_twice(old, new):
    pieces = patch(old, new)
    assert patched({"old": old}, {"id": "new", "of": ["old"], "pieces": pieces}) == new
    assert sorted(each for each in pieces if isinstance(each, str)) == sorted({*new} - {*old})


def asked(server, had="", link=None):
    headers = {"X-Once": "1", "Last-Event-ID": had}
    answer = server.http.post((link or server.players) + "events", headers=headers)
    assert "content-encoding" not in answer.headers
    return json.loads(answer.text.partition("data: ")[2]), len(answer.content)


def test_a_page_that_asks_is_sent_what_it_lacks_and_no_old_post_again(server):
    number = server.game("exorcism")
    server.post(f"scene/{number}/move/say", text="The candles gutter. " * 900)
    with server.events(server.players) as events:
        whole = next(events)
        first, size = asked(server, "unknown")
        assert size > 18_000 and "\n".join(lines := patched(kept := {}, first)) == whole
        assert asked(server, first["id"])[0]["pieces"] == [[0, len(lines)]]
        server.post(f"scene/{number}/move/skip")
        whole = next(events)
        second, size = asked(server, first["id"])
    assert size < 10_000 and "\n".join(patched(kept, second)) == whole


def test_only_static_files_that_name_their_version_are_kept(server):
    names = re.findall(r'"(/static/.*?)"', server.get().text)
    root = server.gm.partition("/t/")[0].partition("/gm/")[0]
    assert len(names) > 3
    for name in names:
        assert "immutable" in server.http.get(root + name).headers["cache-control"]
    assert server.http.get(root + "/static/icon.svg").headers["cache-control"] == "no-store"
    assert server.http.get(root + "/static/0123456789/icon.svg").status_code == 404
