"""What a player is sent, and what a player may do (T9)."""

import re

import pytest
from faces.web.driving import Table

from vade.app.files.transcripts import FORMATS

# For each game: the player's side, a scene with one secret in it, and moves whose results are
# the same whichever value the secret has.
GAMES = {
    "exorcism": (
        "exorcist",
        lambda n: {"exorcist": {"ego": 18}, "possessor": {"ego": 20, "dcv": n, "tenacity": n}},
        [("skip", {}), ("press", {"dice": "18 3"})],
    ),
    "possession": (
        "target",
        lambda n: {"attempts": n, "entity": {"bonus": -n}},
        [("attempt", {"dice": "1 20"})],
    ),
    "purification": (
        "attacker",
        lambda n: {"possessed": {"modifier": n}},
        [("exchange", {"dice": "20 1 17"})],
    ),
    "assuaging": (
        "selenim",
        lambda n: {
            "selenim": {"core": 15},
            "victims": [{"name": "Ann", "solar_ka": 9 + n, "intensity": 2}],
        },
        [("feed", {"dice": "40"})],
    ),
}
CLOCK = {"calendar": {"now": "2027-01-04 22:00"}}


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    with Table(folder / "a.vade") as one, Table(folder / "b.vade") as other:
        yield {2: one, 3: other}


def all_that_is_sent(server, game, secret):
    side, scene, moves = GAMES[game]
    number = server.game({"system": game, **CLOCK, **scene(secret)})
    link, at = server.seat(number, side), f"scene/{number}"
    for verb, form in [*moves, ("note", {"text": f"Only the GM knows {secret}"})]:
        assert server.post(f"{at}/move/{verb}", **form).status_code == 303
    answers = [server.get(path, link) for path in ("", at, "scenes", "scene/999")]
    answers += [server.get(f"transcript?secrets=yes&format={form}", link) for form in FORMATS]
    answers += [
        server.post(f"{at}/move/{moves[-1][0]}", link, dice="0", do=action)
        for action in ("", "preview")
    ]
    with server.events(link, f"{at}/") as events:
        sent = [answer.text for answer in answers] + [next(events)]
    random = r"/t/[\w-]+/|\d{13,}"
    return [re.sub(random, "", text) for text in sent], server.get(at).text


@pytest.mark.parametrize("game", GAMES)
def test_nothing_sent_to_a_player_changes_with_a_secret(twins, game):
    (one, one_gm), (other, other_gm) = (all_that_is_sent(s, game, n) for n, s in twins.items())
    assert one == other
    assert "Only the GM knows 2" in one_gm and "Only the GM knows 3" in other_gm


def test_the_gm_can_open_the_odds(table):
    number = table.game("exorcism")
    assert "Odds from here" not in table.get(link=table.players).text
    table.post(f"scene/{number}/move/reveal", what="odds")
    assert "Odds from here" in table.get(link=table.players).text


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("move/abandon", {}),
        ("move/fight", {}),
        ("move/press", {"bonus": "5"}),
        ("move/set", {"changes": "possessor.ego=1"}),
        ("move/reveal", {"what": "all"}),
        ("move/advance", {"by": "1d"}),
        ("move/note", {"text": "Hello"}),
    ],
)
def test_a_player_cannot_make_the_gms_moves(table, path, form):
    number = table.game("exorcism")
    link = table.seat(number, "exorcist")
    table.post(f"scene/{number}/move/skip")
    head = table.position().head
    assert table.post(f"scene/{number}/{path}", link, **form).status_code == 422
    assert table.position().head == head


def test_a_player_cannot_give_the_gms_die(table):
    number = table.game("possession")
    link = table.seat(number, "target")
    table.post(f"scene/{number}/move/attempt", do="ask")
    assert "That is not your roll" in table.post(f"scene/{number}/roll", link, dice="1").text
    assert "Waiting for the GM" in table.get(link=link).text


def test_a_seat_follows_its_character_and_no_other(table):
    first = table.game("exorcism")
    link = table.seat(first, "exorcist")
    strangers = table.game("exorcism")
    assert table.post(f"scene/{strangers}/move/initiate", link).status_code == 422
    assert table.post(f"scene/{first}/move/initiate", table.players).status_code == 422
    assert f"Scene {first} ·" in table.get(link=link).text

    following = table.submit(f"scene/{first}/next").headers["location"].rpartition("/")[2]
    assert table.post(f"scene/{following}/move/initiate", link).status_code == 303


def test_the_spectators_link_and_the_gms_can_be_replaced(server):
    server.post("seats", revoke=server.players.split("/")[-2])
    assert server.get(link=server.players).status_code == 404
    moved = server.post("replace/once").next_request
    assert (server.get().status_code, server.http.send(moved).status_code) == (404, 200)
