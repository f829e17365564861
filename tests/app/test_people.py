"""One person, one record, one seat, and secrets of their own (T6, T7, T9, T15, T16, T18)."""

import pytest
from helpers import Game, draft, edit, member, vade
from systems.tables import assuaging, exorcism, possession, purification

from vade.app import character_files, links, people, prep, seats
from vade.app.files import transcripts
from vade.app.named_files import file_name
from vade.app.playing import play
from vade.app.reports import campaign_report
from vade.app.screens import seat_view
from vade.app.screens.current_scene import wanted_elsewhere, whereabouts
from vade.app.session import NO_SCENE, Session
from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput, IllegalMove
from vade.core.schema.changes import as_changes
from vade.core.views.visibility import SPECTATOR
from vade.systems.possession.moves import Attempt

LOSES = ("skip", "press 17 5", "fight 4 18 3")


@pytest.fixture
def gm(campaign):
    return Session(campaign, shared=True)


def standing(gm, name):
    return people.find(gm, name).standing


def seated(gm, name):
    """The session of a link that is handed out for this person."""
    return gm.as_seat(links.hand_out(gm, people.find(gm, name).person.id).seat)


# One record


def test_a_prepared_scene_does_not_put_an_older_sheet_back(gm):
    for title in ("First", "Second"):
        prep.keep(gm, title, draft(exorcism({"ego": 18})))
    first = play.start(gm, prep.find(gm, "First").draft).number
    Game.at(gm.campaign, first).play("set exorcist.ego=23")
    second = play.start(gm, prep.find(gm, "Second").draft).number
    assert gm.position(second).scene.exorcist.ego == 23


def test_a_change_to_a_record_is_told_in_each_running_scene_that_has_them(campaign):
    first, other = (
        Game(exorcism(), campaign),
        Game(exorcism({"name": "Bo"}, {"name": "Mab"}), campaign),
    )
    second = Game(exorcism({"ego": 14}), campaign)
    edit(campaign, "Ann", "ego=16")
    for game in (first, second):
        assert "now 14 (was 10)" in game.log() and "now 16 (was 14)" in game.log()
    assert "Ann" not in other.log()


@pytest.mark.parametrize(
    ("value", "told"),
    [("0", "holy water 2 taken off."), ("3", "holy water is now 3 (was 2)."), ("2", "so already.")],
)
def test_a_change_to_a_modifier_is_told_as_what_it_is(value, told):
    game = Game(exorcism({"modifiers": {"holy water": 2}}))
    assert game.play(f'set exorcist.modifiers+="holy water:{value}"').log().endswith(told)


def test_share_is_told_in_the_other_selenims_scene(campaign):
    hers = Game(assuaging(her={"name": "Lil"}), campaign)
    Game(assuaging(her={"spells": ["share_pool"]}), campaign).play("share Lil points=2")
    assert "Lil's Pool is now 12 (was 10)" in hers.log()


def test_one_person_has_a_sheet_in_each_game_and_one_page(gm):
    Game(exorcism({"ego": 18}, {"name": "Mormo", "ego": 20}), gm.campaign).play(*LOSES, "jump")
    Game(possession({"save": 3}), gm.campaign)
    known = people.find(gm, "ann")
    assert [each.character.side for each in known.roles] == ["exorcist", "target"]
    assert known.standing[0].endswith("of 18") and known.standing[1:] == ["Possessed by Mormo"]
    assert [each.name for each in people.everyone(gm)] == ["Ann", "Imp", "Mormo"]


def test_the_culled_are_dead_in_every_game(campaign):
    Game(purification({"pact": False}), campaign).play("exchange 20 1 20")
    assert member(campaign, "Kor").dead
    with pytest.raises(BadInput, match="Kor is dead"):
        Game(exorcism({"name": "Kor"}), campaign)


def test_a_saved_person_brings_every_sheet(gm):
    Game(exorcism({"ego": 18, "notes": "Fears bells"}), gm.campaign)
    Game(possession({"save": 3}), gm.campaign)
    saved = character_files.as_file(gm, people.find(gm, "Ann")).data
    with Session.open(None) as other:
        character_files.load(other, saved)
        theirs = [each.character for each in people.find(other, "Ann").roles]
    assert theirs == [each.character for each in people.find(gm, "Ann").roles]


def test_a_second_copy_of_a_saved_daemon_does_not_take_the_firsts_host(gm):
    Game(possession(), gm.campaign).play("attempt 20 1")
    character_files.load(gm, character_files.as_file(gm, people.find(gm, "Imp")).data, "Mab")
    assert standing(gm, "Ann") == ["Possessed by Imp"]


def test_a_copy_cannot_take_the_name_of_someone_in_another_game(gm):
    Game(exorcism(), gm.campaign), Game(purification({"name": "Bo"}), gm.campaign)
    with pytest.raises(BadInput, match="called Bo already"):
        people.copy(gm, people.find(gm, "Ann"), "bo")


def test_two_can_be_joined_and_parted_again(gm):
    Game(exorcism({"notes": "A nun"}), gm.campaign)
    cellar = Game(possession({"name": "Annie", "notes": "Sleepless"}), gm.campaign)
    link = seated(gm, "Annie")
    people.join(gm, people.find(gm, "Ann"), people.find(gm, "Annie"))
    assert (cellar.scene.target.name, cellar.scene.target.notes) == ("Ann", "A nun\n\nSleepless")
    assert gm.position(1).parts_of(link.seat) == {"exorcist"}
    play.undo(gm, NO_SCENE)
    assert (cellar.scene.target.name, gm.position(1).parts_of(link.seat)) == ("Annie", set())


@pytest.mark.parametrize(
    ("kept", "other", "told"),
    [("Ann", "Late", "They live, though Late had died."), ("Late", "Ann", "They are dead")],
)
def test_joining_the_dead_and_the_living_tells_their_fate(gm, kept, other, told):
    people.edit(gm, "exorcism", "exorcist", "Ann", as_changes({"ego": 12}))
    people.edit(gm, "purification", "attacker", "Late", as_changes({"dead": True}))
    played = people.join(gm, people.find(gm, kept), people.find(gm, other))
    assert told in played.told[-1].text
    assert people.find(gm, kept).person.dead == (kept == "Late")


@pytest.mark.parametrize("how", ["", "to=Ann", "for_good=yes", "hide=yes"])
def test_players_are_told_of_a_reveal_once(gm, how):
    game = Game(exorcism(), gm.campaign).play("reveal notes")
    ann, before = seated(gm, "Ann").seat, game.log()
    told = game.play(line := f"reveal {'notes' if 'hide' in how else 'odds'} {how}").log(ann)
    assert told.count("\n") > before.count("\n")
    assert game.play(line).log(ann) == told
    assert game.log().endswith("That was so already.")


def test_a_namesake_of_the_longest_name_is_numbered(gm):
    long = draft(exorcism({"name": "A" * 200}))
    numbers = [play.start(gm, long, fresh_names=True).number for _ in range(2)]
    assert [gm.position(n).scene.exorcist.name[-3:] for n in numbers] == ["AAA", "A 2"]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Пётр", "Пётр"),
        ("Zoë Berg", "Zoë Berg"),
        ('a/b:"c"', "a b c"),
        ("..", "saved"),
        ("NUL", "saved"),
    ],
)
def test_a_file_is_named_in_its_own_letters(title, name):
    assert file_name(title, ".toml") == f"{name}.toml"


# Who holds whom


@pytest.mark.parametrize("line", ["set exorcist.possessed_by=Imp", "set possessor.host=Ann"])
@pytest.mark.parametrize("clear", ["set exorcist.possessed_by=none", "set possessor.host=none"])
def test_a_hold_is_one_fact_from_either_end_and_in_any_game(gm, line, clear):
    rite, cellar = Game(exorcism(), gm.campaign), Game(possession(), gm.campaign)

    def ends():
        one, other = rite.scene, cellar.scene
        return (
            one.exorcist.possessed_by,
            one.possessor.host,
            other.target.possessed_by,
            other.entity.hosts,
        )

    rite.play(line)
    assert ends() == ("Imp", "Ann", "Imp", ("Ann",))
    rite.play(clear)
    assert ends() == (None, None, None, ())


def test_casting_out_one_of_two_leaves_the_other(gm):
    for name in ("Imp", "Mab"):
        Game(possession({"name": "Kit"}, {"name": name}), gm.campaign).play("attempt 20 1")
    assert standing(gm, "Kit") == ["Possessed by Imp and Mab"]
    rite = Game(exorcism({"ego": 30}), gm.campaign).play("skip", "press 3 18")
    assert (rite.turn.outcome, standing(gm, "Kit")) == ("exorcised", ["Possessed by Mab"])


def test_a_possession_that_nobody_saw_is_a_secret_even_from_the_host(gm):
    rite = Game(exorcism(), gm.campaign)
    ann = seated(gm, "Ann")

    def known():
        return str(seat_view.screen(rite.position, ann.seat)) + transcripts.transcript(
            ann, None, "csv"
        )

    before = known()
    rite.play("set exorcist.possessed_by=Mormo")
    assert known() == before
    rite.play("reveal all")
    assert "Mormo" not in known()
    rite.play("reveal possessions to=Ann")
    assert "Ann is possessed by Mormo" in known() and "Mormo" not in rite.log(SPECTATOR)


# One seat


def test_a_link_from_one_game_rolls_for_her_in_another(gm):
    Game(exorcism(), gm.campaign)
    ann = seated(gm, "Ann")
    number = play.start(gm, draft(possession())).number
    play.move(gm, number, Attempt(), ["5"])
    assert (gm.position(number).waiting.wanted.side, whereabouts(ann).number) == ("target", number)
    play.answer(ann, number, ["19"])
    assert gm.position(number).waiting is None


def test_naming_a_one_off_keeps_their_seat(gm):
    rite = Game(exorcism({"name": None}), gm.campaign)
    (hers,) = [x for x in seats.offered(gm, rite.position) if x.part == "exorcist"]
    seat = links.hand_out(gm, hers.id, rite.number).seat
    assert rite.play("set exorcist.name=Maud").next().position.parts_of(seat) == {"exorcist"}


def test_changing_places_takes_situation_and_secrecy_along(campaign):
    others = [{"name": "Spy", "save": 7, "hours_awake": 40}]
    game = Game(possession({"hours_awake": 30}, others=others), campaign)
    campaign.hand_over(game.number, "others/Spy", to_players=False)
    game.play("set target.name=Spy others.1.name=Ann")
    assert [(x.name, x.hours_awake) for x in game.scene.people] == [("Spy", 40), ("Ann", 30)]
    sees = game.position.players_see.sees
    assert (sees("target"), sees("others/Ann")) == (False, True)


def test_ending_an_old_scene_leaves_a_phone_where_it_is_her_turn(gm):
    old, live = Game(exorcism(), gm.campaign), Game(exorcism((), {"name": "Mab"}), gm.campaign)
    ann = seated(gm, "Ann")
    assert whereabouts(ann).wanted_in == [old.number]
    old.play("abandon")
    found = whereabouts(ann)
    assert (found.number, wanted_elsewhere(ann, old.number, found)) == (2, [live.number])


def test_a_hidden_scene_leaves_no_gap_until_it_is_shown_to_one_seat(gm):
    Game(exorcism(allies=[{"name": "Bo", "ego": 10}]), gm.campaign)
    hidden = Game(possession(table={"hidden": True}), gm.campaign)
    Game(purification(), gm.campaign)
    ann, bo = seated(gm, "Ann"), seated(gm, "Bo")
    with pytest.raises(IllegalMove, match="hidden"):
        hidden.play("whisper to=Ann Wake up.")
    hidden.play("reveal scene to=Ann")
    numbers = [[each.number for each in campaign_report.scenes(who)] for who in (ann, bo)]
    assert numbers == [[1, 2, 3], [1, 2]]


def test_other_seats_learn_nothing_of_one_players_secrets(gm):
    rite = Game(exorcism(allies=[{"name": "Bo", "ego": 10}]), gm.campaign)
    ann, bo = seated(gm, "Ann"), seated(gm, "Bo")

    def known(who):
        told = [transcripts.transcript(who, None, form) for form in transcripts.FORMATS]
        return seat_view.screen(rite.position, who.seat), told

    before = known(bo)
    rite.play("whisper to=Ann You hear bells.", "reveal possessor to=Ann")
    rite.play("whisper I follow them.", "roll d20 secret=yes 13", seat=ann.seat)
    assert known(bo) == before
    hers = str(known(ann))
    assert [x for x in ("hear bells", "follow them", "in secret: 13") if x not in hers] == []
    assert rite.position.sight(ann.seat).sees("possessor")
    rite.play("say Onward.")
    entries = [
        x.id for each in transcripts.sections(gm.campaign, None, bo.seat) for x in each.moves
    ]
    assert entries == [1, 2]


def test_the_command_writes_one_seats_transcript(tmp_path):
    with Campaign(path := tmp_path / "c.vade", create=True) as campaign:
        Game(exorcism(allies=[{"name": "Bo", "ego": 10}]), campaign).play("whisper to=Ann Bells.")
    told = [vade("campaign", "transcript", path, "--as", name).stdout for name in ("ann", "Bo")]
    assert ["Bells" in each for each in told] == [True, False]
    assert "Did you mean" in vade("campaign", "transcript", path, "--as", "Anne", status=2).stderr
