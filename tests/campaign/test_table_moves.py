"""Undo past asides, say, roll, mend, players' own dice, and the foe that plays itself."""

from typing import ClassVar

import pytest
from helpers import Game, member, player, rename, vade_json
from seance import Call, Medium, Seance, SeanceSystem

from vade import systems
from vade.app import links, people, seats
from vade.app.playing import play
from vade.app.screens import logs, seat_view
from vade.app.session import Session
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput, Conflict, IllegalMove, TooLarge
from vade.core.moves import Say
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.cli.playing.terminal import Terminal
from vade.house import Move, Turn, field
from vade.systems.purification.moves import Exchange

ATTACKER, POSSESSED, TARGET = player("attacker"), player("possessed"), player("target")
BOTH = ("attacker", "possessed")
DUEL = "purification table.players=attacker,possessed"


def dice(game):
    """Those of the last move, or of the one that waits."""
    return [roll.total for roll in game.campaign.last(game.number).rolls]


def wanted(game):
    waiting = game.position.waiting
    return waiting and (waiting.wanted.side, waiting.wanted.die)


# T4


def test_undo_passes_over_talk_and_controls_and_they_do_not_end_a_redo(campaign):
    game = Game("purification", campaign).play("exchange 20 1 15", "say Ouch", "roll d6")
    campaign.hand_over(game.number, "possessed")
    campaign.switch(game.number, "real_dice", ["attacker"])
    assert game.play("undo").state["exchanges"] == 0
    campaign.switch(game.number, "players_roll", False)
    assert game.play("say Again", "redo").state["exchanges"] == 1
    assert (game.scene.table.players, game.scene.table.real_dice) == (BOTH, ("attacker",))
    assert "Ouch" in game.log()


def test_a_typed_set_of_the_seats_is_undone_whatever_the_controls_did_since(campaign):
    game = Game("purification", campaign).play("set table.players+=possessed")
    campaign.hand_over(game.number, "attacker", to_players=False)
    assert game.play("undo").scene.table.players == ()
    campaign.hand_over(game.number, "possessed")
    assert game.play("redo").scene.table.players == ("possessed",)


def test_a_control_changes_nothing_but_itself_and_repeats_no_warning(campaign):
    Game("possession", campaign).play("attempt 20 1")
    game = Game("possession target.name=Kit", campaign)
    before = game.scene
    entry = campaign.switch(game.number, "foe_plays", "tactic")
    assert len(entry.lines) == 1
    assert game.scene.but(table=before.table) == before
    with pytest.raises(BadInput, match="foe_plays"):
        campaign.switch(game.number, "foe_plays", "sometimes")


# T12


def test_say_is_in_the_speakers_name_and_makes_no_move_stale(campaign):
    game = Game("purification", campaign)
    head = game.position.head
    game.play("say It's over, Korvus # truly", seat=ATTACKER).play("say 3 crows watch.")
    assert "Serafa: It's over, Korvus # truly\nThe GM: 3 crows watch." in game.log(SPECTATOR)
    campaign.play(game.number, Exchange(), follows=head)
    campaign.play(game.number, Say(text="Late"), follows=head)
    with pytest.raises(Conflict):
        campaign.play(game.number, Exchange(), follows=head)


@pytest.mark.parametrize("seat", [SPECTATOR, POSSESSED])
@pytest.mark.parametrize("line", ["say Hello", "roll d6"])
def test_only_those_with_a_seat_may_talk(campaign, seat, line):
    with pytest.raises(IllegalMove):
        Game("purification", campaign).play(line, seat=seat)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('roll d20+3 for="Horror Factor" 11', "rolls d20+3 for Horror Factor: 11 + 3 = 14"),
        ("roll 2d6+1d4-1 3+4 2", "rolls 2d6+d4-1: (3+4) + 2 - 1 = 8"),
        ("roll 2d6 + 3 7", "rolls 2d6+3: 7 + 3 = 10"),
        ("roll 1D6-d4 1 4", ": 1 - 4 = -3"),
        ("roll d% 00", "rolls d100: 100"),
    ],
)
def test_roll_logs_any_dice_and_changes_nothing(campaign, line, told):
    game = Game("purification", campaign)
    before = game.scene
    assert told in game.play(line).log(SPECTATOR)
    assert game.scene == before


@pytest.mark.parametrize(
    "line",
    ["roll 1000d1000", "roll 60d6+41d4", "roll d1001", "roll 0d6", "roll 5", "roll", "roll d6 7"],
)
def test_a_bad_roll_is_refused(campaign, line):
    game = Game("purification", campaign)
    with pytest.raises((BadInput, TooLarge)):
        game.play(line)
    assert len(campaign.log(game.number)) == 1


def test_a_secret_roll_is_the_rollers_and_the_gms(campaign):
    game = Game("purification", campaign).play("roll 100d1000 secret=yes", "reveal all")
    assert "rolls" not in game.log(SPECTATOR)
    serafa, korvus = (seats.seat_named(game.session, x.name) for x in game.scene.cast())
    game.play("set table.players=all", "roll d6 secret=yes", "undo", "redo")
    game.play("roll d8 secret=yes", seat=serafa)
    assert ["d8" in game.log(each) for each in (GM, serafa, korvus)] == [True, True, False]


def test_only_a_bare_roll_answers_a_die(campaign):
    game = Game("possession", campaign).play("attempt 1", ask=["target"])
    session = Terminal(game.session, game.number, play.How(), quiet=True)
    session.run("roll d20")
    session.run("say Go on")
    assert wanted(game) == ("target", "d20")
    session.run("roll")
    assert game.state["attempts"] == 1


# T13


def test_a_mend_keeps_every_other_die_and_the_log_keeps_both(campaign):
    game = Game("exorcism", campaign).play("skip", "press 17")
    _, hidden = dice(game)
    assert dice(game.play("mend 17 11")) == [11, hidden]
    straight = Game("exorcism").play("skip", f"press 11 {hidden}")
    assert game.state == straight.state
    logged = logs.log(campaign.log(game.number), game.position.sight(GM))
    assert [move.struck for move in logged[-2:]] == [True, False]
    assert "17 should be 11" in game.log(SPECTATOR)
    assert game.play("undo").state == Game("exorcism").play("skip", f"press 17 {hidden}").state
    assert game.play("redo").state == straight.state


def test_a_mend_takes_back_what_the_wrong_die_did(campaign):
    game = Game("purification", campaign).play("exchange 1 20 20")
    assert member(campaign, "Serafa").dead
    game.play("mend 20 2 die=3")
    assert (game.turn.outcome, member(campaign, "Serafa").dead) == (None, False)
    assert game.state["exchanges"] == 1


def test_a_roll_for_another_roller_is_made_afresh(campaign):
    game = Game("purification", campaign).play("exchange 20 10 20", "mend 20 1")
    effect = campaign.last(game.number).rolls[2]
    assert (effect.side, effect.typed) == ("possessed", False)


def test_mending_back_and_forth_rolls_no_die_again(campaign):
    game = Game("purification", campaign).play("exchange 20 10")
    first = dice(game)
    second = dice(game.play("mend 20 1"))
    for _ in range(3):
        assert dice(game.play("mend 1 20")) == first
        assert dice(game.play("mend 20 1")) == second
    assert game.state["exchanges"] == 1
    counted = sum(
        sum(tally.seen.values()) for tally in audit.dice_report(campaign) if not tally.typed
    )
    assert counted == len(first) + len(second) - 4


def test_one_face_of_several_can_be_mended(campaign):
    game = Game("exorcism", campaign).play("skip", "press 6+5+1 12", "mend 5 2")
    assert dice(game) == [9, 12]


def test_a_move_that_waits_can_be_mended_and_goes_on_waiting(campaign):
    game = Game("purification", campaign).play("exchange 2", ask=BOTH).play("mend 2 20")
    assert (dice(game), wanted(game)) == ([20], ("possessed", "d20"))
    game.answer("3").play("mend 3 4").answer("2")
    assert (dice(game), game.state["exchanges"]) == ([20, 4, 2], 1)
    assert game.play("undo").state["exchanges"] == 0


def test_a_mend_that_waits_for_a_new_die_can_be_cancelled(campaign):
    game = Game("purification table.real_dice=all", campaign).play("exchange 20 10 2")
    before = game.scene
    assert wanted(game.play("mend 20 1")) == ("possessed", "d20")
    assert game.play("undo").scene == before
    game.play("mend 20 1", "mend 1 19")
    assert (dice(game), wanted(game)) == ([19, 10, 2], None)


def test_a_mend_is_refused_once_another_scene_has_built_on_the_move(campaign):
    game = Game("purification table.real_dice=all", campaign).play("exchange 20 10 15 1")
    game.play("mend 20 1")
    Game("purification attacker.name=Nyx", campaign).play("exchange 20 1 15 2")
    with pytest.raises(IllegalMove, match="scene 2 has since used Korvus"):
        game.answer("2")
    with pytest.raises(IllegalMove, match="scene 2 has since used Korvus"):
        game.play("undo", "mend 20 1")


def test_a_mend_never_falls_on_someone_who_has_since_taken_the_name(campaign):
    game = Game("assuaging", campaign).play("feed Odile 10")
    rename(campaign, "Ysolde", "Isolde")
    game.play("mend 10 11")
    rename(campaign, "Odile", "Odette")
    rename(campaign, "Porter", "Odile")
    with pytest.raises(IllegalMove, match="renamed"):
        game.play("mend 11 12")


def test_an_advance_can_be_mended_and_other_scenes_hear_of_it_once(campaign):
    herd = Game("assuaging", campaign)
    game = Game("exorcism", campaign).play("advance 20d 1")
    now, pool = campaign.calendar().now, herd.scene.selenim.pool
    game.play("mend 1 3")
    assert (campaign.calendar().now, herd.scene.selenim.pool) == (now, pool - 2)
    assert herd.log().count("It is now") == 1
    game.play("undo")
    assert (herd.scene.selenim.pool, herd.log().count("It is now")) == (pool, 1)


@pytest.mark.parametrize(
    ("script", "line", "cause"),
    [
        ((), "mend 1 2", "Nobody typed a die"),
        (("exchange",), "mend 1 2", "Nobody typed a die"),
        (("exchange 20 10 2", "note Hm"), "mend 20 2", "Nobody typed a die"),
        (("exchange 20 10 2",), "mend 7 2", "Nobody typed"),
        (("exchange 20 10 2",), "mend 20 21", "cannot show"),
        (("exchange 20 10 2",), "mend 20 2 die=4", "Only these were typed"),
        (("exchange 20 10 2",), "mend 20", "new"),
        (("exchange 20 10 2",), "mend 20 19 5", "no roll for"),
    ],
)
def test_a_bad_mend_names_the_cause(campaign, script, line, cause):
    game = Game("purification", campaign).play(*script)
    head = game.position.head
    with pytest.raises((BadInput, IllegalMove), match=cause):
        game.play(line)
    assert game.position.head == head


def test_only_the_gm_mends(campaign):
    with pytest.raises(IllegalMove, match="Only the GM"):
        Game("purification", campaign).play("exchange 9", "mend 9 19", seat=ATTACKER)


def test_a_players_spare_dice_are_left_unused_and_the_gms_are_refused(campaign):
    game = Game("purification attacker.modifier=-20", campaign)
    game.play("exchange 9 19", seat=ATTACKER)
    assert [roll.total for roll in campaign.last(game.number).rolls if roll.typed] == [9]
    with pytest.raises(BadInput, match="no roll for"):
        Game("purification").play("exchange 20 1 2 19")


def test_a_players_die_that_does_not_fit_makes_the_move_wait_with_the_hidden_die_kept(campaign):
    game = Game("purification attacker.modifier=20", campaign).play("exchange 19 44", seat=ATTACKER)
    rolled = dice(game)
    assert "cannot show" in seat_view.screen(game.position, ATTACKER).waiting.misfit
    for attempt in (
        lambda: game.play("exchange 19 2", seat=ATTACKER),
        lambda: game.answer("0", seat=ATTACKER),
    ):
        with pytest.raises((IllegalMove, BadInput)):
            attempt()
    assert dice(game.answer("2", seat=ATTACKER)) == [*rolled, 2]


# T14


def test_an_attempt_waits_for_its_targets_player_who_does_not_see_the_entitys_die(campaign):
    game = Game("possession", campaign).play("attempt", seated=["target"])
    waiting = seat_view.screen(game.position, TARGET).waiting
    assert (wanted(game), waiting.yours, waiting.lines) == (("target", "d20"), True, [])
    with pytest.raises(IllegalMove, match="not your roll"):
        game.answer("20", seat=SPECTATOR)
    assert game.answer("20", seat=TARGET).state["attempts"] == 1
    assert game.play("attempt 1", seated=["target"]).answer().state["attempts"] == 2
    campaign.switch(game.number, "players_roll", False)
    assert game.play("attempt 1", seated=["target"]).turn.outcome == "resisted"


def test_one_player_cannot_fight_a_whole_purification_alone(campaign):
    game = Game(DUEL, campaign).play("exchange 20 2", seat=ATTACKER, seated=BOTH)
    for seat in (POSSESSED, SPECTATOR):
        assert "20" not in str(seat_view.screen(game.position, seat).waiting.lines)
        assert not seat_view.screen(game.position, seat).waiting.wanted.held
    for line in ("exchange", "flee"):
        with pytest.raises(IllegalMove, match="waiting for a die"):
            game.play(line, seat=ATTACKER, seated=BOTH)
    assert dice(game.answer("1", seat=POSSESSED)) == [20, 1, 2]


def test_the_second_roller_may_type_first(campaign):
    game = Game(DUEL, campaign).play("exchange 20 2", seat=POSSESSED, seated=BOTH)
    assert wanted(game) == ("attacker", "d20")
    assert dice(game.answer("1", seat=ATTACKER)) == [1, 20, 2]


def test_a_mend_keeps_the_dice_that_a_player_has_typed_ahead(campaign):
    game = Game(DUEL, campaign).play("exchange 19 2", seat=ATTACKER, seated=BOTH)
    assert dice(game.play("mend 19 20").answer("1", seat=POSSESSED)) == [20, 1, 2]


@pytest.mark.parametrize("line", ["flee", "submit"])
def test_a_player_who_has_yet_to_roll_may_flee_or_submit_instead(campaign, line):
    game = Game(DUEL, campaign).play("exchange 20", seat=ATTACKER, seated=BOTH)
    assert line in [each.verb for each in seat_view.screen(game.position, POSSESSED).open_moves]
    game.play(line, seat=POSSESSED, seated=BOTH)
    assert (bool(game.turn.outcome), wanted(game), game.state["exchanges"]) == (True, None, 0)
    assert (game.play("undo").turn.outcome, wanted(game)) == (None, None)


# The foe


def foe_moves(game, shared=False):
    played = play.play_on(Session(game.campaign, shared=shared), game.number)
    return [entry.verb for entry in played.entries]


@pytest.mark.parametrize("way", ["tactic", "best"])
def test_the_foe_plays_until_a_player_is_to_move(campaign, way):
    game = Game("exorcism", campaign).play("skip", "press 10 12")
    assert foe_moves(game) == []
    campaign.switch(game.number, "foe_plays", way)
    assert len(foe_moves(game)) == 1
    assert game.turn.side == "exorcist" or game.state["possessor_tally"] >= 10


def test_the_foe_stops_for_a_decision_a_players_die_and_a_side_that_a_player_runs(campaign):
    won = Game("exorcism table.foe_plays=tactic", campaign)
    assert foe_moves(won.play("skip", "press 17 12", "fight 4 15 11")) == []
    cellar = Game("possession table.foe_plays=tactic", campaign)
    assert foe_moves(cellar, shared=True) == []  # nobody has sat down yet
    links.hand_out(Session(campaign, shared=True), "@corporal_reyes", cellar.number)
    assert (cellar.position.waiting.verb, wanted(cellar)) == ("attempt", ("target", "d20"))
    assert foe_moves(cellar.next("table.players=all")) == []
    assert foe_moves(Game("purification table.foe_plays=tactic", campaign)) == []
    assert foe_moves(Game("assuaging table.foe_plays=best", campaign)) == []


def test_the_foe_flees_when_its_tactic_says_so(campaign):
    game = Game("purification table.foe_plays=tactic tactics.possessed_flees_after=1", campaign)
    assert foe_moves(game.play("exchange 20 1 15")) == ["flee"]


def test_at_the_terminal_the_foe_opens_a_scene_and_talk_does_not_end_a_redo():
    sets = ("--set", "table.foe_plays=tactic", "--set", "target.save=20")
    assert vade_json("play", "possession", *sets)["outcome"] == "resisted"
    script = "undo\nundo\nsay Wait\nroll d6\nredo\n"
    assert vade_json("play", "possession", *sets, script=script)["state"]["attempts"] == 2


# A house game's own move or field wins


def own_move(verb):
    return type(verb.title(), (Move,), {"__doc__": "The house's own."})


OWN = [own_move(verb) for verb in ("say", "roll", "mend", "players", "advance")]


class Psychic(Medium):
    alias: str = field("none", "Stage name")
    notes: int = field(0, "Notes sung", low=0, high=9)


class Sitting(Seance):
    medium: Psychic = field(Psychic, "Medium")


class SittingSystem(SeanceSystem):
    name, scene, moves = "sitting", Sitting, (Call, *OWN)
    example: ClassVar = 'system = "sitting"\nmedium = {name = "Ora", alias = "Zelda", notes = 3}\n'

    def turn(self, scene):
        return Turn("The circle waits", dict.fromkeys(self.moves, ("medium",)), "medium")


@pytest.fixture
def sitting(monkeypatch):
    find, system = systems.find, SittingSystem()
    monkeypatch.setattr(systems, "find", lambda name: system if name == "sitting" else find(name))
    with Campaign() as campaign:
        yield Game("sitting", campaign)
        assert audit.audit(campaign)[1] == []


@pytest.mark.parametrize("verb", [move.verb() for move in OWN])
def test_a_house_games_own_move_wins(sitting, verb):
    Terminal(sitting.session, sitting.number, play.How(), quiet=True).run(f"{verb} 6 1")
    sitting.play(verb, seat=player("medium"))
    assert sitting.play("undo").state["rapport"] == 1
    screen = seat_view.screen(sitting.position, GM, with_odds=False)
    assert [each.verb for each in (*screen.open_moves, *screen.talk)].count(verb) == 1
    assert not sitting.campaign.has_advanced()


def test_a_house_games_own_alias_and_notes_are_figures_like_any_other(sitting):
    sitting.play("set medium.notes=4")
    assert sitting.position.title_for(SPECTATOR) == "Seance: Ora and the spirit"
    assert "Ora's Notes sung is now 4" in sitting.log(SPECTATOR)
    people.copy(Session(sitting.campaign), people.find(Session(sitting.campaign), "Ora"), "Twin")
    assert member(sitting.campaign, "Twin").alias == "Zelda"
    assert sitting.next("medium.name=Vera").scene.medium.notes == 4
