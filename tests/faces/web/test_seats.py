"""A seat is a character's, and nothing that a player receives tells of what is hidden (T9, T15)."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import helpers
from faces.web.driving import Form, Table, alerts, picture, text_of
from helpers import rename, set_portrait

from vade.app.files.transcripts import FORMATS
from vade.campaign.campaign import Campaign
from vade.inputs import portraits


def follow(server, number, **changes):
    page = server.submit(f"scene/{number}/next", changes)
    assert (page if page.status_code == 303 else server.submit(page)).status_code == 303
    return server.position().number


def test_a_seat_follows_its_character_through_a_rename_and_a_change_of_side(server):
    first = server.game({"system": "purification", "attacker": {"name": "Tavi"}})
    tavi = server.seat(first, "attacker")
    server.submit("character/purification/attacker?_name=Tavi", {"name": "Tavros"})
    assert "You play Tavros" in server.said(tavi)
    server.play(first, "flee")
    second = server.game({"system": "purification", "possessed": {"name": "Orla"}})
    assert "You are watching" in server.said(tavi, f"scene/{second}")
    third = follow(server, second, **{"possessed.name": "Tavros", "attacker.name": "Orla"})
    assert "You play Tavros" in server.said(tavi)
    assert server.post(f"scene/{third}/move/flee", tavi).status_code == 303
    assert "Tavros flees" in server.said(tavi)


def test_a_side_can_be_taken_back_and_undo_passes_over_it(server):
    number = server.game("exorcism")
    server.play(number, "initiate")
    daemon = server.seat(number, "possessor")
    assert "EGO 20" in server.said(server.players)
    assert "the odds (since they see every side)" in server.said(server.gm)
    server.post(f"scene/{number}/undo")
    assert server.position().scene.state.begun is False
    assert "You play" in server.said(daemon)
    server.post(f"scene/{number}/seats", side="possessor", do="take back")
    assert "EGO 20" not in server.said(daemon) and "You are watching" in server.said(daemon)


def test_a_seats_page_left_open_hands_out_nobody_else(server):
    number = server.game("exorcism")
    form = Form(server.get("seats").text, "seat-possessor")
    later = follow(server, number, **{"possessor.name": "Soot"})
    server.play(number, "set possessor.name=Ash")
    answer = server.post(form.action, **form.values)
    assert answer.status_code == 409 and "no longer there" in alerts(answer)[0]
    assert ["possessor" in server.position(n).scene.table.players for n in (number, later)] == [
        False
    ] * 2


def test_two_clicks_on_replacing_the_gms_link_lead_to_one_new_link(server):
    action = Form(server.get("seats").text, "gm-link").action
    with ThreadPoolExecutor() as clicks:
        answers = list(clicks.map(lambda _: server.post(action), range(2)))
    [fresh] = {answer.headers["location"] for answer in [*answers, server.post(action)]}
    assert server.get(link=f"http://127.0.0.1:{server.port}{fresh}").status_code == 200
    assert server.get().status_code == server.post("replace/another").status_code == 404


def test_players_stay_for_the_last_roll_and_are_told_when_the_gm_moves_on(server):
    fight, other = server.game("purification"), server.game("possession")
    attacker = server.seat(fight, "attacker")
    server.play(fight, "exchange 20 1 19")
    assert "is purified" in server.said(attacker) and "moved on" not in server.said(attacker)
    server.play(other, "attempt 1 20")
    page = server.said(attacker)
    assert f"Scene {other}" in page
    assert f"The GM has moved on from scene {fight}, which ended: Purified." in page


def test_an_exchange_waits_for_both_players_and_one_may_flee_instead(server):
    number = server.game("purification")
    attacker, possessed = (server.seat(number, side) for side in ("attacker", "possessed"))
    server.post(f"scene/{number}/move/exchange", possessed, dice="3")
    assert server.position().waiting.wanted.side == "attacker"
    assert server.post(f"scene/{number}/move/exchange", possessed).status_code == 422
    assert server.post(f"scene/{number}/roll", possessed, do="leave").status_code == 422
    server.post(f"scene/{number}/roll", attacker, dice="2")
    assert not server.position().waiting and "3 (typed)" in server.said(attacker)

    server.post(f"scene/{number}/move/exchange", attacker, dice="17")
    assert server.position().waiting.wanted.side == "possessed"
    assert "17 (typed)" not in server.said(possessed)
    assert server.post(f"scene/{number}/move/flee", attacker).status_code == 422
    assert server.post(f"scene/{number}/move/flee", possessed).status_code == 303
    assert server.position().scene.state.outcome == "fled"


def test_a_player_is_asked_for_their_own_dice_and_told_of_a_spare_one(table):
    number = table.game("purification")
    attacker = table.seat(number, "attacker")
    assert "The attacker's die, the possessed's" in table.said(table.gm)
    assert "The attacker's die, the possessed's" not in table.said(attacker)
    assert "Your own dice alone. Your die to attack" in table.said(attacker)
    table.post(f"scene/{number}/switch/real_dice", on="possessed")
    table.post(f"scene/{number}/move/exchange", attacker, dice="1 9")
    table.post(f"scene/{number}/roll", dice="20 1")
    assert re.search(r"typed .9. was not needed", table.said(attacker))


def test_only_the_host_whose_die_is_wanted_is_marked_to_roll(server):
    party = {"target": {"name": "Kit"}, "others": [{"name": "Nell"}]}
    number = server.game({"system": "possession"} | party)
    for side in ("target", "others/Nell"):
        server.seat(number, side)
    server.post(f"scene/{number}/move/attempt", target="Nell")
    assert text_of(server.get().text).count("To roll") == 1


def test_the_foe_plays_itself_and_waits_for_its_targets_player(server):
    number = server.game(
        {"system": "possession", "attempts": 3, "target": {"name": "Kit", "save": 30}}
    )
    kit = server.seat(number, "target")
    server.post(f"scene/{number}/switch/foe_plays", to="tactic")
    for made in range(3):
        assert server.position().scene.state.attempts == made and "Tap to roll" in server.said(kit)
        server.post(f"scene/{number}/roll", kit, do="leave")
    assert server.position().scene.state.outcome == "resisted"


def test_talk_makes_no_move_stale(server):
    number = server.game("exorcism")
    agnes = server.seat(number, "exorcist")
    pending = Form(server.get(link=agnes).text, "move-initiate")
    server.post(f"scene/{number}/move/say", text="<b>The candles gutter.</b>")
    server.post(f"scene/{number}/move/roll", agnes, what="d20+3", why="Horror Factor", dice="9")
    server.post(f"scene/{number}/move/roll", what="d100", why="the bell", secret="true")
    assert server.post(pending.action, agnes, **pending.values).status_code == 303
    assert server.post(f"scene/{number}/move/say", server.players, text="Boo").status_code == 422
    page = server.get(link=server.players).text
    assert "&lt;b&gt;The candles gutter." in page and "the bell" not in page
    assert "Sister Agnes rolls d20+3 for Horror Factor: 9 + 3 = 12 (typed)." in page


def test_the_gm_sees_what_a_player_does(server):
    number = server.game("exorcism")
    agnes = server.seat(number, "exorcist")
    view = "as?who=@sister_agnes"

    def board(page):
        return re.search(r'<div id="scene-.*</div></fieldset>', page.text, re.DOTALL)[0]

    assert board(server.get(view)) == board(server.get(link=agnes))
    assert server.get(view, agnes).status_code == 403
    with server.events(server.gm, "as/", "?who=@sister_agnes") as events:
        assert "You play Sister Agnes" in next(events)


def all_that_players_get(server, links):
    """Every page, stream, picture, transcript and refusal, without the random marks of entries."""
    got = []
    for link in links:
        paths = [
            "",
            "scenes",
            "prepared",
            "plan",
            "campaign",
            *(f"transcript?format={each}" for each in FORMATS),
        ]
        for number in range(1, 4):
            paths += [f"scene/{number}", f"transcript?scene={number}&format=json"]
            paths += [f"scene/{number}/portrait?of={place}" for place in (1, 2)]
            paths += [f"scene/{number}/handouts?of={place}" for place in (1, 2)]
        answers = [server.get(path, link) for path in paths]
        for number in range(1, 4):
            for guess in ("Azazel Jr", "Nobody"):
                at = f"scene/{number}/move"
                answers.append(server.post(f"{at}/fight", link, dice=guess))
                answers.append(server.post(f"{at}/feed", link, victims=guess))
                answers.append(server.post(f"{at}/feed", link, victims=guess, do="preview"))
            answers.append(server.post(f"scene/{number}/roll", link, dice="3", follows="1"))
        got += [(answer.status_code, answer.text) for answer in answers]
        with server.events(link) as events:
            got.append((200, next(each for each in events if "aria-busy" not in each)))  # in full
    marks = r'(?<=roll-)\d+|(?<=entry-)\d+|(?<=name="follows" value=")\d+'
    return [(status, re.sub(marks, "", text)) for status, text in got]


def test_nothing_that_players_get_changes_with_a_hidden_scene_or_a_true_name(tmp_path):
    with Table(tmp_path / "base.vade") as base:
        base.game(
            {
                "system": "exorcism",
                "calendar": {"now": "2027-01-04"},
                "exorcist": {"name": "Agnes", "ego": 18},
                "possessor": {"name": "X", "ego": 15, "alias": "The Lodger"},
            }
        )
        herd = [{"name": "Y", "solar_ka": 9, "alias": "A porter"}]
        base.game(
            {"system": "assuaging", "selenim": {"name": "Ysolde", "core": 15}, "victims": herd}
        )
        links = [base.seat(1, "exorcist"), base.seat(2, "selenim")]
    seen = []
    for name, colour, in_hiding in (
        ("Azazel", "red", ["initiate", "abandon"]),
        (
            "Belial",
            "blue",
            [
                "note Ha",
                "set state.possessor_tally=9 state.open=true",
                "say Mine",
                "pass",
                "pass",
            ],
        ),
    ):
        shutil.copy(base.path, path := tmp_path / f"{name}.vade")
        with Table(path) as server:
            with Campaign(path) as campaign:
                rename(campaign, "X", name)
                rename(campaign, "Y", f"{name} Jr")
                set_portrait(campaign, name, portraits.read(picture(colour)))
                for title in range(len(in_hiding)):
                    campaign.prepare(f"{name} {title}", helpers.draft("possession"))
            foe = {"name": f"Spawn of {name}", "ego": len(in_hiding)}
            hidden = server.game(
                {
                    "system": "exorcism",
                    "exorcist": {"ego": 9},
                    "possessor": foe,
                    "table": {"hidden": True},
                }
            )
            server.play(hidden, "set exorcist.name=Agnes", *in_hiding)
            server.play(
                1,
                "skip",
                "press 9 9",
                f"say I am {name.upper()}!",
                f"note {name} lies",
                "reveal possessor,notes",
            )
            server.play(2, f"feed {name} Jr 4 50", "reveal victims")
            here = [link.replace(f":{base.port}/", f":{server.port}/") for link in links]
            seen.append(all_that_players_get(server, here))
            server.play(1, "reveal names")
            server.play(hidden, "reveal scene")
            assert f"Spawn of {name}" in server.said(server.players)
            assert f"{name}'s tally" in server.said(
                server.players, "scene/1"
            ) or f"{name} acts" in server.said(server.players, "scene/1")
            assert (
                server.get("scene/1/portrait?of=2", server.players).headers["content-type"]
                == "image/webp"
            )
    for first, second in zip(*seen, strict=True):
        assert first == second
    assert any("The GM: I am The Lodger!" in text for _, text in seen[0])
