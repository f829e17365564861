"""Which servers the bot plays in, and the campaign of each."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import discord

from vade.app.session import Session
from vade.app.workers.runner import Runner
from vade.core.errors import IllegalMove
from vade.core.views.visibility import SPECTATOR

ADMITTING = ("admit", "gm add")  # the commands by which an owner lets a server in
NOT_LET_IN = (
    "This bot plays only where its owner has let it in. "
    "Whoever made it in Discord's developer pages can do so, with /admit."
)
TAKEN = (
    "This bot has one campaign, and another server plays in it. "
    "To move it, delete that server's .shared file from the bot's folder."
)


class Servers:
    """A server is let in if the `folder` has a file of its id.

    That is its campaign or, if the bot was given one `shared` campaign, an empty mark.
    """

    def __init__(self, folder: Path, shared: Path | None = None) -> None:
        self.folder, self.shared = folder, shared
        self.owners: set[int] = set()  # of the bot
        self._opened: set[int] = set()

    def _file(self, server: int) -> Path:
        return self.folder / f"{server}.{'shared' if self.shared else 'vade'}"

    def has(self, server: int) -> bool:
        return self._file(server).exists() or (server in self._opened and not self.shared)

    def check(self, interaction: discord.Interaction) -> None:
        """Refuse a request from any other server, unless it is an owner's to let that one in."""
        if (server := interaction.guild_id) is None:
            raise IllegalMove("vade is played in a server's channels, not in direct messages.")
        if self.has(server):
            return
        admits = interaction.command and interaction.command.qualified_name in ADMITTING
        if not (admits and interaction.user.id in self.owners):
            raise IllegalMove(NOT_LET_IN)
        if self.shared:
            if any(self.folder.glob("*.shared")):
                raise IllegalMove(TAKEN)
            self._file(server).touch()

    @contextmanager
    def open(self, server: int, run: Runner) -> Iterator[Session]:
        """Discord names the server, so nothing that a user sends can lead to another's file."""
        # A file that was there a moment ago may be with a sync tool, so no new one is begun.
        create = not (self.shared or server in self._opened)
        path = self.shared or self._file(server)
        with Session.open(path, SPECTATOR, run, shared=True, create=create) as session:
            self._opened.add(server)
            yield session
