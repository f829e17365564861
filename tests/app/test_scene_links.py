"""A scene in a link."""

import base64
import json
import zlib

import pytest
from helpers import Game, draft

import vade
from vade import systems
from vade.app import house_numbers, prep
from vade.app.files import scene_links
from vade.app.planning import subjects
from vade.app.playing import play
from vade.app.session import Session
from vade.core.errors import BadInput, FileTooLarge, TooLarge
from vade.core.schema.changes import as_changes

MASKED = {
    "system": "exorcism",
    "exorcist": {"name": "Agnes", "ego": 18, "notes": "She doubts"},
    "possessor": {"name": "Belphegor", "alias": "The Lodger", "ego": 15, "notes": "Fears bells"},
}


@pytest.fixture
def session():
    with Session.open(None, seed=1) as opened:
        yield opened


def link_of(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def text_of(link):
    return zlib.decompress(base64.urlsafe_b64decode(link + "==")).decode()


def chances(scene):
    return pytest.approx(vade.odds(scene).outcomes, abs=1e-12)


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("assuaging", []),
        ("exorcism", []),
        ("exorcism", ["skip", "press 9 12"]),
        ("possession", ["attempt 1 19"]),
        ("purification", []),
    ],
)
def test_a_link_has_the_odds_of_the_scene_as_it_stands(session, game, lines):
    number = play.start(session, draft(game)).number
    Game.at(session.campaign, number).play(*lines)
    opened = scene_links.unpacked(scene_links.packed(session, str(number)))
    assert vade.odds(opened.scene()).outcomes == chances(session.position(number).scene)
    again = play.start(session, play.with_fresh_names(session, opened)).number
    theirs, ours = (session.position(each).scene for each in (again, number))
    assert vade.odds(theirs).outcomes == chances(ours)
    assert not {who.name for who in theirs.cast() if who.name} & {who.name for who in ours.cast()}


def test_a_finished_scene_is_shared_and_tried_as_it_was_set_up(session):
    play.start(session, draft("possession"))
    Game.at(session.campaign, 1).play("set target.save=5")
    began = session.position(1).scene
    Game.at(session.campaign, 1).play("attempt 20 1")
    assert vade.odds(session.position(1).scene).outcomes != chances(began)
    assert vade.odds(
        scene_links.unpacked(scene_links.packed(session, "1")).scene()
    ).outcomes == chances(began)
    assert subjects.to_try_rules_on(session, systems.find("possession"), "1") == began


@pytest.mark.parametrize(("senders", "readers"), [(12, 10), (10, 6)])
def test_the_senders_house_numbers_hold_in_any_campaign(session, senders, readers):
    exorcism = systems.find("exorcism")
    house_numbers.change(session, exorcism, as_changes({"goal": senders}))
    link = scene_links.packed(session, "exorcism")
    with Session.open(None) as other:
        house_numbers.change(other, exorcism, as_changes({"goal": readers}))
        play.start(other, play.with_fresh_names(other, scene_links.unpacked(link)))
        assert other.position(1).scene.house.goal == senders


@pytest.mark.parametrize("name", ["1", "prepared:Later"])
def test_notes_and_true_names_go_only_when_asked_for(session, name):
    scene = draft(MASKED).changed(
        as_changes({"exorcist.modifiers": {"wards against Belphegor": 1}})
    )
    play.start(session, scene) if name == "1" else prep.keep(session, "Later", scene)
    secrets = ("Belphegor", "She doubts", "Fears bells")
    link = scene_links.packed(session, name)
    assert not [each for each in secrets if each in text_of(link)]
    assert scene_links.unpacked(link).scene().possessor.name == "The Lodger"
    assert all(
        each in text_of(scene_links.packed(session, name, with_secrets=True)) for each in secrets
    )


@pytest.mark.parametrize(
    ("link", "refusal", "words"),
    [
        (link_of(MASKED)[:-9], BadInput, "cut short"),
        ("", BadInput, "cut short"),
        ("é!", BadInput, "cut short"),
        ("A" * 100_001, TooLarge, "100,000"),
        (link_of(b" " * 50_000_000), FileTooLarge, "MB"),
        (link_of(b"[" * 100 + b"]" * 100), TooLarge, "nest"),
        (link_of(MASKED | {"exorcist": {"sheet": "agnes.hdc"}}), BadInput, "cannot be named"),
        (link_of(MASKED | {"exorcist": {"egoo": 3}}), BadInput, "ego"),
    ],
    ids=range(8),
)
def test_a_link_is_checked_as_a_scene_file_is(link, refusal, words):
    with pytest.raises(refusal, match=words):
        scene_links.unpacked(link)
