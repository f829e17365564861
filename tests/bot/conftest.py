from random import Random

import pytest


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    dice = Random(7)
    monkeypatch.setattr("vade.core.dice.rolls.SystemRandom", lambda: dice)
