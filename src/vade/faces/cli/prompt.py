"""Playing at a terminal: Enter takes the obvious move, Tab completes, and errors cost nothing."""

import shlex
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from vade.core.errors import Conflict, Missing, VadeError
from vade.core.model import Spec, leaves, specs
from vade.core.moves import SHARED_MOVES
from vade.core.text import fold
from vade.faces.cli import drawing
from vade.faces.cli.script import ROWS_SHOWN
from vade.faces.cli.sitting import COMMANDS, Sitting
from vade.scenes import lines

RECAP = 3


class Words(Completer):
    """Open moves, then their arguments or the scene's paths, then the values that those take."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        *before, word = document.text_before_cursor.lstrip().split(" ")
        key, equals, value = word.partition("=")
        known = self._arguments(fold(before[0])) if before else {}
        if equals:
            word, spec = value.rpartition(",")[2], known.get(key.rstrip("+-"))
            offered = self._values(spec) if spec else []
        elif before and before[0] != "help":
            bare = lines.moves_of(self._sitting.position.system).get(fold(before[0]))
            offered = [f"{key}=" for key in known] + (
                self._values(known[bare.bare]) if bare and bare.bare else []
            )
        else:
            at = self._sitting.position
            offered = [
                *(move.verb() for move in (*at.system.turn(at.scene).moves, *SHARED_MOVES)),
                *COMMANDS,
            ]
        for text in offered:
            if fold(text.strip("'")).startswith(fold(word.strip("'\""))):
                yield Completion(text, -len(word))

    def _arguments(self, verb: str) -> dict[str, Spec]:
        system = self._sitting.position.system
        if verb in ("set", "next", "odds"):
            return {path: spec for path, spec in leaves(system.scene) if not spec.hidden}
        move = lines.moves_of(system).get(verb)
        return dict(specs(move)) if move else {}

    def _values(self, spec: Spec) -> list[str]:
        if spec.names:
            return [
                shlex.quote(who.called)
                for who in self._sitting.position.scene.characters(spec.names)
            ]
        return (
            ["true", "false"] if spec.kind == "bool" else [str(choice) for choice in spec.choices]
        )


def run(sitting: Sitting, resumed: bool) -> None:
    session: PromptSession[str] = PromptSession(
        completer=Words(sitting), complete_while_typing=False
    )
    if resumed:
        sitting.show_log(RECAP)
    changed = True
    while not sitting.over:
        try:
            if changed and not sitting.position.waiting:
                sitting.status(ROWS_SHOWN)
            changed, (question, default) = False, _question(sitting)
            line = session.prompt(question, reserve_space_for_menu=3).strip() or default
            changed = bool(line) and not line.startswith("#") and _carry_out(sitting, line)
        except VadeError as error:
            drawing.say(str(error), "red")
            if changed := isinstance(error, Conflict):
                sitting.refresh()
                sitting.show_log(RECAP)
        except KeyboardInterrupt:
            sitting.refresh()
            drawing.say("Stopped. To leave, type quit.", "dim")
        except EOFError:
            break
    drawing.console().print(
        f'Saved. To go on: vade play --campaign "{sitting.campaign.store.path}"', soft_wrap=True
    )


def _question(sitting: Sitting) -> tuple[str, str]:
    """What to ask, and what Enter means."""
    at = sitting.position
    if at.waiting:
        return f"{at.waiting.wanted} [Enter: vade rolls]: ", "roll"
    obvious = at.system.turn(at.scene).obvious
    return (f"[{obvious.verb()}] > ", obvious.verb()) if obvious else ("> ", "")


def _carry_out(sitting: Sitting, line: str) -> bool:
    """Run the line, asking for any argument that it turns out to lack."""
    try:
        return sitting.run(line)
    except Missing as first:
        if fold(line.split()[0]) in COMMANDS:
            raise
        missing = first
    move, args, dice = lines.parse(sitting.position.system, line)
    while (spec := specs(move).get(missing.field or "")) and spec.key not in args:
        drawing.say(f"{spec.help or missing.message}" if spec.required else missing.message)
        if not (answer := PromptSession[str]().prompt(f"{spec.label}: ").strip()):
            return False
        args[spec.key] = answer
        try:
            sitting.play(move, args, dice)
            return True
        except Missing as another:
            missing = another
    raise missing
