"""The browser edition is built with the libraries that the installed vade asks for."""

import tomllib

from helpers import ROOT
from packaging.requirements import Requirement

from vade.faces.browser.build import PINS

NOT_IN_A_BROWSER = {"click", "ifaddr", "pillow", "prompt-toolkit", "rich", "uvicorn"}


def test_each_dependency_is_pinned_within_its_range():
    pins = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for each in map(Requirement, wanted):
        assert each.name in NOT_IN_A_BROWSER or pins[each.name] in each.specifier
