"""Whom of a scene's people a move means (P11)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.text import closest, fold, quoted
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import TARGET, Candidate, Possession
from vade.systems.possession.rules import modifier


def ranked(scene: Possession) -> list[Candidate]:
    """The most open first, and the dead last. Equals stay in the scene's order."""
    return sorted(scene.people, key=lambda who: (who.dead, modifier.in_all(scene, who)))


def aim(scene: Possession) -> Candidate:
    """Whom the entity tries unless it is told otherwise, and so in the odds."""
    return ranked(scene)[0] if scene.tactics.entity == "weakest" else scene.target


def named(scene: Possession, name: str) -> Candidate:
    """The person of this name. The word "target" will do for the target, who may have none."""
    known = {TARGET: scene.target} | {fold(who.called): who for who in scene.people}
    if fold(name) in known:
        return known[fold(name)]
    nearest = known[closest(name, known)]
    refusal = f"{quoted(name)} is nobody whom the entity could take."
    hint = Phrase("{} Did you mean {}?", refusal, nearest)
    # Which name is nearest would tell of a true name behind an alias (T15).
    raise BadInput(hint, field="at", about=(GM_ONLY,), otherwise=refusal)
