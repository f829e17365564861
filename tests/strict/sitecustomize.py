"""In the processes that tests start, dice are seeded, and vade's deprecated calls are errors."""

import warnings

import seeded_dice

seeded_dice.install()
for category in (DeprecationWarning, PendingDeprecationWarning):
    warnings.filterwarnings("error", category=category, module=r"vade(\..*)?")
