"""How long the entity keeps trying, which is the GM's to change (P4)."""

from vade.core.phrases import Phrase, listing
from vade.core.table import Table
from vade.systems.possession.fields import ENTITY, Possession


def one_more(scene: Possession, table: Table) -> Possession:
    """Players learn of it only if it had run out, since its patience is a secret (T9)."""
    news = Phrase("{} gets one more round, for {} in all.", scene.entity, scene.attempts + 1)
    table.tell("P4", news, about=(ENTITY,))
    return recounted(scene.but(attempts=scene.attempts + 1), scene, table)


def withdraw(scene: Possession, table: Table) -> Possession:
    """The entity gives up early, which counts as resisted."""
    return _resisted(scene, Phrase("{} withdraws", scene.entity), table)


def recounted(scene: Possession, before: Possession | None, table: Table) -> Possession:
    """The struggle ends with no attempt left, and resumes if an entity that ran out gets more."""
    has_more = scene.state.attempts < scene.attempts
    if not has_more and not scene.state.outcome:
        return _resisted(scene, Phrase("No attempt is left"), table)
    if has_more and before and before.has_run_out:
        table.tell("P4", Phrase("{} has not given up, and the struggle goes on.", scene.entity))
        return scene.but(state=scene.state.but(outcome=None))
    return scene


def _resisted(scene: Possession, why: Phrase, table: Table) -> Possession:
    news = Phrase(
        "{}: {} {} resisted.", why, listing(scene.people), "have" if scene.others else "has"
    )
    table.tell("P4", news, kind="ending")
    return scene.but(state=scene.state.but(outcome="resisted"))
