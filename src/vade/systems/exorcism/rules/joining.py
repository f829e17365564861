"""An ally or a foe who arrives in mid-scene (X22, X27, T6)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.coerce import build
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.exorcism.fields import Ally, Combatant, Exorcism, Foe, Possessor
from vade.systems.exorcism.moves import Join
from vade.systems.exorcism.rules import limits, setup


def join(scene: Exorcism, move: Join, table: Table) -> Exorcism:
    """The move's figures go over those of the campaign's record, if it has one."""
    for who in scene.cast():
        if who.name and fold(who.name) == fold(move.name):
            message = Phrase("{} is already in the scene. A name is one character (T6).", who)
            raise BadInput(message, field="name")
    limits.refuse_reserved(move.name, "name")
    role: type[Combatant] = Foe if move.foe else Ally
    given = move.model_dump(exclude_defaults=True, exclude={"foe"})
    if unused := sorted(given.keys() - specs(role).keys()):
        raise BadInput("This is for an ally, and not for a foe (X27).", field=unused[0])
    if known := _recalled(role, move.name, table):
        given = known | given | {"name": known["name"]}
    newcomer = setup.completed(build(role, given), scene, scene.calendar)
    joined = scene.but(**{role.side: (*scene.characters(role.side), newcomer)})
    return setup.ready(joined, scene, table)


def _recalled(role: type[Combatant], name: str, table: Table) -> dict[str, object]:
    """What they bring of their record, from all the roles that they have played."""
    known: dict[str, object] = {}
    for played in (Foe, Possessor, Ally):
        if record := table.recall(played, name):
            known |= record.model_dump(include=set(specs(role)) - {"bystander"})
    return known
