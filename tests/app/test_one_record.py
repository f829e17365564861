"""What no older copy may overwrite, no undo may pull away, and no other seat may notice."""

import pytest
from helpers import TESTS, Game, draft, edit, member
from systems.tables import exorcism, possession, purification

from vade.app import character_files, people, prep, seats
from vade.app.files import backups, transcripts
from vade.app.playing import play
from vade.app.session import NO_SCENE, Session
from vade.campaign.people.holds import Holds
from vade.campaign.storage.migrations.documents import Converter
from vade.campaign.storage.migrations.old import OldWorld
from vade.campaign.storage.migrations.people import WhoIsWho
from vade.core.errors import IllegalMove
from vade.core.views.visibility import SPECTATOR


@pytest.fixture
def gm(campaign):
    return Session(campaign)


def test_someone_met_in_another_game_since_a_scene_was_prepared_comes_as_they_are(gm):
    prep.keep(gm, "Rite", draft(exorcism({"ego": 18, "notes": "A nun", "alias": "Sister"})))
    Game(possession({"notes": "A bishop by now"}), gm.campaign)
    ann = gm.position(play.start(gm, prep.find(gm, "Rite").draft).number).scene.exorcist
    assert (ann.ego, ann.notes, ann.alias) == (18, "A bishop by now", "Sister")


def test_a_prepared_scene_keeps_what_was_typed_over_a_known_persons_notes(gm):
    Game(possession({"notes": "A nun"}), gm.campaign)
    prep.keep(gm, "Rite", draft(exorcism({"notes": "A bishop"})))
    play.start(gm, prep.find(gm, "Rite").draft)
    assert people.find(gm, "Ann").person.notes == "A bishop"


@pytest.mark.parametrize(
    ("scene", "then"), [(exorcism(), "possessed_by=Imp"), (purification(), "dead=yes")]
)
def test_an_older_file_adds_a_sheet_and_leaves_how_they_stand(gm, scene, then):
    with Session.open(None) as elsewhere:
        Game(scene, elsewhere.campaign), edit(elsewhere.campaign, "Ann", then)
        saved = character_files.as_file(elsewhere, people.find(elsewhere, "Ann")).data
    Game(possession((), {"name": "Mab"}), gm.campaign).play("attempt 20 1")
    character_files.load(gm, saved)
    ann = people.find(gm, "Ann")
    assert (len(ann.roles), ann.standing) == (2, ["Possessed by Mab"])


def test_a_casting_out_is_not_undone_once_another_scene_has_used_the_host(campaign):
    Game(possession({"name": "Kit"}), campaign).play("attempt 20 1")
    rite = Game(exorcism({"ego": 30}), campaign).play("skip", "press 3 18")
    later = Game(purification({"name": "Kit"}), campaign)
    with pytest.raises(IllegalMove, match="scene 3 has since used Kit"):
        rite.play("undo")
    campaign.discard(later.number)
    rite.play("undo")
    assert member(campaign, "Kit").possessed_by == "Imp"


def test_a_move_is_not_undone_once_another_scene_has_taken_its_target(campaign):
    rite = Game(exorcism(), campaign)
    cellar = Game(possession({"name": "Kit"}, {"name": "Mab"}), campaign).play("attempt 1 20")
    rite.play("set possessor.host=Kit")
    with pytest.raises(IllegalMove, match="scene 1 has since used Kit"):
        cellar.play("undo")


@pytest.mark.parametrize(
    ("scene", "change"),
    [(exorcism(), "possessed_by=Mormo"), (purification(), "dead=no")],
)
def test_an_edit_is_not_undone_once_a_scene_has_relied_on_it(gm, scene, change):
    Game(scene, gm.campaign)
    if "dead" in change:
        edit(gm.campaign, "Ann", "dead=yes")
    edit(gm.campaign, "Ann", change)
    Game(possession(), gm.campaign)
    with pytest.raises(IllegalMove, match="scene 2 has since used Ann"):
        play.undo(gm, NO_SCENE)


@pytest.mark.parametrize(
    "script",
    [
        ("set target.possessed_by=Mormo", "set target.possessed_by=none"),
        ("set entity.hosts=Kit", "free"),
    ],
)
def test_players_do_not_notice_the_end_of_a_secret_possession(gm, script):
    Game(exorcism(), gm.campaign)
    cellar, players = Game(possession(), gm.campaign), gm.as_seat(SPECTATOR)

    def known():
        return players.head(cellar.number), transcripts.transcript(players, None, "csv")

    before = known()
    cellar.play(*script)
    assert known() == before


def test_a_seat_does_not_learn_that_another_was_told_first(gm):
    rite = Game(exorcism(allies=[{"name": "Bo", "ego": 10}]), gm.campaign)
    rite.play("set exorcist.possessed_by=Mormo", "reveal possessions to=Ann")
    rite.play("reveal possessions to=Bo")
    assert rite.log(seats.seat_named(gm, "Bo")).count("possessed by Mormo") == 1


def converted(documents):
    """A format 3 campaign's documents, as today's."""
    today = OldWorld(documents)
    return Converter(WhoIsWho([], today, ()), today).as_stored(today)


def record(name, side, **fields):
    return {"name": name, "_roles": [side], "_scene": 0, **fields}


def test_an_upgraded_possessor_keeps_its_host_though_another_claims_it_too():
    world = converted(
        {
            "character/exorcism/ann": record("Ann", "exorcist", possessed_by="Imp"),
            "character/exorcism/imp": record("Imp", "possessor", host="Kit"),
        }
    )
    assert Holds.of(world).names("host", "@imp") == ["Kit", "Ann"]


def test_an_upgraded_finished_scene_keeps_a_host_who_has_since_been_freed():
    cast = {"entity": {"name": "Imp", "hosts": ["Kit"]}, "target": {"name": None}}
    world = converted(
        {
            "character/possession/imp": record("Imp", "entity"),
            "character/possession/kit": record("Kit", "target"),
            "scene/1": {"system": "possession", "entity": "Imp", "target": {"name": None}},
            "final/1": {"cast": cast},
        }
    )
    assert list(world.document("final/1")["holds"]) == ["hold/@imp/@kit"]
    assert Holds.of(world).every == []


def test_an_upgrade_leaves_in_view_just_the_hosts_whom_players_could_see(tmp_path):
    """In the first scene the possessor's card was revealed, and in the second it was not."""
    exported = (TESTS / "fixtures" / "format-3-hosts.json").read_bytes()
    backups.import_into(path := tmp_path / "old.vade", exported)
    with Session.open(path) as gm:
        hosts = [gm.position(n).seen_by(SPECTATOR).possessor.host for n in (1, 2)]
    assert hosts == ["Kit", None]
