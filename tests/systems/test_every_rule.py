"""No rule or ruling is without its text, or without a test that is named after it."""

import re
from pathlib import Path

import pytest

from vade import systems
from vade.core.schema.fields import specs

NUMBERS = {
    "exorcism": ("X", 27),
    "possession": ("P", 12),
    "purification": ("U", 9),
    "assuaging": ("A", 26),
}
each_game = pytest.mark.parametrize("name", NUMBERS)


def names_of_tests(game):
    files = Path(__file__).parent.glob(f"test_{game}*.py")
    return [n for f in files for n in re.findall(r"^def (test_\w+)", f.read_text("utf-8"), re.M)]


@each_game
def test_every_rule_and_ruling_has_a_test(name):
    system, tests = systems.find(name), names_of_tests(name)
    wanted = [f"test_{number.lower()}_" for number in system.rules]
    wanted += [f"test_ruling_{key}_" for key in specs(specs(system.scene)["rulings"].model)]
    assert [start for start in wanted if not any(test.startswith(start) for test in tests)] == []


@each_game
def test_every_rule_has_its_text(name):
    letter, count = NUMBERS[name]
    rules = systems.find(name).rules
    assert list(rules) == [f"{letter}{number}" for number in range(1, count + 1)]
    assert all(text.endswith(".") and text.count("Our ruling: ") <= 1 for text in rules.values())


@each_game
def test_every_rule_that_the_code_cites_exists(name):
    folder = Path(systems.__file__).with_name(name)
    files = (*folder.rglob("*.py"), folder / "rules.toml")
    source = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r"\b[XPUA]\d+\b", source)) == set(systems.find(name).rules)
