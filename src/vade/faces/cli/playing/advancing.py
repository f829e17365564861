"""A move that may be held back by a warning, as an advance is that would starve someone."""

from collections.abc import Callable

import click

from vade.app.playing.play import Played
from vade.faces.cli import streams


def past_warnings(move: Callable[..., Played]) -> Played:
    """A script is warned, and goes on. A GM at the keyboard is asked."""
    played = move()
    for warning in played.warnings:
        click.echo(str(warning.as_sentence()), err=True)
    if not played.warnings:
        return played
    if streams.someone_is_typing() and not click.confirm("Advance anyway?", err=True):
        return played
    return move(anyway=True)
