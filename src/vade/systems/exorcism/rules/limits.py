"""The casts and tactics that an exorcism cannot have (X1, X19, X22, X24, X26, X27)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.scene import cast_by_path
from vade.core.schema.fields import field_name
from vade.core.text import fold
from vade.systems.exorcism.fields import (
    ALLIES,
    EXORCIST,
    FOES,
    MOST_BYSTANDERS,
    MOST_EXORCISING,
    MOST_FOES,
    POSSESSOR,
    Exorcism,
    Exorcist,
    Possessor,
)
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.contest import is_bystander


def refuse_the_impossible(scene: Exorcism) -> None:
    _refuse_too_many(scene)
    for path, who in cast_by_path(scene).items():
        if who.in_list:
            if not who.name:
                raise BadInput("Every ally and foe needs a name (X22).", field=f"{path}.name")
            refuse_reserved(who.name, f"{path}.name")
            refuse_reserved(who.alias or "", f"{path}.alias")
        if isinstance(who, Exorcist) and who.contact == "none" and not is_bystander(who):
            message = "An exorcist needs sight or mental contact (X1)."
            raise BadInput(f"{message} If it breaks in play, disrupt.", field=f"{path}.contact")
    _check_possessor(scene.possessor, scene.tactics.possessor)


def refuse_reserved(name: str, field: str) -> None:
    if fold(name) in (EXORCIST, POSSESSOR):
        message = f"No ally or foe may be called {fold(name)} (X22). Give another name."
        raise BadInput(message, field=field)


def _refuse_too_many(scene: Exorcism) -> None:
    bystanders = sum(ally.bystander for ally in scene.allies)
    for side, number, most, kind in (
        (ALLIES, len(scene.allies) - bystanders, MOST_EXORCISING, "allies who exorcise (X22)"),
        (ALLIES, bystanders, MOST_BYSTANDERS, "bystanders (X22)"),
        (FOES, len(scene.foes), MOST_FOES, "foes (X27)"),
    ):
        if number > most:
            raise BadInput(f"A scene has at most {most} {kind}.", field=side)


def _check_possessor(possessor: Possessor, tactic: str) -> None:
    if tactic == "strike" and possessor.ocv is None:
        raise BadInput("The tactic strike needs an OCV (X19).", field="possessor.ocv")
    if possessor.damage and possessor.ocv is None:
        raise BadInput("A possessor that does damage needs an OCV (X24).", field="possessor.ocv")
    if possessor.damage and possessor.hurts < 100:
        message = "With {}, the dice and the defence say which hits hurt (X24). Leave this at 100."
        raise BadInput(Phrase(message, field_name(Possessor, "damage")), field="possessor.hurts")
    if possessor.host_stun_lost and not possessor.host_stun:
        message = "A host that has lost STUN needs its full STUN too (X27)."
        raise BadInput(message, field="possessor.host_stun")


def refuse_best_play_in_a_party(scene: Exorcism) -> None:
    for side in (EXORCIST, POSSESSOR):
        if scene.tactics.of(side) == "best" and len(party.in_the_odds(scene)) > 1:
            raise BadInput(
                "Best play is worked out only for one exorcist, and here there are more (X26). "
                "Give another tactic, or make the allies bystanders.",
                field=f"tactics.{side}",
            )
