"""The dice that vade rolls fall the same way in each run of a test, in any process of it.

A file holds the seed and the test's name, so that a server that outlasts one test starts afresh
for the next.
"""

import os
from functools import lru_cache
from pathlib import Path
from random import Random, SystemRandom

SEED_FILE = "VADE_TEST_SEED_FILE"


@lru_cache(maxsize=1)
def _dice(seed_and_test):
    return Random(int(seed_and_test.split()[0]))


def _roll(_, least, most):
    return _dice(Path(os.environ[SEED_FILE]).read_text("utf-8")).randint(least, most)


def install():
    """Links and stamps do not use `randint`, and stay random."""
    if os.environ.get(SEED_FILE):
        SystemRandom.randint = _roll
