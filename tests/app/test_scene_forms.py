"""A form gives only what was typed over what it showed, however long it was left open (T6)."""

from itertools import permutations

import pytest
from app.open_forms import Page
from helpers import Game, draft, edit, member, rename, vade_json

from vade.app import prep, seats
from vade.app.forms import new_scene
from vade.app.forms.changed_scene import ChangedScene
from vade.app.forms.new_scene import NewScene
from vade.app.playing import play, sequels
from vade.app.session import Session
from vade.core.attachments import Imported
from vade.core.errors import IllegalMove, Missing
from vade.core.moves import Set
from vade.core.schema.changes import as_changes
from vade.inputs import scene_files

AGNES = "Sister Agnes"
HERD = "Name,Solar-Ka,Emotion,Distance\nAnn,9,fear,2\nBo,12,grief,3\n"


@pytest.fixture
def session(campaign):
    campaign.set_date({"now": "2027-01-04 22:00"})
    return Session(campaign, shared=True)


def blank(session, game):
    return Page(lambda: new_scene.blank(session, game))


def started(session, form):
    return session.position(form.start().number).scene


# Forms that were left open


@pytest.mark.parametrize("way", ["picked", "follow-on", "prepared", "file", "change"])
def test_a_form_left_open_writes_only_what_was_typed(session, campaign, way):
    number = Game("exorcism", campaign).number
    campaign.prepare("Crypt", draft("exorcism"))
    page = Page(
        {
            "picked": lambda: new_scene.blank(session, "exorcism"),
            "follow-on": lambda: new_scene.following(session, number),
            "prepared": lambda: new_scene.prepared(session, "Crypt"),
            "file": lambda: NewScene(session, draft("exorcism"), "file"),
            "change": lambda: ChangedScene(session, number),
        }[way]
    )
    page.send({"exorcist.name": AGNES, "possessor.name": "The Hollow Man"})
    assert page.send().values["exorcist"]["ego"] == 18
    edit(campaign, AGNES, "ego=23 alias=Grey")

    form = page.send({"exorcist.spd": "5"})
    assert form.has_news == (way != "change")
    assert form.values["exorcist"]["ego"] == 23
    edit(campaign, AGNES, "dex=17")  # even between the request and its write
    form.save() if way == "change" else form.start()
    agnes = member(campaign, AGNES)
    assert (agnes.ego, agnes.alias, agnes.dex, agnes.spd) == (23, "Grey", 17, 5)


def test_someone_typed_in_as_new_who_has_since_gained_a_record_comes_by_it(session, campaign):
    page = blank(session, "exorcism")
    page.send({"exorcist.name": AGNES, "exorcist.ego": "18", "possessor.ego": "9"})
    page.send({"exorcist.bonus": "2"})
    Game("exorcism exorcist.ego=23", campaign)
    form = page.send()
    (agnes,) = form.differing("exorcist")
    assert form.has_news and [(x.kept, x.given) for x in agnes.differences] == [("23", "18")]
    exorcist = started(session, page.send()).exorcist
    assert (exorcist.ego, exorcist.bonus) == (23, 2)


def test_a_form_follows_a_rename(session, campaign):
    Game("exorcism", campaign)
    page = blank(session, "exorcism")
    page.send({"exorcist.name": AGNES, "possessor.ego": "9"})
    rename(campaign, AGNES, "Maud")
    assert started(session, page.send()).exorcist.name == "Maud"
    assert not campaign.people().named(AGNES)


def test_a_change_allows_for_those_who_came_and_went_meanwhile(session, campaign):
    game = Game("exorcism", campaign).play("join Tom ego=9", "join Odo ego=11")
    page = Page(lambda: ChangedScene(session, game.number))
    game.play("""set 'allies=[{name="Odo"}]' possessor.name=Soot""", "join Pia ego=12")
    assert page.send({"allies.2.ego": "14"}).has_news
    page.send().save()
    assert [(who.name, who.ego) for who in game.scene.allies] == [("Odo", 14), ("Pia", 12)]
    assert (game.scene.possessor.name, member(campaign, "Tom").ego) == ("Soot", 9)


def test_a_prepared_scene_that_was_deleted_meanwhile_is_kept_again(session, campaign):
    campaign.prepare("Crypt", draft("exorcism exorcist.bonus=1"))
    page = Page(lambda: new_scene.prepared(session, "Crypt", "exorcism"))
    prep.delete(Session(campaign), "Crypt")
    page.send({"possessor.ego": "7"}).keep("Crypt")
    scene = campaign.preview(prep.find(session, "Crypt").draft).scene()
    assert (scene.exorcist.name, scene.exorcist.bonus, scene.possessor.ego) == (AGNES, 1, 7)


def test_a_prepared_scene_whose_character_has_died_can_be_recast(session, campaign):
    campaign.prepare("Crypt", draft("purification"))
    Game("purification", campaign).play("exchange 1 20 20")
    page = Page(lambda: new_scene.prepared(session, "Crypt"))
    assert [fault.field for fault in page.form.dead()] == ["attacker.name"]
    page.send({"attacker.name": "Tavi"})
    assert started(session, page.send()).attacker.name == "Tavi"


def test_a_prepared_scene_takes_the_seats_of_the_night(session, campaign):
    Game("exorcism", campaign)
    Page(lambda: NewScene(session, draft("exorcism"))).send().keep("Crypt")
    seats.take_back(Session(campaign), campaign.people().required(AGNES).id)
    number = play.start(session, prep.find(session, "Crypt").draft).number
    assert "exorcist" not in session.position(number).scene.table.players


def test_a_foe_that_plays_itself_waits_until_someone_is_seated(session):
    page = Page(lambda: NewScene(session, draft("possession table.foe_plays=tactic")))
    assert started(session, page.send()).state.attempts == 0


def test_a_bestiary_entry_brings_a_known_foe_as_they_are(session, campaign):
    campaign.edit("exorcism", "possessor", "Gristlejack", as_changes({"ego": 5, "alias": "It"}))
    page = blank(session, "exorcism")
    page.send({"exorcist.ego": "10"}).pick("possessor", entry="Gristlejack")
    foe = started(session, page.send()).possessor
    assert (foe.name, foe.ego, foe.ocv, foe.alias) == ("Gristlejack", 5, None, "It")


def test_every_order_of_typing_and_picking_leaves_the_same_form(session, campaign):
    for name, ego, spd in ("Anselm", 14, 3), ("Berthe", 21, 4):
        campaign.edit("exorcism", "exorcist", name, as_changes({"ego": ego, "spd": spd}))
    steps = [
        lambda page: page.send(
            {"exorcist.spd": "2", "exorcist.bonus": "2", "possessor.bonus": "1"}
        ),
        lambda page: page.send().pick("possessor", entry="Nib the Fidget"),
        lambda page: page.send({"exorcist.name": "Bertha"}).pick("exorcist", "Berthe"),
        lambda page: page.send(),
    ]
    for order in permutations(steps):
        page = blank(session, "exorcism")
        page.send().pick("exorcist", "Anselm")
        for step in order:
            step(page)
        scene = page.send().what_if().scene()
        her, foe = scene.exorcist, scene.possessor
        assert (her.ego, her.spd, her.bonus, foe.bonus, foe.name) == (21, 2, 2, 1, "Nib the Fidget")


# Files


def test_a_sheet_that_differs_from_a_record_is_shown_beside_it(session, campaign):
    Game("exorcism", campaign)
    page = blank(session, "exorcism")
    kind = page.form.system.file_attachments[0]
    page.send({"possessor.ego": "9"}).read_in(kind.path, kind, Imported({"name": "A", "ego": 30}))
    assert page.form.values["exorcist"]["ego"] == 30
    (agnes,) = page.send({"exorcist.name": AGNES}).differing("exorcist")
    assert [(x.spec.key, x.kept, x.given) for x in agnes.differences] == [("ego", "18", "30")]
    assert page.send().what_if().scene().exorcist.ego == 18
    page.send().use_given("exorcist")
    assert not page.send().differing("exorcist")
    assert started(session, page.form).exorcist.ego == 30


def with_herd(selenim, herd=HERD):
    values = {"system": "assuaging", "selenim": {"name": selenim, "core": 15, "persuasion": 90}}
    return values | {"victims": herd}


def by_form(session, herd):
    page = blank(session, "assuaging")
    page.send({"selenim.name": "Second", "selenim.core": "12", "selenim.persuasion": "90"})
    page.read(herd)
    return page.send().start().number


def by_scene_file(session, herd):
    return play.start(session, draft(with_herd("Second", herd))).number


def by_set(session, herd):
    number = play.start(session, draft(with_herd("Second", []))).number
    system = session.position(number).system
    changes, _ = scene_files.with_files(system, as_changes({"victims": herd}))
    return play.move(session, number, Set.of(changes)).number


def by_prepared(session, herd):
    prep.keep(session, "Later", draft(with_herd("Second", herd)))
    return play.start(session, prep.find(session, "Later").draft).number


def by_prepared_form(session, herd):
    prep.keep(session, "Later", draft(with_herd("Second", herd)))
    return Page(lambda: new_scene.prepared(session, "Later")).send().start().number


WAYS = [by_form, by_scene_file, by_set, by_prepared, by_prepared_form]


@pytest.mark.parametrize("second", WAYS)
@pytest.mark.parametrize("first", [by_form, by_scene_file])
def test_a_herd_that_is_read_again_keeps_what_was_won_by_play(session, campaign, first, second):
    Game.at(campaign, first(session, HERD)).play("persuade Ann emotion=joy 20")
    ann, bo = session.position(second(session, HERD)).scene.victims
    assert (ann.emotion, ann.distance, bo.emotion) == ("joy", 2, "grief")


@pytest.mark.parametrize("second", WAYS[1:])
def test_a_figure_that_was_changed_in_the_herds_file_is_meant(session, campaign, second):
    Game(with_herd("First"), campaign).play("persuade Ann emotion=joy 20")
    ann, bo = session.position(second(session, HERD.replace("grief", "rage"))).scene.victims
    assert (ann.emotion, bo.emotion) == ("joy", "rage")


def test_a_scene_says_what_it_keeps_of_a_herd_read_again(session, campaign):
    Game(with_herd("First"), campaign).play("persuade Ann emotion=joy 20")
    assert "Ann keeps the campaign's Emotion" in Game(with_herd("Second"), campaign).log()


def test_those_out_of_sight_in_a_large_herd_are_treated_alike(session, campaign):
    herd = "Name,Solar-Ka,Emotion\n" + "".join(f"Fan {n},9,fear\n" for n in range(1, 41))
    Game(with_herd("First", herd), campaign).play("persuade Fan 35 emotion=joy 20")
    page = blank(session, "assuaging")
    page.send({"selenim.core": "12"})
    assert [who.path for who in page.read(herd).differing("victims")] == ["victims.35"]
    edit(campaign, "Fan 36", "emotion=awe")
    page.send().use_given("victims.35")
    fans = started(session, page.send()).victims
    assert [who.emotion for who in fans[33:36]] == ["fear", "fear", "awe"]


# From a possession to its exorcism


def possessed(campaign, more=""):
    return Game(f"possession entity.name=Mormo target.name=Pip {more}", campaign).play(
        "attempt 20 1"
    )


def test_an_exorcism_follows_with_the_same_entity_and_host(session, campaign):
    possessed(campaign, "target.name=Earlier entity.form=fragment")
    game = possessed(campaign, "entity.form=fragment table.hidden=true")
    assert sequels.offered(game.position).label == "Exorcise it"
    page = Page(lambda: new_scene.following(session, game.number, "exorcism"))
    assert {fault.field for fault in page.form.faults()} == {"exorcist.ego", "possessor.ego"}
    page.send().pick("possessor", entry="Nib the Fidget")  # for its figures
    form = page.send({"exorcist.name": AGNES, "exorcist.ego": "18"})
    exorcism = Game.at(campaign, form.start().number)
    foe = exorcism.scene.possessor
    assert (foe.name, foe.ego, foe.host, exorcism.position.hidden) == ("Mormo", 8, "Pip", True)
    exorcism.play("set state.open=true state.exorcist_tally=10")
    assert game.scene.entity.hosts == ("Earlier",)
    assert not sequels.offered(game.position)


def test_an_exorcism_needs_a_possession_and_two_names(session, campaign):
    with pytest.raises(IllegalMove):
        sequels.draft(session, Game("possession", campaign).number, "exorcism")
    unnamed = Game({"system": "possession", "target": {"name": "Pip"}}, campaign)
    with pytest.raises(Missing, match="name first"):
        sequels.draft(session, unnamed.play("attempt 20 1").number, "exorcism")


def test_the_terminal_goes_on_to_the_exorcism():
    script = "attempt 20 1\nnext exorcism exorcist=Odo exorcist.ego=20 possessor.ego=10\n"
    played = vade_json("play", "possession", script=script)
    assert (played["system"], played["facts"]["exorcist_roll"]) == ("exorcism", 13)
