"""What a scene's form shows is what is played, whoever is named in it and however it was opened."""

from random import Random

import pytest
from faces.web.driving import Form, alerts, text_of

from vade.app.forms.values import text as as_text
from vade.campaign.campaign import Campaign
from vade.core.schema.changes import as_changes

# For each game: the place to recast, two known characters, and what a GM might type for anyone.
GAMES = {
    "exorcism": (
        "exorcist",
        {
            "Anselm": {"ego": 14, "spd": 3, "rapid": True, "drains": [{"points": 4}]},
            "Berthe": {"ego": 21, "spd": 4, "bonus": 1, "alias": "The Nun"},
        },
        {"ego": ["18", "9"], "spd": ["2", "3"], "bonus": ["0", "3"], "rapid": ["true", "false"]},
    ),
    "possession": (
        "target",
        {
            "Mira": {"save": 5, "circumstances": ["strong_willed"], "max_hp": 20},
            "Kit": {"save": -3, "circumstances": ["child", "frightened"], "threw_off": True},
        },
        {
            "save": ["0", "2"],
            "hours_awake": ["0", "30"],
            "modifiers": ["", "the bells:1"],
            "circumstances": [[], ["circle", "not_alone"], ["child"], ["strong_willed", "warned"]],
        },
    ),
    "purification": (
        "attacker",
        {"Tavi": {"modifier": 4, "injuries": ["Limp"]}, "Orla": {"modifier": -1, "pact": True}},
        {"modifier": ["0", "6"], "pact": ["true", "false"], "intent": ["", "kill"]},
    ),
    "assuaging": (
        "victims.1",
        {
            "Ann": {"solar_ka": 9, "max_solar_ka": 12, "emotion": "joy"},
            "Bo": {"solar_ka": 14, "stranger": True},
        },
        {"distance": ["0", "7"], "stranger": ["true", "false"], "emotion": ["", "fear"]},
    ),
}


@pytest.fixture(scope="module")
def known(table):
    with Campaign(table.path) as campaign:
        campaign.set_date({"now": "2027-01-04 22:00"})
        for game, (place, cast, _) in GAMES.items():
            for name, figures in cast.items():
                campaign.edit(game, place.partition(".")[0], name, as_changes(figures))
    return table


def shown_in(form, place):
    """Each control of a place, as its text. A tick box follows a hidden "false"."""
    ours = {
        name.removeprefix(f"{place}."): sent
        for name, sent in form.items()
        if name.startswith(f"{place}.") and "._" not in name
    }
    return {key: sent if key == "circumstances" else sent[-1] for key, sent in ours.items()}


@pytest.mark.parametrize("way", ["new", "next", "change"])
@pytest.mark.parametrize("game", GAMES)
def test_what_the_form_shows_is_what_is_played(known, game, way):
    (place, cast, typings), random = GAMES[game], Random(f"{game} {way}")
    for round_ in range(4):
        number = known.game(game)
        page = known.get(f"new/{game}?example=yes" if way == "new" else f"scene/{number}/{way}")
        names = [*cast, f"Newcomer {game} {way} {round_}", None]
        for name in [names[round_], *random.sample(names, random.randint(0, 2))]:
            typed = {
                f"{place}.{key}": random.choice(typings[key])
                for key in random.sample(list(typings), 2)
            }
            named = {f"{place}.name": name} if name else {}
            # With a script a name is sent as soon as it is typed, and without one with the rest.
            page = known.submit(
                page, random.choice([typed, {}]) | named | {"do": random.choice(["fill", "load"])}
            )
        typed = {
            f"{place}.{key}": random.choice(values)
            for key, values in typings.items()
            if random.random() < 0.6
        }
        sent = Form(page.text, "editor").values | {
            key: value if isinstance(value, list) else [value] for key, value in typed.items()
        }
        answer = known.submit(page, typed)
        assert answer.status_code == 303, alerts(answer)

        scene = known.position().scene
        who = scene.characters(place.partition(".")[0])[0]
        for key, text in shown_in(sent, place).items():
            if "." not in key and (text or key in typings):
                played = as_text(getattr(who, key), scene.calendar.place.zone)
                expected = sorted(text) if key == "circumstances" else text.strip()
                assert (sorted(played.split()) if key == "circumstances" else played) == expected, (
                    key
                )
        if game == "possession" and "circumstances" not in shown_in(sent, place):
            assert who.circumstances == ()
        present = {who.side for who in scene.cast()}
        assert present & set(scene.table.players) == present & set(sent["table.players"])


def test_a_known_name_is_seen_with_its_figures_before_it_is_played(known):
    with Campaign(known.path) as campaign:
        campaign.edit("exorcism", "exorcist", "Cuthbert", as_changes({"ego": 12, "spd": 3}))
    latest = known.game("exorcism")
    page = known.submit("new/exorcism", {"exorcist.name": "cuthbert", "possessor.ego": "15"})
    assert page.status_code == 200 and known.position().number == latest
    assert Form(page.text, "editor").values["exorcist.spd"] == ["3"]
    known.submit(page, {"exorcist.spd": "2"})
    exorcist = known.position().scene.exorcist
    assert (exorcist.name, exorcist.ego, exorcist.spd) == ("Cuthbert", 12, 2)


@pytest.mark.parametrize("way", ["next", "change"])
def test_someone_new_takes_a_sheet_and_nothing_else(known, way):
    number = known.game("exorcism")
    changes = "exorcist.bonus=2 exorcist.alias=Grey exorcist.drains=[{points=7}]"
    known.post(f"scene/{number}/move/set", changes=changes)
    page = known.submit(f"scene/{number}/{way}", {"exorcist.name": f"Second {way}"})
    assert "is someone new" in page.text
    known.submit(page)
    exorcist = known.position().scene.exorcist
    assert (exorcist.name, exorcist.ego) == (f"Second {way}", 18)
    assert (exorcist.bonus, exorcist.drains, exorcist.alias) == (0, (), None)


def test_a_side_that_was_handed_out_is_not_for_the_next_daemon(known):
    number = known.game("exorcism")
    known.seat(number, "possessor")
    known.post(f"scene/{number}/move/reveal", what="notes")
    known.submit(
        known.submit(f"scene/{number}/next", {"_bestiary.possessor": "", "possessor.name": "Soot"})
    )
    table = known.position().scene.table
    assert (known.position().scene.possessor.name, table.reveal) == ("Soot", ())
    assert "possessor" not in table.players


def test_the_dead_are_refused_beside_their_name(known):
    with Campaign(known.path) as campaign:
        campaign.edit("purification", "attacker", "Late", as_changes({"dead": True}))
    page = known.submit("new/purification", {"attacker.name": "Late"})
    assert page.status_code == 422 and 'id="f-attacker.name-error"' in page.text
    assert known.submit(page).status_code == 422
    assert "Late" not in known.get("new/purification").text


def test_a_name_fills_the_form_at_once_and_back_brings_all_of_it_back(known, browse):
    gm = browse(known.gm, "new/possession").click("#f-others > summary")
    gm.press("Add to the others")
    gm.fill({"target.name": "Kit"}).shows("record of Kit", "#f-target")
    gm.shows("What has befallen them", "#f-target").fill({"target.save": 1, "others.1.name": "Ida"})
    gm['[name="_bestiary.entity"]'].select_option(index=2)
    gm.shows("from the bestiary", "#f-entity").shows("Possessed", "#headline")
    foe = gm['[name="entity.name"]'].input_value()
    gm.press("Start the scene")
    scene = known.position().scene
    assert (scene.target.save, scene.others[0].name, scene.entity.name) == (1, "Ida", foe)

    gm.page.go_back()
    gm['[name="others.1.name"][value="Ida"]'].wait_for(state="attached")
    assert gm['[name="target.name"]'].input_value() == "Kit"
    assert gm['[name="entity.name"]'].input_value() == foe


def test_a_new_row_stays_while_a_name_is_typed_elsewhere(known):
    page = known.submit("new/exorcism", {"do": "add allies"})
    page = known.submit(page, {"exorcist.name": "Anselm", "do": "fill"})
    assert Form(page.text, "editor").values["allies._rows"] == ["1"]


def test_a_missing_figure_is_asked_for_by_its_label(known):
    assert "Exorcist, EGO:" in text_of(known.get("new/exorcism").text)
