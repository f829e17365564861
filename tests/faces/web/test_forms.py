"""The forms, sent as a browser without a script would send them."""

import json

import helpers
import pytest
from bs4 import BeautifulSoup
from faces.web.driving import Form, text_of

from vade import systems
from vade.campaign.campaign import Campaign
from vade.core.schema.fields import specs
from vade.inputs import scene_files, typed_lines

# Lines that lead each example through positions where, between them, every move is open.
TOURS = {
    "exorcism": [
        "set possessor.ocv=5",
        "skip",
        "press 10 10",
        "fight 10 10",
        "disrupt",
        "join Tom ego=9",
        "set exorcist.stun_lost=3 allies.Tom.stun_lost=2",
        "set state.possessor_tally=9 state.to_act=possessor state.allies.Tom.open=yes",
        "fight 3 18",
    ],
    "possession": ["set entity.hosts=Bo others+='{name=\"Nell\"}'", "attempt 20 1"],
    "purification": ["exchange 20 1 17", "exchange 1 20 20"],
    "assuaging": [
        "set selenim.spells=create_living_dead,share_pool selenim.in_khaiba=true",
        "feed Porter 50",
        "hibernate",
    ],
    "seance": ["call 3 2"],
}


@pytest.mark.parametrize("game", systems.names())
def test_every_move_has_a_form_with_all_its_arguments(table, game):
    system, offered = systems.find(game), {}
    with Campaign(table.path) as campaign:
        number = campaign.start(scene_files.example(game), fresh_names=True).scene
        for line in [*TOURS[game], "note The end"]:
            page = table.get(f"scene/{number}").text
            for verb in typed_lines.moves_of(system):
                if f'id="move-{verb}"' in page:
                    offered[verb] = Form(page, f"move-{verb}").names
            move, args, dice = typed_lines.parse(system, line)
            campaign.play(number, typed_lines.make_move(move, args), dice)
    for verb, move in typed_lines.moves_of(system).items():
        # On a page, a figure is changed where it is shown. use_herd takes a second scene.
        if verb not in ("set", "use_herd"):
            assert offered[verb] >= specs(move).keys(), verb


def test_a_scene_offers_to_use_its_own_herd(table):
    her = {"system": "assuaging", "selenim": {"name": "Ysolde of two herds", "core": 9}}
    with Campaign(table.path) as campaign:
        helpers.Game(her | {"selenim": her["selenim"] | {"routine": {}}}, campaign)
        number = helpers.Game(her, campaign).number
    assert "move/use_herd" in table.get(f"scene/{number}").text


def test_a_form_sent_back_untouched_changes_nothing(server):
    for game in systems.names():
        assert server.submit(f"new/{game}?example=yes").status_code == 303
        started, example = server.position(), scene_files.example(game).scene()
        assert started.scene == example.but(calendar=started.scene.calendar)
        assert server.submit(f"scene/{started.number}/change").status_code == 303
        assert server.position().head == started.head


def test_a_follow_on_scene_takes_another_character_with_their_own_drains(table):
    added = table.submit("character/exorcism/exorcist", {"name": "Fra Luca", "do": "add drains"})
    table.submit(added, {"ego": "15", "drains.1.points": "4"})
    number = table.game("exorcism")
    possessor = table.position().scene.possessor
    table.submit(table.submit(f"scene/{number}/next", {"_pick.exorcist": "Fra Luca"}))
    scene = table.position().scene
    assert (scene.exorcist.name, scene.exorcist.overall_levels) == ("Fra Luca", 0)
    assert [drain.points for drain in scene.exorcist.drains] == [4]
    assert scene.possessor == possessor


def test_a_field_that_is_emptied_goes_back_to_its_default(table):
    number = table.game("purification")
    emptied = {"attacker.modifier": "", "attacker.injury_table": ""}
    assert table.submit(f"scene/{number}/change", emptied).status_code == 303
    attacker = table.position().scene.attacker
    assert (attacker.modifier, attacker.injury_table) == (0, None)


def test_a_bad_form_keeps_its_values_with_the_fault_beside_the_field(table):
    answer = table.submit("new/exorcism?example=yes", {"possessor.dex": "quick"})
    assert answer.status_code == 422
    assert Form(answer.text, "editor").values["possessor.dex"] == ["quick"]
    assert 'aria-invalid="true" aria-describedby="f-possessor.dex-error"' in answer.text
    assert '<details class="more" open>' in answer.text


@pytest.mark.parametrize(
    ("game", "typed", "marked"),
    [
        (
            "exorcism",
            {"exorcist.faith_skill": "12", "possessor.spd": "13", "possessor.damage": "4"},
            "exorcist.ego exorcist.faith_skill possessor.ego possessor.spd possessor.ocv",
        ),
        (
            "possession",
            {
                "entity.adjacent": "false",
                "target.save": "x",
                "target.hp": "3",
                "target.circumstances": ["alone", "not_alone"],
            },
            "entity.adjacent target.save target.max_hp target.circumstances",
        ),
        (
            "purification",
            {"attacker.name": "Twin", "possessed.name": "twin", "attacker.intent": "purify"},
            "possessed.name attacker.intent",
        ),
        (
            "assuaging",
            {"selenim.pool": "90", "victims.1.solar_ka": "5", "victims.1.black_moon": "6"},
            "selenim.core victims.1.name victims.1.black_moon",
        ),
        (
            "exorcism",
            {
                "exorcist.drains._rows": "1",
                "exorcist.drains.1.points": "3",
                "exorcist.drains.1.date": "2150-01-01",
            },
            "exorcist.ego exorcist.drains possessor.ego",
        ),
    ],
)
def test_every_fault_is_marked_at_once_in_an_open_fold(table, game, typed, marked):
    page = BeautifulSoup(table.submit(f"new/{game}", typed).text, "html.parser")
    ids = {each["aria-describedby"] for each in page.select("[aria-invalid]")}
    assert ids == {f"f-{path}-error" for path in marked.split()}
    assert len(page.select("[role=alert]")) == len(ids) + 1
    assert not page.select("details:not([open]) [aria-invalid]")


def test_a_fold_says_what_is_switched_off_in_it(table):
    page = table.submit("new/exorcism", {"possessor.can_jump": "false", "do": "load"})
    assert "More Can jump: no" in text_of(page.text)


def test_a_bad_upload_is_named_beside_its_field(table):
    sheet = helpers.sample("hdc", "6e_vehicle_no_ego.hdc")
    upload = {"_file.exorcist.sheet": (sheet.name, sheet.read_bytes())}
    answer = table.http.post(table.gm + "new/exorcism", files=upload, data={"possessor.ego": 7})
    assert answer.status_code == 422 and 'id="file-exorcist.sheet-error"' in answer.text
    assert Form(answer.text, "editor").values["possessor.ego"] == ["7"]


def test_a_change_does_not_undo_what_was_played_while_it_was_open(table):
    number = table.game("possession")
    form = Form(table.get(f"scene/{number}/change").text, "editor").values
    table.post(f"scene/{number}/move/attempt", dice="1 20")
    table.post(f"scene/{number}/change", **form | {"target.save": "7", "do": "save"})
    scene = table.position().scene
    assert (scene.target.save, scene.state.attempts) == (7, 1)


def test_a_form_sent_twice_counts_once(table):
    first, second = (table.post("example/possession", once="tap") for _ in range(2))
    assert first.headers["location"] == second.headers["location"]
    position = table.position()
    path = f"scene/{position.number}/move/attempt"
    taps = [table.post(path, follows=position.head, dice="1 20").status_code for _ in range(2)]
    assert taps == [303, 409]


def test_a_character_is_added_edited_and_picked(table):
    sheet = "character/exorcism/exorcist"
    table.submit(sheet, {"name": "Brother Odo", "ego": "14", "believer": "true"})
    table.submit(f"{sheet}?_name=Brother+Odo", {"spd": "5"})
    picked = table.submit("new/exorcism", {"_pick.exorcist": "Brother Odo", "possessor.ego": "9"})
    table.submit(picked, {"exorcist.believer": "false"})
    odo = table.position().scene.exorcist
    assert (odo.name, odo.ego, odo.spd, odo.believer) == ("Brother Odo", 14, 5, False)


def test_rows_are_added_and_removed(server):
    added = server.submit("new/assuaging?example=yes", {"do": "add victims"})
    named = {"victims.5.name": "Nurse", "victims.5.solar_ka": "8", "do": "remove victims.2"}
    server.submit(server.submit(added, named))
    herd = [victim.name for victim in server.position().scene.victims]
    assert herd == ["Porter", "Cabbie", "Lodger", "Nurse"]


def test_a_crowd_too_large_to_show_is_kept_whole(table):
    crowd = [{"name": f"Fan {n}", "solar_ka": 9} for n in range(200)]
    scene = json.dumps({"system": "assuaging", "selenim": {"core": 15}, "victims": crowd})
    opened = table.http.post(table.gm + "new", files={"scene": ("crowd.json", scene)})
    table.submit(opened)
    position = table.position()
    assert len(position.scene.victims) == 200
    assert table.post(f"scene/{position.number}/move/feed", victims="Fan 199").status_code == 303


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("of=exorcism&tool=odds", "With best play"),
        ("of=possession&tool=sweep&x=target.save&xs=0..2&y=entity.bonus&ys=0,5", "As a table"),
        ("of=possession&tool=sweep&x=target.save&xs=0..2&csv=yes", "target.save,possessed"),
        ("of=possession&tool=sweep&x=target.save&xs=0..9999", "room for 2,500 points"),
        ("of=possession&tool=tune&x=target.save&chance=50", ": Save = "),
        ("of=possession&tool=matters", "Without circle"),
        ("of=purification&tool=length", "By the end of each exchange"),
        ("of=exorcism&tool=best", "'s best move"),
        ("of=assuaging&tool=forecast&weeks=1&herd=0&risk=", "Risks so far"),
        ("of=assuaging&tool=forecast&weeks=1&risk=khaiba&chance=50", "The smallest herd"),
    ],
)
def test_the_planning_tools(table, query, said):
    assert said in text_of(table.get(f"plan?{query}").text)


def test_the_clock_the_place_and_the_copies(server, tmp_path):
    server.post("example/assuaging")
    server.post("campaign", by="2 days")
    assert (
        'id="place-timezone-error"'
        in server.post("campaign", do="place", latitude=0, longitude=0, timezone="Lundon").text
    )
    server.post("campaign", do="place", latitude=51.5, longitude=0, timezone="London")
    assert "Wed 6 Jan 2027 21:00" in server.get("campaign").text
    server.post("campaign", do="undo")
    assert "Wed 6 Jan 2027 22:00" in server.get("campaign").text

    (copy := tmp_path / "copy.vade").write_bytes(server.get("backup").content)
    with Campaign(copy) as backup:
        assert backup.position(1).scene == server.position().scene
    assert server.get("export").json()["kind"] == "vade campaign"


def test_a_scene_with_no_moves_can_be_discarded(table):
    number = table.game("possession")
    table.post(f"scene/{number}/discard")
    assert table.get(f"scene/{number}").status_code == 404
