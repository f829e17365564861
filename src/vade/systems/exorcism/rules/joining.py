"""An ally who arrives in mid-scene (X22, T6)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.coerce import build
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.exorcism.fields import Ally, Exorcism, Possessor
from vade.systems.exorcism.moves import Join
from vade.systems.exorcism.rules import setup


def join(scene: Exorcism, move: Join, table: Table) -> Exorcism:
    """The move's figures go over those of the campaign's record, if it has one."""
    for who in scene.cast():
        if who.name and fold(who.name) == fold(move.name):
            message = Phrase("{} is already in the scene. A name is one character (T6).", who)
            raise BadInput(message, field="name")
    setup.refuse_reserved(move.name, "name")
    given = move.model_dump(exclude_none=True)
    if known := _recalled(move.name, table):
        given = known | given | {"name": known["name"]}
    ally = setup.completed(build(Ally, given), scene.calendar)
    return setup.ready(scene.but(allies=(*scene.allies, ally)), scene, table)


def _recalled(name: str, table: Table) -> dict[str, object]:
    """What an ally brings of their record, in whichever role they have played."""
    known = table.recall(Ally, name) or table.recall(Possessor, name)
    return known.model_dump(include=set(specs(Ally))) if known else {}
