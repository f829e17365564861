"""Seats, reveals, hidden scenes and aliases, from scene to scene (T9, T15)."""

from dataclasses import replace

import pytest
from helpers import Game, draft, edit, player, rename

from vade.app import seats
from vade.app.files import transcripts
from vade.app.playing import play
from vade.app.reports import campaign_report
from vade.app.screens import logs, seat_view
from vade.app.screens.current_scene import whereabouts
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Advance, Say
from vade.core.views.pieces import Schedule
from vade.core.views.visibility import GM, SPECTATOR

AGNES, DAEMON = "Sister Agnes", "The Hollow Man"
LOSES = ("skip", "press 17 12", "fight 4 15 11")
SELENIM = player("selenim")
EVERYONE = player("exorcist", "target", "others", "attacker", "selenim")


def sees(game, topic):
    return game.position.players_see.sees(topic)


def received(campaign, seat=EVERYONE):
    """All that a player can be shown, without the stamps, which are random."""
    found = [campaign_report.scenes_grid(Session(campaign, seat))]
    if here := whereabouts(Session(campaign, seat)).number:
        found.append(campaign.position(here).number_for(seat))
    for number in campaign.scenes(seat):
        position = campaign.position(number, seat)
        found.append(replace(seat_view.screen(position, seat), head=0, mark=0))
        found.append(seat_view.trend(Session(campaign, seat), position))
        logged = logs.log(campaign.log(number), position.sight(seat))
        found.append([(move.struck, move.lines) for move in logged])
    for number in (None, *campaign.scenes(seat)):
        found += [
            transcripts.transcript(Session(campaign, seat), number, x) for x in transcripts.FORMATS
        ]
    return found


def refusal(game, line, seat):
    with pytest.raises(VadeError) as refused:
        game.play(line, seat=seat)
    return type(refused.value), str(refused.value)


# What is open


def test_a_reveal_for_one_scene_does_not_pass_to_the_next(campaign):
    first = Game("exorcism", campaign).play("reveal possessor,notes", "reveal names for_good=yes")
    second = first.next()
    assert [sees(second, each) for each in ("possessor", "notes", "names")] == [False, False, True]
    assert sees(first, "possessor")


def test_a_reveal_does_not_pass_to_whoever_takes_the_place(campaign):
    game = Game("exorcism", campaign).play("reveal possessor", "set possessor.name=Moth")
    assert not sees(game, "possessor")
    assert sees(game.play("undo"), "possessor")


def test_a_seat_follows_its_character_and_not_the_side(campaign):
    first = Game("exorcism", campaign)
    campaign.hand_over(first.number, "possessor")
    rename(campaign, DAEMON, "Legion")
    assert sees(first.next(), "possessor")
    assert not sees(first.next("possessor.name=Moth"), "possessor")
    assert sees(Game("exorcism possessor.name=Legion", campaign), "possessor")
    campaign.hand_over(first.number, "possessor", to_players=False)
    assert not sees(first, "possessor")
    assert not sees(Game("exorcism possessor.name=Legion", campaign), "possessor")


def test_a_seat_follows_its_character_to_the_other_side(campaign):
    first = Game("purification", campaign)
    hers = seats.seat_named(first.session, "Serafa")
    campaign.hand_over(first.number, "attacker")
    rename(campaign, "Serafa", "Sera")
    second = first.next("attacker.name=Nyx possessed.name=Sera")
    assert second.position.parts_of(hers) == {"possessed"}
    assert sees(second, "possessed")


def test_a_herd_that_was_handed_out_does_not_expose_the_next_scenes_newcomers(campaign):
    first = Game("assuaging", campaign)
    campaign.hand_over(first.number, "victims")
    second = first.next("victims+=\"{name='Spy', solar_ka=9}\"")
    assert not sees(second, "victims/Spy")


def test_one_of_a_herd_can_be_handed_out_and_taken_back(campaign):
    game = Game("assuaging", campaign)
    campaign.hand_over(game.number, "victims/Odile")
    rename(campaign, "Odile", "Odette")
    assert (sees(game, "victims/Odette"), sees(game, "victims/Porter")) == (True, False)
    campaign.hand_over(game.number, "victims/Odette", to_players=False)
    assert not sees(game, "victims/Odette")


def test_hide_again_closes_what_was_opened_for_good_and_says_what_stays_open(campaign):
    game = Game("exorcism", campaign).play("reveal possessor for_good=yes")
    assert "odds are open to them too" in game.log()
    assert "The Hollow Man (revealed for good)" in seat_view.screen(game.position, GM).secrecy
    game.play("reveal possessor,exorcist hide=yes")
    assert not sees(game, "possessor")
    assert "hides again: odds and possessor." in game.log()
    assert "Still open, because players run them: Sister Agnes" in game.log()


def test_taking_a_seat_back_does_not_claim_a_secrecy_that_a_reveal_denies(campaign):
    game = Game("exorcism", campaign).play("reveal possessor")
    campaign.hand_over(game.number, "possessor")
    campaign.hand_over(game.number, "possessor", to_players=False)
    assert sees(game, "possessor")
    assert "in secret" not in game.log()


def test_for_good_covers_every_game(campaign):
    first = Game("exorcism", campaign).play("reveal odds for_good=yes")
    second = Game("possession", campaign)
    assert sees(second, "odds")
    second.play("reveal all hide=yes")
    assert not sees(first, "odds")
    assert not second.position.hidden


# Hidden scenes


def test_to_a_player_a_hidden_scene_is_one_that_does_not_exist(campaign):
    Game("possession", campaign)
    asks = [
        lambda: campaign.position(2, SPECTATOR),
        lambda: campaign.play(2, Say(text="Hello"), seat=EVERYONE),
        lambda: campaign.answer(2, ["3"], seat=EVERYONE, follows=1),
        lambda: transcripts.transcript(Session(campaign, SPECTATOR), 2, "json"),
    ]

    def answers():
        for ask in asks:
            with pytest.raises(BadInput, match="This campaign has no scene 2"):
                ask()
        return received(campaign)

    before = answers()
    game = Game("exorcism table.hidden=yes", campaign).play(*LOSES, "say Boo", "reveal notes")
    assert answers() == before
    game.play("reveal scene")
    assert campaign.latest(SPECTATOR) == 2
    assert "Sister Agnes is drained" in game.log(SPECTATOR)


def test_the_scene_after_a_hidden_one_is_hidden_too(campaign):
    assert Game("exorcism table.hidden=yes", campaign).next().position.hidden


def test_players_see_their_own_figures_change_but_no_cause_and_no_possession(campaign):
    seen = Game("exorcism possessor.name=Moth", campaign)
    hidden = Game("exorcism table.hidden=yes", campaign).play(*LOSES, "jump", "advance 1y")
    assert seen.position.seen_by(SPECTATOR).exorcist.drains
    assert "Drain" in seen.log(SPECTATOR)
    seen.play("set exorcist.bonus=1", "skip")
    told = str(received(campaign)) + str(received(seen.next().campaign))
    assert "Hollow" not in told
    assert "ossessed" not in told
    hidden.play("reveal scene")
    assert seen.position.seen_by(SPECTATOR).exorcist.possessed_by == DAEMON


@pytest.mark.parametrize(
    ("game", "foe", "script"),
    [
        ("exorcism", "possessor", (*LOSES, "jump")),
        ("possession", "entity", ("fail save=spell", "attempt 20 1")),
        ("possession", "entity", ("attempt 20 1", "throw_off")),
        ("purification", "possessed", ("exchange 1 20 15 1",)),
        ("assuaging", "selenim", ("feed Odile 10", "feed Porter 95")),
    ],
)
def test_what_lasts_from_a_hidden_scene_does_not_say_who_caused_it(game, foe, script):
    def afterwards(name):
        campaign = Campaign(seed=0)
        campaign.set_date({"now": "2027-01-04 22:00"})
        first = Game(game, campaign).play("reveal all")
        Game(f"{game} {foe}.name={name} table.hidden=yes", campaign).play(*script)
        first.play("set table.real_dice=", "advance 1h").next().play("reveal all")
        return received(campaign)

    for each, twin in zip(afterwards("Mab"), afterwards("Zepar"), strict=True):
        assert each == twin


def test_an_advance_from_elsewhere_is_told_in_the_characters_own_scene(campaign):
    herd = Game("assuaging", campaign)
    Game("exorcism", campaign).play("advance 20d")
    campaign.play(NO_SCENE, Advance(by="30d"))
    assert herd.log(SELENIM).count("for entropy") == 2
    assert transcripts.transcript(Session(campaign, SELENIM), None, "csv").count("for entropy") == 2
    campaign.undo(NO_SCENE)
    assert herd.log(SELENIM).count("It is now") == 1
    campaign.redo(NO_SCENE)
    assert herd.log(SELENIM).count("It is now") == 2


def test_players_stay_at_a_scene_that_has_ended_until_the_gm_moves_on(campaign):
    fight = Game("possession", campaign)
    other = Game("exorcism", campaign)
    his = Session(campaign, seats.seat_named(fight.session, "Corporal Reyes"))
    fight.play("attempt 20 1")
    Game("purification table.hidden=yes", campaign).play("exchange")
    assert whereabouts(his)[:2] == (fight.number, None)
    other.play("skip")
    assert whereabouts(his)[:2] == (other.number, fight.number)


# Aliases


def test_an_alias_covers_past_lines_until_names_are_revealed(campaign):
    game = Game("exorcism", campaign).play("skip", "say THE HOLLOW MAN laughs.", "press 10 10")
    edit(campaign, DAEMON, 'alias="The Voice"')
    rename(campaign, DAEMON, "Azazel")
    told = str(received(campaign)).lower()
    assert ("hollow" in told, "azazel" in told, "the voice laughs" in told) == (False, False, True)
    assert "Azazel acts" in game.play("reveal names").log(SPECTATOR)
    assert "Azazel" not in game.next().log(SPECTATOR)


def test_an_alias_holds_when_the_same_name_is_met_in_another_game(campaign):
    Game('exorcism possessor.alias="The Voice"', campaign)
    Game("purification", campaign).play(f"say {DAEMON} is watching.")
    haunting = Game(f'possession entity.name="{DAEMON}"', campaign).play("attempt 2 19")
    assert haunting.scene.entity.alias == "The Voice"
    told = str(received(campaign))
    assert DAEMON not in told and "The Voice is watching" in told
    assert DAEMON in haunting.play("reveal names").log(SPECTATOR)


def test_a_player_names_a_character_by_the_alias_and_cannot_test_a_guess(campaign):
    game = Game("assuaging victims.Odile.alias=Dancer", campaign)
    twin = Game("assuaging victims.2.name=Yvette victims.2.alias=Dancer")
    assert refusal(game, "feed Odile", SELENIM) == refusal(twin, "feed Odile", SELENIM)
    game.play("feed Dancer 10", "say Is she Odile?", seat=SELENIM)
    assert "feeds on Dancer" in game.log(SELENIM)
    assert "Is she Odile?" in game.log(SELENIM)
    assert "Odile" not in refusal(game, "feed Dancer", SELENIM)[1]


def test_two_of_a_scene_cannot_go_by_one_name(campaign):
    game = Game("assuaging victims.Odile.alias=Dancer", campaign)
    with pytest.raises(BadInput, match="would both go by"):
        game.play("set victims.Porter.alias=dancer")
    with pytest.raises(BadInput, match="would both go by"):
        rename(campaign, "Porter", "Dancer")


def chronicle(daemon, entity, fiend, victim, hidden, prepared):
    """A campaign of every game, and what its players get at each stage. The dice are typed."""
    campaign, got = Campaign(seed=0), []
    campaign.set_date({"now": "2027-01-04 22:00"})
    rite = Game(f'exorcism possessor.name="{daemon}" possessor.alias=Voice', campaign)
    rite.play(
        *LOSES, "jump", f"note It is {daemon}.", f"say I am {daemon.upper()}!", "reveal notes"
    )
    rite.play("reveal possessor", f'set exorcist.possessed_by="{daemon.lower()}"')
    rite.next("exorcist.name=Anselm").play("skip", "press 3 17", "mend 17 18")
    cellar = Game(f'possession entity.name="{entity}" entity.alias=Draught', campaign)
    cellar.play("fail save=spell", "reveal entity", f'roll d20 for="the dread of {entity}" 7')
    cellar.play(f"set others+=\"{{name='{victim}', alias='Guest'}}\"")
    cellar.play(f'attempt at="{victim}" 20', seated=[f"others/{victim}"])
    got.append(received(campaign))
    cellar.answer("1")
    for scene, *script in hidden:
        Game(f"{scene} table.hidden=yes", campaign).play(*script)
    for title in prepared:
        campaign.prepare(title, draft(f'exorcism possessor.name="{title}"'))
    fight = Game(f'purification possessed.name="{fiend}" possessed.alias=Horns', campaign)
    fight.play("exchange 20 1 15 2", "set attacker.injury_table=", "exchange 1 20 15")
    fight.play(f'describe who=attacker text="Bitten by {fiend}"')
    got.append(refusal(fight, "submit", player("attacker")))
    herd = Game(f'assuaging victims.2.alias=Dancer victims.2.name="{victim}"', campaign)
    herd.play("set victims.2.alias=Dancer", "reveal victims", f'set feeding.victims="{victim}"')
    herd.play(f'set "victims.{victim.lower()}.distance=2"', f'set "victims.{victim}.intensity=4"')
    herd.play("dowse Dancer 5", "feed Dancer 10", seat=SELENIM)
    got += [refusal(herd, line, SELENIM) for line in ("feed Dancer", "feed Nobody", "feed Spy")]
    got.append(received(campaign))
    herd.play("advance 8d", f'leave "{victim}"')
    campaign.play(NO_SCENE, Advance(by="14d"), ["2"])
    return [*got, received(campaign), received(campaign, SPECTATOR)]


def test_nothing_that_a_player_gets_changes_with_a_hidden_scene_a_prepared_one_or_a_true_name():
    one = chronicle(
        "Azazel",
        "Old Scratch",
        "Korvus",
        "Odile",
        hidden=[("possession target.name=Spy", "attempt 20 1", "note Got him.", "undo")],
        prepared=[],
    )
    other = chronicle(
        "Zepar",
        "Mab",
        "Ba'al",
        "Jo Bloggs",
        hidden=[("exorcism exorcist.name=Spy", *LOSES, "say Aha!", "jump", "roll d6 2")],
        prepared=["The crypt", "The attic"],
    )
    for mine, theirs in zip(one, other, strict=True):
        for each, twin in zip(mine, theirs, strict=True):
            assert each == twin


def test_an_ally_goes_by_an_alias_in_a_party_that_the_foe_plays_against():
    def party(name):
        campaign = Campaign(seed=0)
        campaign.set_date({"now": "2027-01-04 22:00"})
        ally = f"{{name='{name}', alias='Stranger', ego=15, spd=3}}"
        game = Game(f'exorcism allies+="{ally}" table.foe_plays=tactic', campaign)
        got = []
        for _ in range(8):
            play.play_on(game.session, game.number)
            if turn := game.turn.obvious:
                game.play(turn.verb(), seat=player("exorcist", "allies"), ask=["allies"])
            while game.position.waiting:
                screen = seat_view.screen(game.position, player("allies"))
                got.append(replace(screen, head=0, mark=0))
                game.answer("10")
        assert got
        return got + received(campaign)

    for each, twin in zip(party("Tom"), party("Brother Odo"), strict=True):
        assert each == twin


@pytest.mark.parametrize(
    ("game", "foe", "hero", "script"),
    [
        ("exorcism", "possessor", "exorcist", ("skip", "press 9 12")),
        ("possession", "entity", "target", ("attempt 3 12",)),
        ("purification", "possessed", "attacker", ("exchange 9 9",)),
        ("assuaging", "victims.2", "selenim", ("feed Porter 40",)),
    ],
)
def test_a_modifier_goes_by_the_alias(campaign, game, foe, hero, script):
    scene = Game(f"{game} {foe}.name=Zarquathel {foe}.alias=Voice", campaign)
    scene.play(f"set {hero}.modifiers=\"Zarquathel's curse:-1, Voice's curse:-2\"", *script)
    told = str(received(campaign))
    assert "arquathel" not in told
    assert getattr(scene.position.seen_by(SPECTATOR), hero).modifiers == {"Voice's curse": -3}


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("_Zarquáthel_ laughs", "_Voice_ laughs"),
        ("*ZARQUATHEL*!", "*Voice*!"),
        ("Zarquáthel2", "Voice2"),
        ("Zarquáthelが笑う", "Voiceが笑う"),
        ("Zarquáthelian rites", "Zarquáthelian rites"),
    ],
)
def test_a_true_name_is_caught_however_it_is_set_off(campaign, said, read):
    game = Game("exorcism possessor.name=Zarquáthel possessor.alias=Voice", campaign)
    assert game.play(f"say {said}").log(SPECTATOR).endswith(f"The GM: {read}")


def test_revealing_names_unmasks_only_those_who_are_in_the_scene(campaign):
    Game("exorcism possessor.name=Zepar possessor.alias=Guest", campaign)
    game = Game("exorcism possessor.name=Mormo possessor.alias=Voice", campaign)
    game.play("say Mormo calls on Zepar.", "reveal names")
    assert "Mormo calls on Guest." in game.log(SPECTATOR)


def beats(game, seat):
    (chart,) = [x for x in seat_view.screen(game.position, seat).pieces if isinstance(x, Schedule)]
    return {
        lane.title: {at: beat for at, beat in enumerate(lane.beats, 1) if beat}
        for lane in chart.lanes
    }


def test_the_speed_chart_shows_a_secret_phase_once_it_has_come(campaign):
    game = Game("exorcism start_segment=5 possessor.spd=4 exorcist.spd=2", campaign)
    agnes = {6: "now", 12: "to come"}
    assert beats(game, SPECTATOR) == {"Sister Agnes": agnes, DAEMON: {}}
    assert beats(game, GM)[DAEMON] == {3: "done", 6: "done", 9: "to come", 12: "to come"}
    game.play("initiate", "act")
    assert beats(game, SPECTATOR)[DAEMON] == {9: "done", 12: "now"}
    assert beats(game.play("reveal possessor"), SPECTATOR) == beats(game, GM)
