"""Carrying out typed lines, for the prompt and for scripts alike."""

from collections.abc import Iterable, Iterator
from typing import Any

from vade.app.reports import odds_report, rules_report, transcripts
from vade.app.seat_view import Screen, lines_of, log, preview, screen
from vade.campaign.campaign import Campaign
from vade.campaign.journal import Entry
from vade.campaign.reader import Position
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import SHARED_MOVES, Move, Set
from vade.core.schema.coerce import Raw
from vade.core.text import fold
from vade.core.views.log import Line
from vade.core.views.shapes import Fact, Grid, Remark, Shape
from vade.core.views.visibility import GM, Sight
from vade.faces.cli import options
from vade.inputs import command_line

COMMANDS = {
    "undo": "Take back the last move, or one that waits for a die.",
    "redo": "Restore it, with the same dice.",
    "odds": "Show the odds. Also odds PATH=VALUE for a what-if, and odds MOVE ARGUMENTS.",
    "assume": "Choose what the odds take the sides to do: assume best, or assume tactics.",
    "status": "Show the scene in full.",
    "map": "Show the best move at every pair of tallies.",
    "log": "Show the last moves.",
    "next": "Start a follow-on scene from this one: next PATH=VALUE.",
    "roll": "Let vade roll the die that it asked for.",
    "help": "Show this. Also help MOVE, help RULE and help FIELD.",
    "quit": "Stop. Every move is already saved.",
}
LOG_SHOWN = 20
GM_SIGHT = Sight(None)


class Session:
    """The GM at one scene of a campaign. A `quiet` one prints nothing."""

    def __init__(self, campaign: Campaign, number: int, *, real_dice: bool, quiet: bool) -> None:
        self.campaign, self._real_dice, self.quiet = campaign, real_dice, quiet
        self.position: Position = campaign.position(number)
        self.over = False
        self._told = 0  # how many lines of a waiting move have been shown

    def refresh(self, number: int | None = None) -> None:
        self.position = self.campaign.position(number or self.position.number)

    def run(self, line: str) -> bool:
        """Carry out a line that is not empty, and say whether it changed anything."""
        word, rest = [*line.split(None, 1), ""][:2]
        word, at = fold(word[:100]), self.position
        if word in (
            "undo",
            "redo",
            "roll",
            "quit",
            "exit",
            "status",
            "map",
            "log",
        ) and command_line.words(rest):
            raise BadInput(f"{word} takes nothing after it.")
        if word in ("undo", "redo"):
            step = self.campaign.undo if word == "undo" else self.campaign.redo
            self._stepped(step(at.number, follows=at.head))
        elif word == "roll" or word[:1].isdigit():
            if not at.waiting:
                raise IllegalMove(
                    "No die has been asked for. Dice go after their move, as in: MOVE 11 9"
                )
            self.tell(
                self.campaign.answer(
                    at.number,
                    command_line.read_dice(line) if word != "roll" else [],
                    follows=at.head,
                )
            )
        elif word == "next":
            changes = options.read_files(at.scene, command_line.read_changes(rest), err=self.quiet)
            self.tell(self.campaign.start(self.campaign.follow_on(at.number, changes)))
        elif word == "assume":
            if fold(rest) not in ("best", "best_play", "tactics"):
                raise BadInput("Say which: assume best, or assume tactics.")
            self.campaign.assume_best_play(fold(rest) != "tactics")
            self.refresh()
        elif word in COMMANDS or word in ("exit", "?"):
            self.over = word in ("quit", "exit")
            self._look(word, rest)
            return False
        else:
            self.play(*command_line.parse(at.system, line, tuple(COMMANDS)))
        return True

    def play(self, move: type[Move], args: Raw, dice: list[str]) -> None:
        at = self.position
        if move is Set:
            args = {"changes": options.read_files(at.scene, args["changes"], err=self.quiet)}
        ask = list(at.system.sides) if self._real_dice else []
        self.tell(
            self.campaign.play(
                at.number, command_line.make_move(move, args), dice, ask=ask, follows=at.head
            )
        )

    def tell(self, entry: Entry) -> None:
        told = lines_of(entry, GM_SIGHT)
        self._say(told[self._told :])
        self._told = len(told) if entry.wanted else 0
        self.refresh(entry.scene)

    def _stepped(self, entry: Entry) -> None:
        done = {"cancel": "Cancelled", "undo": "Undone", "redo": "Redone"}[entry.kind]
        self._say([Line(f"{done}: {entry.verb}.", "T4", "notice")])
        self._told = 0
        self.refresh()

    def _say(self, told: list[Line], struck: bool = False) -> None:
        if not self.quiet:
            from vade.faces.cli import rendering  # a script with --json starts faster without Rich

            rendering.tell(told, struck)

    def show(self, shapes: Iterable[Shape]) -> None:
        if not self.quiet:
            options.show(shapes)

    def _look(self, word: str, rest: str) -> None:
        at = self.position
        if word == "odds":
            self.show(self._odds(rest))
        elif word == "status":
            self.status(most_rows=None)
        elif word == "map":
            self.show(odds_report.best_play_maps(at.scene))
        elif word == "log":
            self.show_log(LOG_SHOWN)
        elif word in ("help", "?"):
            self.show(self._help(rest.strip()))

    def _odds(self, rest: str) -> Iterator[Shape]:
        at = self.position
        try:
            if not (words := command_line.words(rest)) or "=" in words[0]:
                changes = options.read_files(at.scene, command_line.read_changes(rest), err=False)
                yield from odds_report.full_odds(self.campaign.what_if(at.number).scene(changes))
            else:
                move, args, _ = command_line.parse(at.system, rest)
                aimed = preview(at, command_line.make_move(move, args), GM)
                yield from aimed or odds_report.full_odds(at.scene)
        except IllegalMove as refusal:  # asking is no fault, and the reason is the answer
            yield Remark(refusal.message)

    def _help(self, topic: str) -> Iterator[Shape]:
        system = self.position.system
        if topic:
            yield from (
                [Fact(topic, COMMANDS[topic])]
                if topic in COMMANDS
                else rules_report.look_up(system, topic)
            )
            return
        yield rules_report.moves((*system.turn(self.position.scene).moves, *SHARED_MOVES))
        yield Grid("Commands", ("Command", "Does"), list(COMMANDS.items()))
        yield Remark(
            "A line is a move, any key=value arguments, then any dice that you rolled yourself."
        )

    def show_log(self, most: int) -> None:
        for logged in log(self.campaign.log(self.position.number, most), GM_SIGHT):
            self._say(list(logged.lines), logged.struck)

    def status(self, most_rows: int | None) -> None:
        if self.quiet:
            return
        from vade.faces.cli import rendering

        try:
            with options.progress():
                seen = screen(self.position, GM)
        except KeyboardInterrupt:
            seen = screen(self.position, GM, with_odds=False)
        rendering.say("")
        moves = _open_moves(seen)
        rendering.draw([*seen.shapes, *seen.odds, *moves], most_rows)

    def as_json(self) -> dict[str, Any]:
        at = self.position
        return {
            "system": at.system.name,
            "outcome": at.system.turn(at.scene).outcome,
            "state": at.system.state(at.scene),
            "facts": at.system.facts(at.scene),
            "scene": at.number,
            "waiting": str(at.waiting.wanted) if at.waiting else None,
            "log": transcripts.as_json(log(self.campaign.log(at.number, 1000), GM_SIGHT)),
        }


def _open_moves(seen: Screen) -> Iterator[Shape]:
    heading = f"{seen.prompt}: {seen.outcome}" if seen.outcome else seen.prompt
    if seen.waiting:
        yield Grid(heading, ("Waiting",), [(seen.waiting.text,)])
        return
    theirs = [choice for choice in seen.choices if not choice.of_gm]
    rows = [
        (
            choice.verb + " (best)" * choice.best,
            ", ".join(f"{bar.label} {bar.text}" for bar in choice.chances.bars)
            if choice.chances
            else choice.move.help(),
        )
        for choice in theirs
    ]
    judged = "Then" if any(choice.chances for choice in theirs) else ""
    yield Grid(heading, ("Move", judged), rows or [("next", COMMANDS["next"])])
    commands = [choice.verb for choice in seen.choices if choice.of_gm]
    if seen.switch:
        commands.append("assume best" if seen.switch.to_best_play else "assume tactics")
    yield Fact("GM:", ", ".join([*commands, "undo", "help"]))
