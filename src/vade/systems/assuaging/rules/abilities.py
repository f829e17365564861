"""What she can do: little while she hibernates, and no spell that she does not know."""

from vade.core.phrases import Phrase, typed_or
from vade.core.table import Table
from vade.systems.assuaging.fields import Assuaging, Selenim, Spell

SPELLS = {
    "rapacious_assuaging": "Rapacious Assuaging (A16)",
    "create_living_dead": "Create Living Dead (A18)",
    "share_pool": "Share Pool (A18)",
}


def why_she_cannot_act(her: Selenim) -> Phrase | None:
    """A hibernating Selenim must wake before she feeds or works her arts (A2)."""
    if her.hibernating:
        return Phrase("{} is hibernating, and must first wake (A2).", her).as_sentence()
    return None


def why_she_cannot_cast(her: Selenim, spell: Spell) -> Phrase | None:
    """She must know a spell to use it (A16, A18)."""
    if spell in her.spells:
        return None
    how = typed_or(f"To teach it: set selenim.spells+={spell}", "The GM can add it to her spells.")
    return Phrase("{} does not know the spell {}. {}", her, SPELLS[spell], how).as_sentence()


def hibernate(scene: Assuaging, table: Table) -> Assuaging:
    """She goes to sleep, which spares her entropy and hunger (A21, A23)."""
    table.tell("A21", Phrase("{} sinks into hibernation.", scene.selenim))
    return scene.but(selenim=scene.selenim.but(hibernating=True))


def wake(scene: Assuaging, table: Table) -> Assuaging:
    """She wakes, and entropy and hunger apply again (A21, A23)."""
    table.tell("A21", Phrase("{} wakes from hibernation.", scene.selenim))
    return scene.but(selenim=scene.selenim.but(hibernating=False))
