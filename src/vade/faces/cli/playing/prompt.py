"""Playing at a terminal: Enter takes the obvious move, Tab completes, and errors cost nothing."""

import shlex
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from vade.core.errors import Conflict, Missing, VadeError
from vade.core.moves import shared_moves
from vade.core.schema.fields import Spec, leaves, specs
from vade.core.text import fold
from vade.faces.cli import rendering
from vade.faces.cli.playing.terminal import COMMANDS, ROWS_SHOWN, Terminal
from vade.inputs import typed_lines

RECAP = 3


class LineCompleter(Completer):
    """Open moves, then their arguments or the scene's paths, then the values that those take."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        *before, word = document.text_before_cursor.lstrip().split(" ")
        verb = fold(before[0]) if before else ""
        key, equals, value = word.partition("=")
        if equals:
            word, spec = value.rpartition(",")[2], self._arguments(verb).get(key.rstrip("+-"))
            offered = self._values(spec) if spec else []
        elif before and before[0] != "help":
            offered = self._after(verb)
        else:
            offered = self._verbs()
        for text in offered:
            if fold(text.strip("'")).startswith(fold(word.strip("'\""))):
                yield Completion(text, -len(word))

    def _verbs(self) -> list[str]:
        at = self._terminal.position
        moves = (*at.system.turn(at.scene).moves, *shared_moves(at.system.moves))
        return [*(move.verb() for move in moves), *COMMANDS]

    def _after(self, verb: str) -> list[str]:
        """Its arguments' keys, and the values of the one that needs no key."""
        known = self._arguments(verb)
        offered = [f"{key}=" for key in known]
        move = typed_lines.moves_of(self._terminal.position.system).get(verb)
        if move and move.bare:
            offered += self._values(known[move.bare])
        return offered

    def _arguments(self, verb: str) -> dict[str, Spec]:
        system = self._terminal.position.system
        if verb in ("set", "next", "odds"):
            return {path: spec for path, spec in leaves(system.scene) if not spec.hidden}
        move = typed_lines.moves_of(system).get(verb)
        return dict(specs(move)) if move else {}

    def _values(self, spec: Spec) -> list[str]:
        if spec.names:
            return [
                shlex.quote(who.called)
                for who in self._terminal.position.scene.characters(spec.names)
            ]
        return (
            ["true", "false"] if spec.kind == "bool" else [str(choice) for choice in spec.choices]
        )


def run(terminal: Terminal, resumed: bool) -> None:
    reader: PromptSession[str] = PromptSession(
        completer=LineCompleter(terminal), complete_while_typing=False
    )
    if resumed:
        terminal.show_log(RECAP)
    changed = True
    while not terminal.over:
        try:
            if changed and not terminal.position.waiting:
                terminal.status(ROWS_SHOWN)
            changed, (question, default) = False, _question(terminal)
            line = reader.prompt(question, reserve_space_for_menu=3).strip() or default
            if line and not line.startswith("#"):
                changed = _carry_out(terminal, line)
        except VadeError as error:
            rendering.say(str(error), "red")
            if changed := isinstance(error, Conflict):
                terminal.refresh()
                terminal.show_log(RECAP)
        except KeyboardInterrupt:
            terminal.refresh()
            rendering.say("Stopped. To leave, type quit.", "dim")
        except EOFError:
            break
    rendering.console().print(
        f'Saved. To go on: vade play --campaign "{terminal.session.path}"', soft_wrap=True
    )


def _question(terminal: Terminal) -> tuple[str, str]:
    """What to ask, and what Enter means."""
    at = terminal.position
    if at.waiting:
        return f"{at.waiting.wanted} [Enter: vade rolls]: ", "roll"
    obvious = at.system.turn(at.scene).obvious
    return (f"[{obvious.verb()}] > ", obvious.verb()) if obvious else ("> ", "")


def _carry_out(terminal: Terminal, line: str) -> bool:
    """Run the line, asking for any argument that it turns out to lack."""
    try:
        return terminal.run(line)
    except Missing as first:
        if fold(line.split()[0]) in COMMANDS.keys() - {"roll"}:
            raise
        missing = first
    at = terminal.position
    move, args, dice = typed_lines.parse(at.system, line, cast=at.scene.cast())
    while (spec := specs(move).get(missing.field or "")) and spec.key not in args:
        rendering.say(f"{spec.help or missing.message}" if spec.required else missing.message)
        if not (answer := PromptSession[str]().prompt(f"{spec.label}: ").strip()):
            return False
        args[spec.key] = answer
        try:
            terminal.play(move, args, dice)
            return True
        except Missing as another:
            missing = another
    raise missing
