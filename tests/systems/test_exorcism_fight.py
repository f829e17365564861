"""The fight around an exorcism (X27), the larger party, and what follows a knock-out."""

import pytest
from helpers import Game, assert_sound, odds_of, player
from systems.tables import PLAYERS, exorcism, movers, moves, refuse, refuse_move, shapes, xml
from systems.told import says

from vade.app.forms import new_scene
from vade.app.playing import play, targets
from vade.app.playing.play import How
from vade.app.reports.field_words import in_full
from vade.app.reports.odds_report import best_play_maps
from vade.app.screens import scene_page
from vade.app.screens.seat_view import screen
from vade.app.session import Session
from vade.campaign.scenes.what_if import Unstarted
from vade.core.errors import BadInput, Missing
from vade.core.moves import Set
from vade.core.schema.changes import Change, as_changes, from_json
from vade.core.views.actions import Action
from vade.core.views.pieces import Row, Schedule
from vade.core.views.shapes import Heat, Remark, Tug
from vade.core.views.visibility import GM
from vade.inputs import scene_files
from vade.systems.exorcism.moves import Act, Disrupt, Fight, Heal, Hurt, Initiate, Strike

TOM, KIT = {"name": "Tom", "ego": 10}, {"name": "Kit", "ego": 10, "bystander": True}


def fight(*foes, ann=(), imp=(), **more):
    """All act in Segments 6 and 12: Ann, any allies, Imp, then the foes."""
    return exorcism(ann, imp, foes=list(foes or [{"name": "Dog"}]), **more)


def phase(game):
    return game.state["turn"], game.state["segment"], game.state["to_act"]


def foes(game):
    return {foe["name"]: foe["stun_left"] for foe in game.state["foes"]}


def rows(game, seat=GM):
    pieces = screen(game.position, seat, with_odds=False).pieces
    return {piece.title: piece for piece in pieces if isinstance(piece, Row)}


def gist(game):
    return scene_page.scene_page(game.session, game.number, 5).last_moves.latest().gist.text


def test_x22_five_allies_who_exorcise_ten_bystanders_and_twenty_foes(tmp_path):
    allies = [TOM | {"name": f"Monk {n}"} for n in range(5)]
    allies += [KIT | {"name": f"Guest {n}"} for n in range(10)]
    game = Game(fight(*({"name": f"Dog {n}"} for n in range(20)), allies=allies))
    assert len({phase(game.play("pass")) for _ in range(37)}) == len(rows(game)) == 37
    refuse_move(game, "join Eve ego=9", "at most 5 allies")
    refuse_move(game, "join Eve ego=9 bystander=yes", "at most 10 bystanders")
    refuse_move(game, "join Eve foe=yes", "at most 20 foes")
    refuse_move(game, "set allies.Guest 1.bystander=no", "at most 5 allies")
    assert_sound(game.campaign, tmp_path)


def test_x27_foes_go_after_the_possessor_among_equals_and_only_act():
    game = Game(fight({"name": "Dog"}, {"name": "Bat", "ego": 11, "spd": 3}, start_segment=1))
    seen = [phase(game)] + [phase(game.play("pass")) for _ in range(7)]
    assert " ".join(f"{at}{who[:3]}" for _, at, who in seen) == (
        "6exo 6pos 6Dog 8Bat 12Bat 12exo 12pos 12Dog"
    )
    assert {verb: parts for verb, parts in movers(game).items() if parts} == {"act": ("foes/Dog",)}
    assert phase(game.play("act")) == (2, 4, "Bat")


def test_x27_a_foe_joins_and_can_be_given_the_phase():
    game = Game(exorcism()).play("join Dog foe=yes stun=9 spd=3")
    assert (foes(game), says(game, "X27", "joins the scene as a foe")) == ({"Dog": 9}, True)
    refuse_move(game, "set to_act=Dog", "from the next Turn")
    assert phase(game.play("pass", "pass")) == (2, 4, "Dog")
    refuse_move(game, "join Bat foe=yes bystander=yes", "for an ally", "bystander")
    refuse_move(game, "join Possessor foe=yes", "may be called", "name")
    assert phase(Game(fight(state={"to_act": "dog"}))) == (1, 12, "Dog")


def test_x27_someone_known_comes_as_a_foe_with_their_sheet_and_drains():
    first = Game(exorcism({"ego": 14, "stun": 33}, state={"possessor_tally": 9}))
    first.play("press 18 10 5", "stay")
    game = Game(exorcism({"name": "Eve"}), first.campaign).play("join ann foe=yes", "pass", "pass")
    assert foes(game) == {"Ann": 33}
    assert phase(game) == (2, 6, "exorcist")  # her EGO is 9 now, so she goes after Eve


def test_x27_a_foe_comes_from_a_hero_designer_file():
    sheet = xml(bought='<STUN LEVELS="7"/><SPD LEVELS="1"/>', ego=3, name="Dog").encode()
    draft = scene_files.overridden(
        scene_files.draft(exorcism()), [Change.set("foes.sheet", "dog.hdc")], lambda name: sheet
    )
    (dog,) = draft.scene().foes
    assert (dog.name, dog.ego, dog.spd, dog.stun) == ("Dog", 13, 3, 27)


def test_a_sheet_of_no_believer_takes_an_earlier_faith_skill_away():
    believer = scene_files.draft(exorcism({"believer": True, "faith_skill": 12}))
    change = Change.set("exorcist.sheet", "ann.hdc")
    ann = scene_files.overridden(believer, [change], lambda name: xml().encode()).scene().exorcist
    assert (ann.believer, ann.faith_skill) == (False, None)


def test_a_believers_faith_skill_outlasts_a_scene_file_that_names_their_sheet():
    campaign = Game(exorcism({"believer": True, "faith_skill": 12})).campaign
    written = exorcism({"sheet": "ann.hdc", "believer": True})
    again = campaign.start(scene_files.draft(written, opener=lambda name: xml().encode()))
    assert campaign.position(again.scene).scene.exorcist.faith_skill == 12


def test_x27_a_foe_is_out_at_no_stun_and_back_when_healed():
    game = Game(fight(state={"to_act": "Dog"})).play("hurt 19 at=Dog")
    assert (foes(game), phase(game), game.state["exorcist_tally"]) == (
        {"Dog": 1},
        (1, 12, "Dog"),
        0,
    )
    assert (foes(game.play("hurt 3 at=Dog")), phase(game)) == ({"Dog": -2}, (2, 6, "exorcist"))
    refuse_move(game, "hurt 1 at=Dog", "is out", "at")
    assert phase(game.play("pass", "pass")) == (2, 12, "exorcist")
    assert foes(game.play("set state.foes.Dog.stun_left=5")) == {"Dog": 5}
    assert phase(game.play("pass", "pass")) == (2, 12, "Dog")
    for line in ("disrupt at=Dog", "abandon at=Dog"):
        refuse_move(game, line, "not one of the party", "at")


def test_x27_a_foe_whose_record_loses_its_stun_in_its_own_phase_is_played_past():
    game = Game(fight({"name": "Dog", "stun_lost": 9}, state={"to_act": "Dog"}))
    game.campaign.edit("exorcism", "foes", "Dog", [Change.set("stun", 5)])
    assert rows(game)["Dog"].state == "Knocked out"
    assert phase(game.play("act")) == (2, 6, "exorcist")


def test_x27_the_hosts_body_changes_nothing_in_the_contest():
    refuse_move(Game(exorcism()), "hurt 5 at=possessor", "To hurt its host", "at")
    refuse(exorcism((), {"host_stun_lost": 3}), "full STUN", "possessor.host_stun")
    game = Game(exorcism((), {"host_stun": 20, "host_rec": 3}, state={"possessor_tally": 9}))
    odds = game.odds
    assert game.play("hurt 24 at=Imp").state["host_stun_left"] == -4
    assert (game.odds, says(game, "X27", "you may pass its Phases")) == (odds, True)
    assert game.play("pass", "pass").state["host_stun_left"] == -1
    assert game.play("set host_stun_left=7").scene.possessor.host_stun_lost == 13
    assert game.play("set host=Bell", "hurt 2 at=bell").state["host_stun_left"] == 5
    game.play("press 18 10 5", "jump")
    assert ("host_stun_left" in game.state, game.scene.possessor.host_rec) == (False, 4)


def test_x25_foes_who_stand_take_a_recovery():
    hurt = {"name": "Dog", "stun_lost": 9, "rec": 5}, {"name": "Bat", "stun_lost": 20}
    assert foes(Game(fight(*hurt)).play("pass", "pass", "act")) == {"Dog": 16, "Bat": 0}


def test_x27_skip_stops_at_each_foes_phase():
    game = Game(fight(allies=[KIT]))
    assert phase(game.play("skip")) == phase(game.play("skip")) == (1, 12, "Dog")
    assert phase(game.play("act", "skip")) == (2, 6, "Dog")
    assert "press" in moves(game.play("hurt 20 at=Dog", "skip"))


def test_x27_vade_plays_no_act_while_a_foe_stands():
    game, how = Game(fight(allies=[KIT], table={"foe_plays": "tactic"})), How(fillers=True)
    stops = [
        play.move(game.session, game.number, move, how=how) and phase(game)[1:]
        for move in (Initiate(), Act(), Act(), Act())
    ]
    assert stops == [(12, "Kit"), (12, "possessor"), (12, "Dog"), (6, "Kit")]
    play.move(game.session, game.number, Hurt(stun=20, at="Dog"), how=how)
    assert "press" in moves(game)


def test_x27_foes_change_no_odds_and_the_odds_say_so():
    game = Game(fight({"name": "Dog", "spd": 12, "ego": 30}))
    assert game.odds == odds_of(exorcism())
    assert "Foes change no odds" in shapes(game, Remark, of="workings")[0].text
    assert not shapes(game.play("hurt 20 at=Dog"), Remark, of="workings")


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("roll 5d6 1+6+6+2+5", "6 BODY"),
        ("roll 2d6+1d6 1+1 3", "1 BODY"),
        ("roll 5d6 20", None),
        ("roll 2d6+1 3+4", None),
        ("roll 2d6+1d4 3+4 2", None),
        ("roll 3d6k2 3+4+5", None),
        ("roll 2d6x2 3+4", None),
        ("roll 2d6-1d6 3+4 2", None),
        ("roll d66 35", None),
    ],
)
def test_x27_a_roll_of_nothing_but_d6s_shows_its_body(line, body):
    told = Game(exorcism()).play(line).log()
    assert body in told if body else "BODY" not in told
    assert "BODY" not in Game("possession").play(line).log()


def test_t9_players_see_that_a_foe_is_hurt_or_out_and_none_of_its_figures():
    game = Game(fight({"name": "Dog", "stun": 37}, imp={"host_stun": 41}))
    game.play("hurt 13 at=Dog", "hurt 43 at=Imp", "pass", "pass", "act", "hurt 29 at=Dog")
    assert [line for line in game.log(PLAYERS).splitlines() if "STUN" in line] == [
        "Dog loses STUN.",
        "Imp's host loses STUN.",
        "Dog loses STUN and is knocked out.",
    ]
    dog = rows(game, PLAYERS)["Dog"]
    assert dog == Row("Dog", "Knocked out", "bad", part="foes/Dog", role="Foe")
    assert rows(game.play("reveal foes"), PLAYERS)["Dog"].bar.reading == "-1 of 37"


@pytest.mark.parametrize(
    ("scene", "kinds"),
    [(exorcism(), [Tug, Row, Row, Schedule]), (fight(allies=[TOM]), [*[Row] * 4, Schedule])],
)
def test_a_page_has_one_row_for_each_character_and_no_card(scene, kinds):
    for seat in (GM, PLAYERS):
        assert list(map(type, screen(Game(scene).position, seat, with_odds=False).pieces)) == kinds


def test_each_move_offers_only_those_at_whom_it_can_be_made():
    state = {"to_act": "possessor", "allies": [{"name": "Tom", "open": True}]}
    game = Game(fight(allies=[KIT, TOM], imp={"ocv": 3, "host_stun": 20}, state=state))
    assert [targets.offered(game.scene, move) for move in (Fight, Strike, Disrupt, Hurt)] == [
        ["Tom"],
        ["Ann", "Tom", "Kit"],
        ["Ann", "Tom"],
        ["Ann", "Tom", "Kit", "Imp", "Dog"],
    ]


def test_fight_on_a_page_goes_to_the_only_open_contest_even_under_an_alias():
    state = {"to_act": "possessor", "allies": [{"name": "Tom", "open": True}]}
    table = {"players": ["possessor"]}
    game = Game(exorcism(allies=[TOM | {"alias": "Monk"}], state=state, table=table))
    play.move(Session(game.campaign, player("possessor"), shared=True), game.number, Fight())
    assert "Imp fights Tom." in game.log()


def test_an_ally_who_is_healed_or_brought_back_has_phases_again():
    game = Game(exorcism(allies=[TOM])).play("hurt 25 at=Tom")
    assert list(rows(game)["Tom"].actions) == [Action("Heal", Heal, {"at": "Tom"})]
    assert game.play("heal 5 at=Tom").state["allies"][0]["out"] == "knocked_out"
    assert says(game.play("heal 1"), "X22", "Tom is back")
    assert phase(game.play("pass")) == (1, 12, "Tom")
    (back,) = rows(game.play("abandon at=Tom"))["Tom"].actions
    assert isinstance(back, Action)
    game.campaign.play(game.number, back.move.of(from_json(back.given["changes"])))
    assert game.state["allies"][0]["out"] is None


def test_healing_takes_the_amount_and_stops_at_full_stun(tmp_path):
    game = Game(fight()).play("set possessor.host_stun=9")
    assert "For Imp's host, STUN is now 9." in game.log()
    game.play("hurt 22 at=Dog", "hurt 4 at=Imp", "heal 7 at=Dog", "heal 50 at=Imp")
    assert (foes(game), game.state["host_stun_left"]) == ({"Dog": 5}, 9)
    assert "Imp's host regains 4 STUN, and has 9." in game.log()
    assert "regains 7" not in game.log(PLAYERS)
    with pytest.raises(Exception, match="Ann has lost no STUN"):
        game.play("heal 1 at=Ann")
    assert_sound(game.campaign, tmp_path)


def test_t10_after_knock_outs_everyone_can_have_recovered():
    game = Game(fight(allies=[TOM], imp={"host_stun": 9}))
    game.play("hurt 30 at=Dog", "hurt 4 at=Imp", "hurt 20 at=Tom", "hurt 21")
    with pytest.raises(Exception, match="recovered: Ann and Tom would start knocked out") as no:
        game.next()
    assert in_full(no.value, type(game.scene)) == (
        'Ann and Tom would start knocked out. Press "Everyone has recovered", '
        "or lower their STUN lost."
    )
    rested = game.next("recovered=yes")
    assert (rested.state["stun_left"], rested.state["allies"][0]["stun_left"]) == (20, 20)
    assert (foes(rested), rested.state["host_stun_left"]) == ({"Dog": 20}, 9)
    assert rested.play("hurt 3", "set exorcist.bonus=1").state["stun_left"] == 17


def test_t10_the_tactic_of_striking_passes_only_to_a_possessor_that_can_strike():
    game = Game(exorcism((), {"ocv": 3}, tactics={"possessor": "strike"}))
    assert game.next().scene.tactics.possessor == "strike"
    draft = game.campaign.follow_on(game.number, [Change.set("possessor.ocv", None)])
    planned = Unstarted(game.campaign.documents(), draft).scene()
    started = Game.at(game.campaign, game.campaign.start(draft).scene)
    assert planned.tactics.possessor == started.scene.tactics.possessor == "fight"
    assert says(started, "X19", "no OCV")


def test_best_play_for_a_party_is_the_first_exorcists_and_says_so():
    small = {"house": {"goal": 3}}
    party = Game(exorcism(allies=[TOM | {"ego": 20}], **small)).play("skip").scene
    note, *maps = best_play_maps(party)
    assert "for Ann, the first exorcist" in note.text
    assert maps == list(best_play_maps(Game(exorcism(**small)).play("skip").scene))
    assert list(map(type, maps)) == [Heat, Heat]


def test_a_blows_result_has_the_stun_lost_even_as_the_turn_ends():
    state = {"open": True, "to_act": "possessor"}
    game = Game(exorcism((), {"ocv": 3, "damage": 2}, state=state)).play("strike 9 8")
    assert gist(game) == (
        "Ann loses 6 STUN (14 left) and is disrupted, losing their next Phase. "
        "Ann's tally falls by 1 to -1."
    )
    assert gist(game.play("hurt 20")).startswith("Ann loses 20 STUN (-2 left) and is knocked out.")
    assert game.play("undo", "set stun_left=0").log().endswith("Ann is knocked out.")


def test_only_a_later_initiate_goes_on():
    told = Game(exorcism({"spd": 3})).play("skip").log().splitlines()
    assert [line for line in told if line.startswith("Ann")][:3] == [
        "Ann begins the rite.",
        "Ann goes on initiating the rite.",
        "Ann completes the initiation.",
    ]


def test_a_second_sheet_in_a_form_leaves_no_faith_skill_without_a_believer():
    form = new_scene.following(Game(exorcism()).session, 1)
    form.open()
    kind = form.system.file_attachments[0]
    form.read_in(kind.path, kind, kind.read(xml(name="Eve").encode(), "eve.hdc"))
    form.put("exorcist.believer", True)
    form.put("exorcist.faith_skill", 12)
    assert form.what_if().scene().exorcist.faith_skill == 12
    form.read_in(kind.path, kind, kind.read(xml(name="Bea").encode(), "bea.hdc"))
    bea = form.what_if().scene().exorcist
    assert (bea.name, bea.believer, bea.faith_skill) == ("Bea", False, None)


@pytest.mark.parametrize("shared", [False, True])
def test_healing_asks_whom_if_several_are_wounded(shared):
    game = Game(exorcism(allies=[TOM])).play("hurt 5 at=Tom", "hurt 5 at=exorcist")
    with pytest.raises(Missing, match=r"Say whom.* or Tom"):
        play.move(Session(game.campaign, shared=shared), game.number, Heal(stun=1))


@pytest.mark.parametrize("name", ["Tom", "Dr. T. Drains"])
def test_a_path_reaches_inside_a_field_of_someone_in_a_list(name):
    game = Game(exorcism(allies=[TOM | {"name": name, "drains": [{"points": 2}]}]))
    changes = {f"allies.{name}.modifiers.ego": 2, "allies.1.drains.1.points": 3}
    game.campaign.play(game.number, Set.of(as_changes(changes)))
    (ally,) = game.scene.allies
    assert (ally.modifiers, ally.drains[0].points, ally.ego) == ({"ego": 2}, 3, TOM["ego"])


@pytest.mark.parametrize("how", ["+=", "-="])
def test_adding_to_one_modifier_is_refused_and_does_not_replace_it(how):
    game = Game(exorcism()).play("set exorcist.modifiers.relic=3")
    with pytest.raises(BadInput, match=r"Write exorcist\.modifiers\.relic=VALUE"):
        game.play(f"set exorcist.modifiers.relic{how}1")
