"""In the processes that tests start, anything deprecated that vade itself does is an error."""

import warnings

for category in (DeprecationWarning, PendingDeprecationWarning):
    warnings.filterwarnings("error", category=category, module=r"vade(\..*)?")
