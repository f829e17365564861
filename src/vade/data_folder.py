"""Where vade keeps house rules, and campaigns that nobody named a file for."""

from datetime import datetime
from itertools import count
from pathlib import Path

from vade.core.errors import CampaignError


def location(name: str = "") -> Path:
    """It may not exist."""
    from platformdirs import user_data_path  # late, so that commands start fast

    return user_data_path("vade", appauthor=False) / name


def folder(name: str = "") -> Path:
    path = location(name)
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CampaignError(
            f"{path} cannot be made: {error.strerror}. Use --campaign FILE."
        ) from None
    return path


def new_game(system: str) -> Path:
    stem = f"{datetime.now():%Y-%m-%d}-{system}"
    return next(
        path for n in count(1) if not (path := folder("games") / f"{stem}-{n}.vade").exists()
    )


def last_game() -> Path:
    """The game that was last played at the prompt with no campaign named."""
    if not (games := list(folder("games").glob("*.vade"))):
        raise CampaignError("No game has been saved yet. Name a scene, or --campaign FILE.")
    return max(games, key=lambda path: path.stat().st_mtime_ns)
