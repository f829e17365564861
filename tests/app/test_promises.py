"""Whatever planning offers, applying it gives the odds that it promised (T16)."""

import pytest
from app.open_forms import Page
from helpers import Game, draft, edit, member

from vade.app import prep
from vade.app.forms import new_scene
from vade.app.forms.changed_scene import ChangedScene
from vade.app.planning import subjects
from vade.app.planning.tools import Planner, Proposal
from vade.app.playing import play
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput, Conflict
from vade.core.schema.changes import as_changes
from vade.inputs.typed_lines import read_changes
from vade.solver import tuning
from vade.solver.focus import focused
from vade.solver.odds import odds

# A scene with a situation, what has since become of its people, and the fields to tune.
GAMES = {
    "exorcism": (
        "possessor.bonus=2 possessor.modifiers=altar:1",
        {"Sister Agnes": "ego=23 drains=[{points=6}]", "The Hollow Man": "alias=It notes=Lies"},
        [],
    ),
    "possession": (
        "entity.bonus=4 entity.modifiers=moon:2 target.name=Pip",
        {"Pip": "save=5 circumstances=strong_willed"},
        ["target.save", "entity.modifiers.moon"],
    ),
    "purification": ("attacker.name=Tavi", {"Tavi": "modifier=1"}, []),
    "assuaging": (
        "selenim.name=Ysolde feeding.victims=Porter",
        {"Ysolde": "core=9 traits=fear:3,joy:9", "Porter": "solar_ka=11 emotion=fear"},
        ["selenim.traits.fear"],
    ),
}
# Entries of the bestiary whom the campaign knows, and otherwise than the bestiary does.
KNOWN_FOES = {
    "exorcism": ("possessor", "Gristlejack", {"ego": 6, "alias": "The Brute", "host": "Kit"}),
    "possession": ("entity", "The Sallow Guest", {"might": 9, "notes": "Fed well"}),
}


@pytest.fixture
def session(campaign):
    return Session(campaign, shared=True)


def with_history(campaign, game):
    """Scene 1 is running, and Crypt was prepared before its people changed."""
    situation, since, _ = GAMES[game]
    campaign.set_date({"now": "2027-01-04 22:00"})
    campaign.start(draft(f"{game} {situation}"))
    campaign.prepare("Crypt", draft(f"{game} {situation}"))
    for name, changes in since.items():
        edit(campaign, name, changes)
    if game in KNOWN_FOES:
        side, name, figures = KNOWN_FOES[game]
        campaign.edit(game, side, name, as_changes(figures))


def running(session):
    def apply(offer):
        return subjects.apply_to_scene(session, 1, offer)

    return subjects.underway(session, 1), apply


def prepared(session):
    def apply(offer):
        subjects.apply_to_prepared(session, "Crypt", offer)
        return play.start(session, prep.find(session, "Crypt").draft)

    return subjects.prepared(session, "Crypt"), apply


def in_a_form(build, use):
    page = Page(build)

    def apply(offer):
        form = page.send()
        for change in subjects.accepted(form.what_if(), offer):
            form.put(str(change.path), change.value)
        return use(page.send())

    return page.send().what_if(), apply


def new_form(session):
    return in_a_form(lambda: new_scene.following(session, 1), lambda form: form.start())


def change_form(session):
    return in_a_form(lambda: ChangedScene(session, 1), lambda form: form.save())


def proposals(answer):
    return [each for each in answer if isinstance(each, Proposal)]


@pytest.mark.parametrize("subject", [running, prepared, new_form, change_form])
@pytest.mark.parametrize("game", GAMES)
def test_what_is_promised_is_what_is_played(monkeypatch, game, subject):
    monkeypatch.setattr(tuning, "PATIENCE", 0)  # any value will do, so none need be ruled out
    with Campaign() as campaign:
        with_history(campaign, game)
        what, _ = subject(Session(campaign))
        planner = Planner(what)
        offered = proposals(planner.tune("50%" if game != "assuaging" else "80%"))
        for path in GAMES[game][2]:
            offered += proposals(planner.tune("70%", path=path))
        if game != "assuaging" and subject in (running, prepared):
            offered += proposals(planner.foes())
        assert offered
        for proposal in offered:
            with campaign.snapshot() as copy:
                _, apply = subject(session := Session(copy, shared=True))
                number = apply(subjects.as_offer(what, proposal.changes)).number
                played = focused(subjects.underway(session, number)).scene()
            chance = proposal.goal.chance(odds(played).outcomes)
            assert chance == pytest.approx(proposal.chance, abs=1e-9), proposal
            assert played == what.scene(proposal.changes).but(table=played.table), proposal


@pytest.mark.parametrize("subject", [running, prepared])
@pytest.mark.parametrize("entry", ["Gristlejack", "Widow Ashlace"])
def test_bringing_in_a_foe_changes_no_record(session, campaign, subject, entry):
    with_history(campaign, "exorcism")
    before = [each.character for each in campaign.members()]
    what, apply = subject(session)
    played = apply(subjects.as_offer(what, as_changes({"possessor.bestiary": entry})))
    assert [member(campaign, who.name) for who in before] == before
    assert session.position(played.number).scene.possessor.name == entry
    if subject is running:
        assert [line.text for line in played.told] == [
            f"{entry} takes the place of The Hollow Man."
        ]


def test_what_was_typed_for_a_prepared_foe_stays_under_a_new_entry(session, campaign):
    typed = "possessor.alias=It possessor.notes=Lies possessor.host=Pip possessor.bonus=2"
    campaign.prepare("Crypt", draft(f"exorcism {typed}"))
    what, apply = prepared(session)
    apply(subjects.as_offer(what, as_changes({"possessor.bestiary": "Gristlejack"})))
    foe = session.position(1).scene.possessor
    assert (foe.ego, foe.alias, foe.notes, foe.host, foe.bonus) == (23, "It", "Lies", "Pip", 2)


@pytest.mark.parametrize("subject", [running, prepared, new_form, change_form])
def test_an_offer_is_refused_once_a_record_has_changed(session, campaign, subject):
    with_history(campaign, "possession")
    what, apply = subject(session)
    offer = subjects.as_offer(what, as_changes({"entity.might": 4}))
    edit(campaign, "Pip", "save=0")
    revision = session.revision()
    with pytest.raises(Conflict):
        apply(offer)
    assert session.revision() == revision


@pytest.mark.parametrize("line", ["attempt 1 20", "advance 1d"])
def test_an_offer_is_refused_once_play_has_gone_on(session, campaign, line):
    game = Game("possession", campaign)
    what, apply = running(session)
    game.play(line)
    with pytest.raises(Conflict):
        apply(subjects.as_offer(what, as_changes({"entity.might": 4})))


def test_what_has_befallen_someone_is_not_offered_for_a_draft(session, campaign):
    with_history(campaign, "assuaging")
    path, what = "victims.1.solar_ka", subjects.prepared(session, "Crypt")
    assert path in dict(subjects.adjustable(subjects.underway(session, 1)))
    assert path not in dict(subjects.adjustable(what))
    assert path not in dict(Page(lambda: new_scene.prepared(session, "Crypt")).form.numbers())
    assert not proposals(Planner(what).tune("80%", path=path))
    assert "solar_ka" not in str(Planner(what).tune("80%").as_json())
    with pytest.raises(BadInput, match="Porter's record"):
        Planner(what).sweep([f"{path}=1..3"])


def test_one_more_circumstance_joins_those_of_the_record(session, campaign):
    with_history(campaign, "possession")
    bare = draft({"system": "possession", "target": {"name": "Pip"}})
    more = bare.changed(read_changes("target.circumstances+=circle"))
    target = session.position(play.start(session, more).number).scene.target
    assert set(target.circumstances) == {"strong_willed", "circle"}
