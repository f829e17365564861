"""One script leaves the same journal at the terminal, at the table and in Discord."""

import pytest
from faces.discord.club import in_a_club
from faces.web.driving import Table
from helpers import Game, draft, vade

from vade.campaign.campaign import Campaign
from vade.inputs import typed_lines

SCRIPTS = {
    "exorcism": [
        *("skip", "press 10 12", "mend 10 17", "say Begone!", "set exorcist.bonus=1", "undo"),
        *("fight 4 15 11", "undo", "redo", "jump mind_control=20", "advance by=1y"),
    ],
    "possession": [
        *("fail save=spell", "attempt 3 18", "roll 2d6 7", "reveal entity", "attempt 20 1"),
        *("note Got him.", "throw_off"),
    ],
    "purification": ["exchange 5 5", "exchange 20 1 5", "undo", "undo", "exchange 20 1 19"],
    "assuaging": ["feed Odile 10", "dowse Porter 5", "spend 2", "undo", "advance by=2d"],
}


def journal(path):
    """But for when each entry was made, and its random marks."""
    with Campaign(path) as campaign:
        return [
            (
                (entry.scene, entry.kind, entry.standing, entry.verb, entry.mover, entry.rolls),
                [line.text for line in entry.lines],
                {key: each for key, each in entry.changes.items() if not key.startswith("mark/")},
            )
            for entry in campaign.store.entries(1)
        ]


def dated(path):
    with Campaign(path, create=True) as campaign:
        campaign.set_date({"now": "2027-01-04 22:00"})
    return path


def at_the_terminal(path, game, script):
    vade("play", game, "--campaign", path, "--json", script="\n".join(script))


def at_the_table(path, game, script):
    with Campaign(path) as campaign:
        campaign.start(draft(game))
    with Table(path) as table:
        for line in script:
            address, form = (line, {}) if line in ("undo", "redo") else as_form(table, line)
            assert table.post(f"scene/1/{address}", **form).status_code == 303, line


def as_form(table, line):
    at = table.position()
    move, args, dice = typed_lines.parse(at.system, line, cast=at.scene.cast())
    if move.verb() == "set":
        args = {"changes": line.removeprefix("set ")}
    return f"move/{move.verb()}", args | {"dice": " ".join(dice)}


@pytest.mark.parametrize("game", SCRIPTS)
@in_a_club
async def test_one_script_leaves_one_journal(club, game):
    script, in_discord = SCRIPTS[game], dated(club.folder / f"{club.guild.id}.vade")
    await club.start(game, seat=False)
    for line in script:
        await (club.slash(club.gm, line) if line in ("undo", "redo") else club.move(line))
    at_the_terminal(typed := dated(club.folder / "typed.db"), game, script)
    at_the_table(tapped := dated(club.folder / "tapped.db"), game, script)
    assert len(journal(typed)) == 1 + len(script)
    assert journal(tapped) == journal(typed)
    assert journal(in_discord) == journal(typed)


def test_the_terminal_takes_back_the_turns_that_the_table_passed(tmp_path):
    with Table(path := tmp_path / "c.vade") as table:
        number = table.game("exorcism")
        start = table.position().scene
        table.post(f"scene/{number}/move/initiate", do="roll")
    with Campaign(path) as campaign:
        assert len(campaign.log(number)) > 3
        vade("play", "--campaign", path, "--json", script="undo")
        assert Game.at(campaign, number).scene == start
