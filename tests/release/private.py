"""The only private names that these tests use. When one moves, change it here."""

from unittest.mock import patch

from vade.campaign.storage import migrations
from vade.campaign.storage.store import Store
from vade.faces.cli import vade as command_group
from vade.faces.discord.client import Bot

__all__ = ["Bot", "command_group", "converting_each_file_once"]

_converted = {}  # by the old file's bytes


def converting_each_file_once():
    """Every test opens a fresh copy of an old campaign, and converting it is most of the work."""
    convert = migrations.converted

    def converted(old):
        if not old.path:
            return convert(old)
        if (stored := old.path.read_bytes()) not in _converted:
            _converted[stored] = convert(old)
        new = Store(None, create=True)
        _converted[stored]._private.backup(new._private)
        return new

    return patch.object(migrations, "converted", converted)
