"""The Discord bot: one campaign for each server, and one scene for each channel."""

from pathlib import Path

import aiohttp
import discord

from vade.core.errors import BadInput
from vade.faces.discord.client import Bot

WHERE = (
    "Open your application at https://discord.com/developers/applications, "
    "choose Bot, then Reset Token, and put the token in the environment variable "
    "VADE_DISCORD_TOKEN, or in a --token-file."
)


def run(token: str, folder: Path, shared: Path | None) -> None:
    """Serve until interrupted. Raises BadInput if the bot cannot start."""
    if not (token := token.strip().strip("\"'")):
        raise BadInput(f"The bot has no token. {WHERE}")
    if not (token.isascii() and token.isprintable()):
        raise BadInput(f"That is not a token. {WHERE}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder} cannot be made: {error.strerror}. Use --folder DIR.") from None
    # The bot never speaks, so the library need not warn that it lacks the means.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        Bot(folder, shared).run(token)
    except discord.LoginFailure:
        raise BadInput(f"Discord rejected the token. {WHERE}") from None
    except aiohttp.ClientConnectorCertificateError:
        raise BadInput(
            "Python cannot check Discord's certificate. On macOS, open Python's folder under "
            "Applications, run Install Certificates.command, and try again."
        ) from None
    except (OSError, aiohttp.ClientError, discord.DiscordException) as error:
        raise BadInput(
            f"Discord cannot be reached, or refused the bot: {error}. "
            "Check the network, and try again."
        ) from None
