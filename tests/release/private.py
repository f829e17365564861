"""The only private names that these tests use. When one moves, change it here."""

from vade.faces.cli import vade as command_group
from vade.faces.discord.client import Bot

__all__ = ["Bot", "command_group"]
