"""P11 and P12: several hosts, failed saves that wear off, and an energy form's one body."""

import pytest
from helpers import Game, draft, member, odds_of, rename
from pytest import approx
from systems.tables import (
    MONDAY,
    PLAYERS,
    conditions,
    movers,
    moves,
    possession,
    pulled,
    refuse,
    refuse_move,
    seat,
    shapes,
)
from systems.told import known_to_players, lines, says, spoken_of

from vade.core.schema.changes import Change
from vade.core.views.shapes import Fact, Grid, Remark
from vade.core.views.visibility import GM_ONLY
from vade.solver.odds import odds

WEAKEST = {"entity": "weakest"}


def party(target=(), bo=(), cy=(), entity=(), **more):
    others = [{"name": "Bo", **dict(bo)}, {"name": "Cy", **dict(cy)}]
    return possession(target, entity, others=others, calendar={"now": MONDAY}, **more)


def modifiers(game):
    return [host["modifier"] for host in game.odds.hosts]


def test_p11_surroundings_count_once_for_everyone():
    game = Game(party({"save": 1}, {"circumstances": ["circle"]}, surroundings=["circle"]))
    assert modifiers(game) == [7, 6, 6]
    assert modifiers(game.play("set surroundings-=circle")) == [1, 6, 0]


def test_p11_the_odds_list_each_host_and_follow_the_tactic():
    scene = party({"save": 5}, {"save": -1}, attempts=2)
    found = odds_of(scene)
    assert found.as_json()["hosts"] == [
        {"name": "Ann", "modifier": 5, "chance": 105 / 400},
        {"name": "Bo", "modifier": -1, "chance": 210 / 400},
        {"name": "Cy", "modifier": 0, "chance": 190 / 400},
    ]
    assert found.outcomes["resisted"] == approx((295 / 400) ** 2)
    found = odds_of(scene | {"tactics": WEAKEST})
    assert (found.outcomes["resisted"], found.facts) == (approx((190 / 400) ** 2), {"modifier": 5})
    assert "hosts" not in odds_of(possession()).as_json()


@pytest.mark.parametrize(
    ("saves", "line", "host"),
    [
        ((0, 0, 0), "attempt", "Ann"),
        ((1, 0, 0), "attempt", "Bo"),
        ((1, 1, 0), "attempt", "Cy"),
        ((0, 1, 2), "attempt at=cy", "Cy"),
        ((2, 1, 0), "attempt target", "Ann"),
    ],
)
def test_p11_an_attempt_is_on_one_person_and_the_first_success_ends_it(saves, line, host):
    game = Game(party(*({"save": save} for save in saves), attempts=5, tactics=WEAKEST))
    assert game.play("attempt at=Bo 1 1").state == {"attempts": 1, "host": None}
    assert game.play(f"{line} 20 1").state == {"attempts": 2, "host": host}
    assert [who.name for who in game.scene.people if who.possessed_by] == [host]
    assert Fact(host, "Possessed by Imp") in shapes(game, seat=PLAYERS)
    assert moves(game) == {"throw_off"}


def test_p11_a_target_needs_no_name():
    game = Game(party({"name": None})).play("attempt 20 1")
    assert game.state["host"] == "the target"


@pytest.mark.parametrize(
    ("scene", "match", "field"),
    [
        (party(surroundings=["alone", "not_alone"]), "alone and not_alone", "surroundings"),
        (
            party(cy={"circumstances": ["alone"]}, surroundings=["among_friends"]),
            "alone and among_friends.*surroundings",
            "others.2.circumstances",
        ),
        (
            party(
                bo={"alignment": "good"},
                entity={"alignment": "evil"},
                surroundings=["same_alignment"],
            ),
            "same_alignment, in the surroundings, contradicts",
            "others.1.circumstances",
        ),
        (party(bo={"living": False}), "living", "others.1.living"),
        (party(cy={"hp": 3}), "max_hp", "others.2.max_hp"),
        (party(bo={"name": "ann"}), "Two characters", "others.1.name"),
        (possession(others=[{"save": 1}]), "needed", "others.1.name"),
        (possession(others=[{"name": f"N{n}"} for n in range(21)]), "limit is 20", "others"),
        (party(state={"host": "Bo"}), "only in play", "state.host"),
    ],
)
def test_p11_a_bad_party_is_refused(scene, match, field):
    refuse(scene, match, field)


def test_p11_a_move_at_nobody_is_refused():
    game = Game(party())
    refuse_move(game, "attempt at=Boo", r"Did you mean Bo\?", "at")
    refuse_move(game, "fail spell at=Imp", "nobody whom the entity could take", "at")
    refuse_move(game.play("attempt Bo 20 1"), "throw_off Cy", "Cy is not possessed", "at")


def test_p11_only_the_gm_sees_who_is_most_open():
    def played(alignment, tactic):
        people = {"save": 3}, {"save": 2, "alignment": "good"}, {"save": 1}
        return Game(party(*people, {"alignment": alignment}, tactics={"entity": tactic}))

    game, other = played("good", "weakest"), played("evil", "target")
    (ranking,) = shapes(game, Grid)
    assert ranking.rows == [("Bo", "+0", "47.5%"), ("Cy", "+1", "42.8%"), ("Ann", "+3", "34.0%")]
    assert Fact("Bo's modifier", "+2 save, ? alignment, which the GM adds") in shapes(
        game, seat=PLAYERS
    )
    assert Fact("Cy's modifier", "+1 save, +1 in all") in shapes(game, seat=PLAYERS)
    for each in (game, other):
        each.play("attempt at=Bo 1 12")
    assert known_to_players(game) == known_to_players(other)


def test_p11_players_run_the_others_by_default():
    assert Game(party()).scene.table.players == ("target", "others")
    game = Game(possession())
    assert game.scene.table.players == ("target",)
    assert game.play("""set 'others+={name="Bo"}'""").scene.table.players == ("target", "others")
    game.play("set table.players=target", """set 'others+={name="Cy"}'""")
    assert game.scene.table.players == ("target",)


def test_p11_others_whom_the_gm_runs_are_secret():
    game, other = (Game(party(bo={"save": n}, table={"players": ["target"]})) for n in (1, 5))
    game.play("fail horror at=Bo", "attempt Bo 1 9")
    other.play("fail spell at=Bo", "attempt Bo 1 14")
    assert known_to_players(game) == known_to_players(other)


def test_p11_the_levers_go_to_whoever_is_tried_and_to_everyone():
    game = Game(party({"save": 2}, tactics=WEAKEST))
    assert pulled(game, "With circle (+6) for Bo").others[0].circumstances == ("circle",)
    assert pulled(game, "Bo: Save +1").others[0].save == 1
    assert pulled(game, "With circle (+6) for everyone").surroundings == ("circle",)
    assert pulled(game, "It tries the target").tactics.entity == "target"
    varied = draft(party(tactics=WEAKEST)).scene([Change.set("others.Cy.save", -1)])
    assert odds(varied).outcomes["possessed"] == approx(210 / 400)


def test_p11_one_record_serves_on_either_side():
    first = Game(party(bo={"save": 3})).play("fail horror at=Bo", "attempt Bo 20 1")
    second = Game(possession({"name": "Bo"}, {"name": "Ghoul"}), first.campaign)
    assert (second.facts["modifier"], second.scene.target.possessed_by) == (1, "Imp")
    assert lines(second, kind="notice") and not lines(second, kind="notice", seat=PLAYERS)
    second.play("withdraw", "throw_off")
    assert "Bo throws off Imp" in second.log(PLAYERS)  # they saw it take him (T18)
    third = Game(party(), first.campaign)
    assert (third.scene.others[0].threw_off, third.scene.entity.hosts) == (True, ())
    command = 'set "others.Bo.circumstances+=fought_off_before"'
    assert says(third, "T7", "you may tick Fought off before")
    assert modifiers(third.play(command)) == [0, 5, 0]


def test_t15_an_alias_hides_the_entity_and_its_spells_still_count():
    game = Game(party(entity={"alias": "The Voice"}, bo={"alias": "Stranger"}))
    game.play("fail spell at=Bo", "attempt Bo 20 1")
    known = str(known_to_players(game))
    assert "-1 failed spells, -1 in all" in known and "Possessed by The Voice" in known
    assert "Imp" not in known and "Bo " not in known


def test_t6_a_new_name_keeps_a_host_and_a_failed_spell():
    campaign = Game(party()).play("fail spell", "attempt Bo 20 1").campaign
    rename(campaign, "Bo", "Boris")
    rename(campaign, "Imp", "Ghoul")
    game = Game(possession(entity={"name": "Ghoul"}), campaign)
    assert (game.scene.entity.hosts, game.facts["modifier"]) == (("Boris",), -1)


def test_t7_with_several_possessed_the_gm_says_who_throws_it_off():
    held = {"possessed_by": "Ghoul"}
    game = Game(party(bo=held, cy=held)).play("withdraw")
    refuse_move(game, "throw_off", "Bo or Cy", "at")
    assert [who.threw_off for who in game.play("throw_off Cy").scene.people] == [False, False, True]


def test_t11_each_named_modifier_is_in_the_sums():
    game = Game(
        party(bo={"modifiers": {"iron cross": 2}}, entity={"modifiers": {"eclipse": 3}, "might": 1})
    )
    assert game.odds.hosts[1] == {"name": "Bo", "modifier": 2, "chance": 229 / 400}
    log = game.play("attempt Bo 9 10").log()
    assert "+1 might, +3 eclipse, makes 13" in log and "+2 iron cross, makes 12" in log
    assert Fact("Imp's eclipse", "+3") in shapes(game)
    assert "eclipse" not in str(known_to_players(game))


@pytest.mark.parametrize(("save", "hours", "worth"), [("spell", 72, -1), ("horror", 24, -2)])
def test_p12_a_failed_save_wears_off_by_the_clock(save, hours, worth):
    game = Game(party()).play(f"fail save={save} at=Bo")
    assert modifiers(game.play(f"advance by={hours * 60 - 1}min")) == [0, worth, 0]
    assert len(conditions(game, game.scene.others[0])) == 1
    assert modifiers(game.play("advance by=1min")) == [0, 0, 0]
    assert conditions(game, game.scene.others[0]) == []


def test_p12_spells_add_to_those_typed_and_fright_counts_once():
    game = Game(party({"failed_spells": 2, "circumstances": ["frightened"]}))
    game.play("fail spell", "advance by=2d", "fail spell", "fail horror", "fail horror")
    assert game.facts["modifier"] == -4 - 2
    assert game.play("advance by=1d").facts["modifier"] == -3 - 2


def test_p12_a_spell_counts_against_its_own_entity_and_a_horror_against_any():
    first = Game(party()).play("fail spell", "fail horror")
    assert Game(possession(), first.campaign).facts["modifier"] == -3
    assert Game(possession(entity={"name": "Ghoul"}), first.campaign).facts["modifier"] == -2


def test_p12_only_the_gm_fails_a_save():
    game = Game(party())
    assert movers(game)["fail"] == ()
    refuse_move(game, "fail spell", "not open to you", seat=seat("target"))


def test_p12_a_scene_may_give_earlier_failed_saves():
    saves = [{"save": "spell"}, {"save": "spell", "date": "2027-01-01 22:00"}]
    assert Game(party({"failed_saves": saves})).facts["modifier"] == -1
    later = {"failed_saves": [{"save": "horror", "date": "2027-01-05"}]}
    refuse(party(bo=later), "after now", "others.1.failed_saves")


def test_p12_the_gm_is_reminded_of_typed_figures_while_the_scene_runs():
    game = Game(party({"hours_awake": 30}, {"failed_spells": 2})).play("advance by=4d")
    assert modifiers(game) == [-2, -2, 0]
    (reminder,) = game.position.system.clock_reminders(game.scene)
    assert "hours_awake (Ann 30) or failed_spells (Bo 2)" in str(reminder.text)
    assert reminder.about == (GM_ONLY,)
    assert not list(game.position.system.clock_reminders(game.play("withdraw").scene))


def test_p12_an_energy_form_is_warned_of_its_host_and_can_free_them():
    first = Game(party()).play("attempt Bo 20 1")
    second = Game(possession({"name": "Di"}), first.campaign)
    assert [spoken_of(line) for line in lines(second, "P12")] == [["Imp", "Bo"]]
    assert conditions(second, second.scene.entity) == ["Possessing Bo"]
    assert len(shapes(second.play("attempt 20 1"), Remark)) == 1
    second.play("free")
    assert "Bo" not in str(known_to_players(second))
    assert (second.scene.entity.hosts, moves(second)) == (("Di",), {"throw_off"})
    bo = Game(party(), first.campaign).scene.others[0]
    assert (bo.possessed_by, bo.threw_off) == (None, False)


def test_p12_a_host_in_the_scene_can_be_freed_too():
    game = Game(party(cy={"possessed_by": "Imp"}))
    assert lines(game, "P12") and not lines(game.play("set target.save=1"), "P12")
    assert game.play("free").scene.others[1].possessed_by is None
    refuse_move(game, "free", "not open")


def test_p12_a_fragment_can_hold_several():
    first = Game(party()).play("attempt Bo 20 1")
    second = Game(possession(entity={"form": "fragment"}), first.campaign)
    assert (lines(second, "P12"), "free" in moves(second)) == ([], False)
    assert second.play("attempt 20 1").scene.entity.hosts == ("Bo", "Ann")
    assert lines(second.play("set entity.form=energy"), "P12")


@pytest.mark.parametrize(
    ("loss", "held"), [("attempt 20 1", True), ("set target.possessed_by=none", False)]
)
def test_p12_a_host_is_held_until_freed_even_if_another_takes_them_too(loss, held):
    first = Game(possession()).play("attempt 20 1")
    waiting = Game(possession({"name": "Di"}), first.campaign)
    assert "free" in moves(waiting)
    Game(possession(entity={"name": "Ghoul"}), first.campaign).play(loss)
    assert ("free" in moves(waiting)) == held


def test_p3_players_do_not_learn_by_how_much_either_side_is_ahead():
    for dice, lead in (("20 1", "Imp is ahead by 19"), ("1 20", "Ann is ahead by 19")):
        game = Game(possession()).play(f"attempt {dice}")
        assert lead in game.log()
        assert "ahead" not in game.log(PLAYERS)
    assert says(Game(possession()).play("attempt 9 9"), "P3", "a tie, which goes to Ann")


def test_p4_the_last_attempt_says_who_has_resisted():
    for scene, who in ((party(attempts=1), "everyone has"), (possession(attempts=1), "and has")):
        (ending,) = lines(Game(scene).play("attempt 1 20"), "P4", "ending")
        assert f"{who} resisted" in ending.text


def test_p12_a_failed_save_is_logged_and_only_a_spell_has_a_caster():
    game = Game(party()).play("fail save=spell")
    assert says(game, "P12", "Ann fails a save against a spell of Imp's")
    assert says(game.play("fail save=horror"), "P12", "Ann fails a save against horror")
    saves = game.play("set attempts=5").scene.target.failed_saves
    assert [failed.caster for failed in saves] == ["Imp", None]


def test_t7_a_host_leaves_the_record_of_an_absent_entity_only_on_throwing_it_off(campaign):
    Game(possession(entity={"name": "Ghoul"}), campaign).play("attempt 20 1")
    game = Game(possession(), campaign).play("set attempts=5")
    assert member(campaign, "Ghoul").hosts == ("Ann",)
    game.play("withdraw", "throw_off")
    assert member(campaign, "Ghoul").hosts == ()


def test_p12_freeing_a_host_is_told_to_the_gm_alone(campaign):
    Game(possession({"name": "Di"}), campaign).play("attempt 20 1")
    game = Game(possession(), campaign).play("free")
    assert says(game, "P12", "Imp leaves Di")
    assert lines(game, seat=PLAYERS) == []
