"""`vade campaign`: looking after a campaign between scenes."""

import click

from vade.faces.cli import LazyGroup

# Each command's module, and its line in `vade campaign --help`.
COMMANDS = {
    "add": ("characters", "Add a character."),
    "advance": ("changes", "Move the clock, for every character."),
    "audit": ("reports", "Replay the journal by today's rules."),
    "backup": ("files", "Copy the campaign to a new file."),
    "copy": ("characters", "Add a character with another's sheet."),
    "date": ("changes", "Put the clock to any date, until the first advance."),
    "dice": ("reports", "Compare the dice that were rolled with those expected."),
    "discard": ("changes", "Take back a scene that has no moves."),
    "edit": ("characters", "Change a character."),
    "export": ("files", "Write the whole campaign as JSON, secrets and all."),
    "house": ("changes", "Show or set a game's house numbers and rulings."),
    "import": ("files", "Make a new campaign from an export."),
    "join": ("characters", "Make one person of two."),
    "load-character": ("characters", "Add a character from a saved file."),
    "new": ("files", "Begin an empty campaign."),
    "place": ("changes", "Move the campaign to another place."),
    "portrait": ("characters", "Give a character a portrait."),
    "rename": ("characters", "Give a character another name."),
    "restore": ("files", "Go back to a copy."),
    "retire": ("characters", "Keep a character out of scenes to come."),
    "rule-file": ("files", "Show the text of a house rule that the campaign keeps."),
    "save-character": ("characters", "Write a character to a file."),
    "show": ("reports", "Show the campaign, or one character."),
    "transcript": ("reports", "Write out what was played."),
    "undo": ("changes", "Take back the last thing done outside any scene."),
}


@click.group("campaign", cls=LazyGroup, table=COMMANDS)
def group() -> None:
    """Look after a campaign: its characters, clock, transcripts and copies.

    Example: vade campaign show chronicle.vade
    """
