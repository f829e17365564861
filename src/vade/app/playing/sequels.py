"""Following a scene with one of another game, as an exorcism follows a possession (T10)."""

from vade import systems
from vade.app.session import Position, Session
from vade.core.errors import IllegalMove, Missing
from vade.core.phrases import Phrase
from vade.core.scene import hold_fields
from vade.core.schema.changes import Change, Changes
from vade.core.schema.coerce import Raw
from vade.core.system import Sequel
from vade.core.text import fold, quoted
from vade.inputs import scene_files
from vade.inputs.attachments import Opener
from vade.inputs.drafts import Draft


def offered(position: Position) -> Sequel | None:
    """For the GM's button."""
    return position.system.sequel_of(position.scene)


def draft(
    session: Session,
    number: int,
    game: str,
    changes: Changes = (),
    opener: Opener = scene_files.no_files,
) -> Draft:
    """With the same holder and host. The `changes` give the rest, and SIDE=NAME names someone."""
    position = session.as_gm().position(number)
    if not ((sequel := offered(position)) and sequel.game == fold(game)):
        raise IllegalMove(f"Nothing in this scene leads on to {quoted(game)} now (T10).")
    for who in (sequel.holder, sequel.host):
        if not who.name:
            message = Phrase("Give {} a name first, to have them in another scene (T6).", who)
            raise Missing(message, field=f"{who.side}.name")
    system = systems.find(sequel.game)
    values: Raw = {key: {} for key, side in system.sides.items() if not side.is_list}
    for key in values:
        for spec in hold_fields(system.sides[key].role):
            if spec.holds == "host":
                values[key] = {"name": sequel.holder.name, spec.key: sequel.host.name}
    changes = [_as_naming(change) if change.path.head in values else change for change in changes]
    return scene_files.overridden(
        Draft(system, values | {"table": {"hidden": position.hidden}}), changes, opener
    )


def _as_naming(change: Change) -> Change:
    value, path = change.value, change.path
    if len(path.steps) == 1 and isinstance(value, str) and not value.startswith("{"):
        return Change.set(f"{path}.name", value)
    return change
