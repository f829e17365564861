"""What Sweep and Tune leave out of their lists cannot change the odds."""

from contextlib import suppress
from fnmatch import fnmatchcase

import pytest
from helpers import draft

from vade.core.errors import VadeError
from vade.core.schema.changes import Change
from vade.core.schema.fields import leaves
from vade.inputs.drafts import Running
from vade.solver.odds import odds


@pytest.mark.parametrize(
    "scene",
    [
        "exorcism possessor.ocv=6 tactics.possessor=strike house.goal=3",
        "possession",
        "purification",
        "assuaging feeding.victims=Porter",
    ],
)
def test_a_field_that_is_left_out_changes_nothing(scene):
    what = Running(draft(scene).scene())
    usual, tried = odds(what.scene()), 0
    for path, spec in leaves(what.system.scene):
        if any(fnmatchcase(path, each) for each in what.system.no_odds):
            value = not spec.default if spec.kind == "bool" else (spec.choices or [5])[-1]
            with suppress(VadeError):  # some can only forbid the scene
                found, tried = odds(what.scene([Change.set(path, value)])), tried + 1
                assert (found.outcomes, found.means) == (usual.outcomes, usual.means), path
    assert tried
