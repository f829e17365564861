"""Planning needs one set of odds. Where a scene has one for each character, the game picks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from vade.core.features import Focus, NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, FieldPath, as_changes
from vade.core.schema.paths import spec_at
from vade.core.system import System
from vade.inputs.drafts import WhatIf, system_of


def focus_of(scene: Scene, varied: Collection[str] = ()) -> Focus | None:
    """Whom a planner follows while it varies the fields at these whole paths, if it must pick."""
    system = system_of(scene)
    if not isinstance(system, NeverEnds):
        return None
    return system.focus(scene, [FieldPath.read(path) for path in varied])


@dataclass(frozen=True)
class _Focused:
    what: WhatIf
    changes: Changes

    @property
    def system(self) -> System[Scene]:
        return self.what.system

    def scene(self, changes: Changes = ()) -> Scene:
        return self.what.scene([*self.changes, *changes])


def focused(what: WhatIf, varied: Collection[str] = ()) -> WhatIf:
    if isinstance(what.system, NeverEnds) and (focus := focus_of(what.scene(), varied)):
        return _Focused(what, focus.changes)
    return what


def whom_field(system: System[Scene]) -> tuple[str, str] | None:
    """The path of the field that says whom the odds mean, if there is one, and their side."""
    if not (isinstance(system, NeverEnds) and system.whom):
        return None
    return system.whom, spec_at(system.scene, FieldPath.read(system.whom))[1].names or ""


def planned_for(what: WhatIf, names: Sequence[str]) -> WhatIf:
    """The scene with its odds about these characters, if any are named."""
    field = whom_field(what.system)
    return _Focused(what, as_changes({field[0]: list(names)})) if field and names else what
