"""Planning needs one set of odds. Where a scene has one for each character, the game picks."""

from collections.abc import Collection
from dataclasses import dataclass

from vade.core.features import Focus, NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, FieldPath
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
    focus: Focus

    @property
    def system(self) -> System[Scene]:
        return self.what.system

    def scene(self, changes: Changes = ()) -> Scene:
        return self.what.scene([*self.focus.changes, *changes])


def focused(what: WhatIf, varied: Collection[str] = ()) -> WhatIf:
    if isinstance(what.system, NeverEnds) and (focus := focus_of(what.scene(), varied)):
        return _Focused(what, focus)
    return what
