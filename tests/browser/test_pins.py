"""The browser edition is built with the libraries that the installed vade asks for."""

import tomllib

from helpers import ROOT
from packaging.requirements import Requirement

NOT_IN_A_BROWSER = {"click", "ifaddr", "pillow", "prompt-toolkit", "rich", "uvicorn"}


def test_each_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    pins = dict(each.split("==") for each in project["dependency-groups"]["site"])
    for each in map(Requirement, project["project"]["dependencies"]):
        assert each.name in NOT_IN_A_BROWSER or pins[each.name] in each.specifier
