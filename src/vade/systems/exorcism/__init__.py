"""Exorcism, from Here There Be Monsters, a setting for HERO System."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from vade.core.attachments import Attachment, Imported
from vade.core.features import Focus, HasBestPlay
from vade.core.odds_models import UNDECIDED
from vade.core.rulebook import Rulebook
from vade.core.rulesets import Ruleset
from vade.core.schema.changes import Change, Changes, FieldPath
from vade.core.views.log import total
from vade.core.views.shapes import Grid
from vade.systems.exorcism import chart_view, levers, moves, odds, rows, view
from vade.systems.exorcism.fields import (
    ALLIES,
    EXORCIST,
    FOES,
    POSSESSOR,
    Ally,
    Combatant,
    Exorcism,
    Exorcist,
    Foe,
    Possessor,
)
from vade.systems.exorcism.rules import drains, fight, party, play, setup, target_numbers
from vade.systems.exorcism.rules.stun import host_stun_left, stun_left

RULEBOOK = Rulebook(Path(__file__).with_name("rules.toml"))


def _read_sheet(role: type[Combatant], data: bytes, file_name: str) -> Imported:
    from vade.systems.exorcism import importers  # the XML parser is slow to import

    return importers.read(data, file_name, role)


def _sheet_of(role: type[Combatant]) -> Attachment:
    read = partial(_read_sheet, role)
    return Attachment(f"{role.side}.sheet", "Hero Designer file", (".hdc",), read, is_sheet=True)


class ExorcismSystem(HasBestPlay[Exorcism]):
    name = "exorcism"
    title = "Exorcism"
    base_game = "HERO System"
    summary = "An exorcist and a possessor trade opposed EGO rolls until one tally is full."
    source = "The Exorcism page of Here There Be Monsters, a setting for HERO System 6th edition"
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    party_example = Path(__file__).with_name("party.toml").read_text("utf-8")
    scene = Exorcism
    rules = RULEBOOK.rules
    gm_sides = (POSSESSOR, FOES)
    no_odds = (
        "*.contact", "*.believer", "possessor.dcv", "possessor.escape", "possessor.rapid",
        "possessor.tactical", "possessor.immunity", "possessor.host_*", "foes.*", "recovered",
        "house.drain_dice", "state.turn", "state.exposed",
    )  # fmt: skip
    unit = "Turn"
    moves = (
        moves.Initiate, moves.Press, moves.Fight, moves.Act, moves.Strike, moves.Disengage,
        moves.Recover, moves.Jump, moves.Stay,
        moves.Skip, moves.Disrupt, moves.Hurt, moves.Heal, moves.Pass, moves.Abandon,
        moves.Join,
    )  # fmt: skip
    outcomes: ClassVar = {
        "exorcised": "Exorcised",
        "failed": "Failed",
        "disengaged": "Disengaged",
        "abandoned": "Abandoned",
        "knocked_out": "Knocked out",
        UNDECIDED: "Stalemate",
    }
    tones: ClassVar = {
        "exorcised": "good",
        "failed": "bad",
        "disengaged": "mixed",
        "abandoned": "mixed",
        "knocked_out": "bad",
    }
    minor_rolls = ("X4", "X16")  # faith, and a Drain
    means: ClassVar = {"rolls": "Opposed rolls to come"}
    file_attachments = _sheet_of(Exorcist), _sheet_of(Possessor), _sheet_of(Ally), _sheet_of(Foe)

    turn = staticmethod(play.turn)
    play = staticmethod(play.play)
    ready = staticmethod(setup.ready)
    completed_character = staticmethod(setup.completed)
    next_dues = staticmethod(drains.dues)
    following_on = staticmethod(setup.following_on)
    also_counts = staticmethod(fight.body)
    workings = staticmethod(view.workings)
    odds_assumption = staticmethod(view.assumption)
    lasting_conditions = staticmethod(rows.conditions)
    worked_out = staticmethod(rows.worked_out)
    view = staticmethod(view.view)
    problem = staticmethod(odds.problem)
    no_odds_in = staticmethod(odds.idle_fields)
    levers = staticmethod(levers.levers)

    def rules_card(self, ruleset: Ruleset) -> list[Grid]:
        return [*RULEBOOK.card(ruleset), chart_view.for_the_card()]

    def state(self, scene: Exorcism) -> dict[str, Any]:
        state = scene.state
        figures = state.model_dump(include={"exorcist_tally", "possessor_tally"})
        figures["stun_left"] = stun_left(scene.exorcist)
        figures["allies"] = [
            {
                "name": ally.key,
                "tally": ally.contest.exorcist_tally,
                "possessor_tally": ally.contest.possessor_tally,
                "stun_left": stun_left(ally.who),
                "out": ally.out,
            }
            for ally in party.members(scene)[1:]
        ]
        figures["foes"] = [{"name": foe.name, "stun_left": stun_left(foe)} for foe in scene.foes]
        if (left := host_stun_left(scene.possessor)) is not None:
            figures["host_stun_left"] = left
        if state.awaits_choice or not state.outcome:
            to_act = POSSESSOR if state.awaits_choice else state.to_act
            figures |= {"turn": state.turn, "segment": state.segment, "to_act": to_act}
        if state.drain:
            figures |= {"drain": state.drain, "jumped": bool(state.jumped)}
        return figures

    def facts(self, scene: Exorcism) -> dict[str, int]:
        matchup = party.matchup_of(scene, party.member(scene, EXORCIST))
        return {
            "exorcist_roll": total(target_numbers.roll_terms(matchup, EXORCIST)),
            "possessor_roll": total(target_numbers.roll_terms(matchup, POSSESSOR)),
            "possessor_defence": total(target_numbers.defence_terms(matchup)),
        }

    def best_play(self, side: str) -> Changes:
        side = POSSESSOR if side in self.gm_sides else EXORCIST  # whose tactic is the allies' too
        return [Change.set(f"tactics.{side}", "best")]

    def one_on_one(self, scene: Exorcism) -> Focus | None:
        exorcising = party.in_the_odds(scene)
        if len(exorcising) < 2:
            return None
        first, *others = exorcising
        changes = [Change(FieldPath((ALLIES, each.key, "bystander")), True) for each in others]
        note = f"This is for {first.who.called}, the first exorcist, as if the others stood by."
        return Focus(changes, f"Best play is worked out for one exorcist. {note}")

    def stakes(self, scene: Exorcism) -> Mapping[str, float]:
        return scene.stakes.model_dump()


system = ExorcismSystem()
