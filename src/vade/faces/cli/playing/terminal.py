"""Carrying out typed lines, for the prompt and for scripts alike."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from vade import systems
from vade.app import seats
from vade.app.files import transcripts
from vade.app.planning import subjects
from vade.app.playing import play, sequels
from vade.app.playing.play import How, Played
from vade.app.reports import odds_report, rules_report
from vade.app.screens import logs
from vade.app.screens.seat_view import OpenMove, Screen, preview, screen
from vade.app.session import Position, Session
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Move, Set, shared_moves
from vade.core.rulesets import Ruleset
from vade.core.schema.changes import Changes, read_change
from vade.core.schema.coerce import Raw
from vade.core.text import fold
from vade.core.views.log import Line
from vade.core.views.shapes import Fact, Grid, Remark, Shape
from vade.core.views.visibility import GM, SPECTATOR, Seat, Sight
from vade.faces.cli import output, scene_options
from vade.faces.cli.opening import past_warnings
from vade.inputs import scene_files, typed_lines
from vade.inputs.drafts import Draft

COMMANDS = {
    "undo": "Take back the last move, or one that waits for a die.",
    "redo": "Restore it, with the same dice.",
    "odds": "Show the odds. Also odds PATH=VALUE for a what-if, and odds MOVE ARGUMENTS.",
    "assume": "Choose what the odds take the sides to do: assume best, or assume tactics.",
    "status": "Show the scene in full.",
    "map": "Show the best move at every pair of tallies.",
    "log": "Show the last moves.",
    "account": "Show every roll of the last advance, night by night.",
    "next": "Start a follow-on scene from this one: next PATH=VALUE. Also next GAME SIDE=NAME.",
    "roll": "Alone, let vade roll the die that it asked for.",
    "players": "Show the scene as the players see it, or as one does: players NAME.",
    "help": "Show this. Also help MOVE, help RULE and help FIELD.",
    "quit": "Stop. Every move is already saved.",
}
TAKE_NOTHING = ("undo", "redo", "account", "quit", "exit", "status", "map", "log")
LOG_SHOWN, ROWS_SHOWN = 20, 15


class Terminal:
    """The GM at one scene of a campaign. A `quiet` one prints nothing."""

    def __init__(self, session: Session, number: int, how: How, *, quiet: bool) -> None:
        self.session, self._how, self.quiet = session, how, quiet
        self.position = session.position(number)
        self.over = False
        self._told = 0  # how many lines of a waiting move have been shown

    def refresh(self, number: int | None = None) -> None:
        self.position = self.session.position(number or self.position.number)

    def run(self, line: str) -> bool:
        """Carry out a line that is not empty, and say whether it changed anything."""
        word, rest = [*line.split(None, 1), ""][:2]
        word, at = fold(word[:100]), self.position
        if word == "players" and word in typed_lines.moves_of(at.system):  # a house game's own
            self.play(*typed_lines.parse(at.system, line, cast=at.scene.cast()))
            return True
        if word in TAKE_NOTHING and typed_lines.words(rest):
            raise BadInput(f"{word} takes nothing after it.")
        if word in ("undo", "redo"):
            step = play.undo if word == "undo" else play.redo
            self._tell_undo(step(self.session, at.number, follows=at.head))
        elif word == "roll" and at.waiting and not typed_lines.words(rest):
            self._answer_die("")
        elif word[:1].isdigit():
            self._answer_die(line)
        elif word == "next":
            self.tell(play.start(self.session, self._following(rest), self._how))
        elif word == "assume":
            self._assume(fold(rest))
        elif word != "roll" and (word in COMMANDS or word in ("exit", "?")):
            self.over = word in ("quit", "exit")
            self._look_up(word, rest)
            return False
        else:
            self.play(*typed_lines.parse(at.system, line, tuple(COMMANDS), cast=at.scene.cast()))
        return True

    def _following(self, typed: str) -> Draft:
        """The first word may name the game of a sequel."""
        at = self.position
        game, *rest = typed_lines.words(typed, at.scene.cast()) or [""]
        if fold(game) not in systems.names():
            return play.follow_on(self.session, at.number, self._changes(typed, err=self.quiet))
        changes, files = [*map(read_change, rest)], scene_files.folder(Path())
        return sequels.draft(self.session, at.number, game, changes, files)

    def _changes(self, typed: str, err: bool) -> Changes:
        scene = self.position.scene
        return scene_options.read_files(scene, typed_lines.read_changes(typed, scene.cast()), err)

    def _answer_die(self, typed: str) -> None:
        """With nothing typed, vade rolls it."""
        at = self.position
        if not at.waiting:
            raise IllegalMove(
                "No die has been asked for. Dice go after their move, as in: MOVE 11 9"
            )
        dice = typed_lines.read_dice(typed)
        self.tell(play.answer(self.session, at.number, dice, self._how, follows=at.head))

    def _assume(self, which: str) -> None:
        if which not in ("best", "best_play", "tactics"):
            raise BadInput("Say which: assume best, or assume tactics.")
        play.assume_best_play(self.session, which != "tactics")
        self.refresh()

    def play(self, move: type[Move], args: Raw, dice: list[str]) -> None:
        at = self.position
        if move is Set:
            args = {"changes": scene_options.read_files(at.scene, args["changes"], err=self.quiet)}
        made = typed_lines.make_move(move, args)
        act = partial(play.move, self.session, at.number, made, dice, self._how, follows=at.head)
        self.tell(past_warnings(act))

    def tell(self, played: Played) -> None:
        """A move that waited for a die has told some of its lines already."""
        for entry in played.entries:
            told, waited = entry.seen(Sight(None)), self.position.waiting
            goes_on = waited is not None and (waited.verb, waited.args) == (entry.verb, entry.args)
            self._say(told[self._told :] if goes_on else told)
            if entry.kind != "aside":
                self._told = len(told) if entry.wanted else 0
        self.show(logs.account_of(self.session, played))
        self.refresh(played.number)

    def _tell_undo(self, played: Played) -> None:
        self._say([Line(played.taken_back, "T4", "notice")])
        self._told = 0
        self.refresh()

    def _say(self, told: list[Line], struck: bool = False) -> None:
        if not self.quiet:
            output.tell(told, struck)

    def show(self, shapes: Iterable[Shape]) -> None:
        if not self.quiet:
            output.show(shapes)

    def _look_up(self, word: str, rest: str) -> None:
        at = self.position
        if word == "odds":
            self.show(self._odds(rest))
        elif word == "status":
            self.status(most_rows=None)
        elif word == "players":
            self._show_players_view(" ".join(typed_lines.words(rest, at.scene.cast())))
        elif word == "account":
            nothing = Remark("No advance here has rolled anything yet.")
            self.show(logs.last_account(self.session, at.number) or [nothing])
        elif word == "map":
            self.show(odds_report.best_play_maps(at.scene))
        elif word == "log":
            self.show_log(LOG_SHOWN)
        elif word in ("help", "?"):
            self.show(self._help(rest.strip()))

    def _show_players_view(self, name: str) -> None:
        seat = seats.seat_named(self.session, name) if name else SPECTATOR
        if self.position.sight(seat).blind:
            self.show([Remark("This scene is hidden. To show it to the players: reveal scene")])
            return
        self.show_log(LOG_SHOWN, seat)
        seen = screen(self.position, seat)
        self.show([Fact(seen.title, seen.prompt), *seen.shapes, *seen.odds])

    def _odds(self, rest: str) -> Iterator[Shape]:
        at = self.position
        try:
            if not (words := typed_lines.words(rest, at.scene.cast())) or "=" in words[0]:
                changes = self._changes(rest, err=False)
                yield from odds_report.full_odds(
                    subjects.underway(self.session, at.number).scene(changes)
                )
            else:
                move, args, _ = typed_lines.parse(at.system, rest, cast=at.scene.cast())
                aimed = preview(at, typed_lines.make_move(move, args), GM)
                yield from aimed or odds_report.full_odds(at.scene)
        except IllegalMove as refusal:  # asking is no fault, and the reason is the answer
            yield Remark(refusal.message)

    def _help(self, topic: str) -> Iterator[Shape]:
        system = self.position.system
        if topic in COMMANDS:
            yield Fact(topic, COMMANDS[topic])
            if topic not in typed_lines.moves_of(system):
                return
        if topic:
            yield from rules_report.look_up(system, Ruleset.of(self.position.scene), topic)
            return
        yield rules_report.moves(
            (*system.turn(self.position.scene).moves, *shared_moves(system.moves))
        )
        yield Grid("Commands", ("Command", "Does"), list(COMMANDS.items()))
        yield Remark(
            "A line is a move, any key=value arguments, then any dice that you rolled yourself."
        )

    def show_log(self, most: int, seat: Seat = GM) -> None:
        for logged in logs.latest(self.session.as_seat(seat), self.position.number, most):
            self._say(list(logged.lines), logged.struck)

    def status(self, most_rows: int | None) -> None:
        if self.quiet:
            return
        from vade.faces.cli import rendering

        try:
            with output.progress_bar():
                seen = screen(self.position, GM)
        except KeyboardInterrupt:
            seen = screen(self.position, GM, with_odds=False)
        rendering.say("")
        moves = [*_open_moves(seen), *_sequel(self.position)]
        sign = [Remark(seen.secrecy)] if most_rows is None or self.position.hidden else []
        rendering.draw([*seen.shapes, *seen.odds, *sign, *moves], most_rows)

    def as_json(self) -> dict[str, object]:
        at = self.position
        return {
            "system": at.system.name,
            "outcome": at.system.turn(at.scene).outcome,
            "state": at.system.state(at.scene),
            "facts": at.system.facts(at.scene),
            "scene": at.number,
            "waiting": str(at.waiting.wanted) if at.waiting else None,
            "log": transcripts.as_json(logs.latest(self.session, at.number, 1000)),
        }


def _open_moves(seen: Screen) -> Iterator[Shape]:
    heading = f"{seen.prompt}: {seen.outcome}" if seen.outcome else seen.prompt
    if seen.waiting:
        yield Grid(heading, ("Waiting",), [(seen.waiting.text,)])
        return
    theirs = [open_move for open_move in seen.open_moves if not open_move.of_gm]
    rows = [_move_row(open_move) for open_move in theirs]
    judged = "Then" if any(open_move.chances for open_move in theirs) else ""
    yield Grid(heading, ("Move", judged), rows or [("next", COMMANDS["next"])])
    commands = [open_move.verb for open_move in seen.open_moves if open_move.of_gm]
    if seen.switch:
        commands.append("assume best" if seen.switch.to_best_play else "assume tactics")
    yield Fact("GM:", ", ".join([*commands, *(each.verb for each in seen.talk), "undo", "help"]))


def _sequel(position: Position) -> Iterator[Shape]:
    if sequel := sequels.offered(position):
        system = systems.find(sequel.game)
        side = next(side for side in system.sides if side not in system.gm_sides)
        yield Fact(f"{sequel.label}:", f"next {sequel.game} {side}=NAME")


def _move_row(open_move: OpenMove) -> tuple[str, str]:
    """A move, with its odds or else what it does."""
    name = f"{open_move.verb} (best)" if open_move.best else open_move.verb
    if open_move.chances:
        return name, odds_report.in_words(open_move.chances)
    return name, open_move.move.help()
