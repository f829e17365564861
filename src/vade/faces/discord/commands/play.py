"""Making moves, and answering the dice that they wait for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from discord.app_commands import describe, rename

from vade.app.playing import play
from vade.app.playing.play import How, Played
from vade.app.screens.news import act_of
from vade.app.screens.seat_view import OpenMove, screen
from vade.core.dice.rolls import how_to_type
from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.moves import Mend, Move, Reveal, RollDice, Say, Set, Whisper
from vade.core.phrases import BY_LABEL
from vade.core.schema.fields import specs
from vade.core.text import fold
from vade.core.views.log import Line
from vade.faces.discord import held_moves, slash
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Modal, Post, Reply, Step
from vade.faces.discord.views import answers, forms, news
from vade.faces.discord.views.rendering import log_post
from vade.inputs import scene_files, typed_lines
from vade.inputs.attachments import Notes
from vade.inputs.typed_lines import Parsed

CHANNEL_FIRST = How(plays_on=False)  # the foe may need the solver, so it moves afterwards
TYPED = "What you rolled at the table, in order: 11 6+5+1"
WORDS = "The words. Leave this out to write paragraphs"
NO_READER = "Nobody plays them in Discord, so it is only in the log. `/seat` gives them a player."


def make(here: ChannelScene, move: Move, dice: Sequence[str] = (), anyway: bool = False) -> Reply:
    _check_dice(here, dice)
    is_secret = isinstance(move, Whisper) or (isinstance(move, RollDice) and move.secret)
    if here.record.duel and is_secret:
        raise IllegalMove("A duel has no GM and no secrets.")
    played = play.move(
        here.session, here.number, move, dice, CHANNEL_FIRST, follows=here.head, anyway=anyway
    )
    if played.warnings:
        return held_moves.warn(here.context, here, move, dice, played.warnings)
    reply = _report(here, played)
    if isinstance(move, Whisper | Reveal) and move.to:
        act = act_of(here.session, played.entries, here.afresh().position)
        if not news.in_private(here.context, act):
            return replace(reply, private=log_post(NO_READER, played.told))
    return reply


def _answer(here: ChannelScene, dice: Sequence[str]) -> Reply:
    _check_dice(here, dice)
    played = play.answer(here.session, here.number, dice, CHANNEL_FIRST, follows=here.head)
    return _report(here, played)


def _check_dice(here: ChannelScene, dice: Sequence[str]) -> None:
    if dice and not here.may_type_dice:
        raise IllegalMove("This duel was agreed with vade's dice, so none can be typed.")


def _report(before: ChannelScene, played: Played) -> Reply:
    reply, (entry,) = answers.in_scene(before, played), played.entries
    if entry.kind == "aside":
        return reply
    now = before.afresh()
    if entry.wanted and entry.wanted.misfit:
        waiting = screen(now.position, now.seat, with_odds=False).waiting
        if waiting and waiting.misfit:
            reply = replace(reply, private=Post(escape(waiting.misfit)))
    return then_the_foe(now, reply)


def make_parsed(here: ChannelScene, parsed: Parsed) -> Reply:
    """A move that lacks an argument is held, and that is asked for."""
    if parsed.move is RollDice and not parsed.args and here.position.waiting:
        return _answer(here, parsed.dice)
    if parsed.move is Set:
        before = here.position.scene.model_dump()
        changes, notes = scene_files.with_files(here.system, parsed.args["changes"], before=before)
        return noted(make(here, Set.of(changes), parsed.dice), notes)
    try:
        return make(here, typed_lines.make_move(parsed.move, parsed.args), parsed.dice)
    except Missing as error:
        if not (spec := specs(parsed.move).get(error.field or "")):
            raise
        text = f"**{escape(spec.label)}**: {escape(error.worded(BY_LABEL))}"
        request = held_moves.hold(here.context, parsed)
        button = here.control("fill", f"{request}.{spec.key}").button("Fill it in", "primary")
        return Reply(private=Post(text, rows=[[button]]))


def noted(reply: Reply, notes: Notes) -> Reply:
    """The GM alone is shown what was read."""
    checks = [Line(note) for _, note in notes]
    return replace(reply, private=log_post("Check these", checks)) if checks else reply


# The foe


def then_the_foe(now: ChannelScene, reply: Reply, at_once: bool = False) -> Reply:
    """The reply, then any moves that the foe makes itself, and then whatever was to follow."""
    if now.position.scene.table.foe_plays == "no":
        return reply
    return replace(reply, then=partial(_let_foe_play, now.number, at_once, reply.then))


def _let_foe_play(number: int, at_once: bool, afterwards: Step | None, context: Context) -> Reply:
    played = play.play_on(context.session, number, at_once=at_once)

    def report(context: Context) -> Reply:
        now = context.hosted(number)
        return replace(answers.in_scene(now, played), then=afterwards) if now else Reply()

    return Reply(then=report, then_writes=True) if played.entries else Reply(then=afterwards)


# Buttons, selects and forms


def _open_move(context: Context, control: Control, verb: str) -> tuple[ChannelScene, OpenMove]:
    """Talk is never stale (T12)."""
    here = context.scene(control, fresh=False)
    if not typed_lines.find_move(here.system, verb).talk:
        here = context.scene(control)
    seen = screen(here.position, here.seat, with_odds=False)
    for open_move in (*seen.open_moves, *seen.talk):
        if open_move.verb == verb:
            return here, open_move
    here.require_seat()
    if seen.waiting:
        raise IllegalMove("A move is waiting for a die. Roll it, or undo.")
    raise IllegalMove(f"That move is not open to you now. {seen.prompt}.")


@slash.action(slash.QUICK, "form", "options")
def open_form(context: Context, control: Control) -> Reply:
    """Or make the move at once, if this seat has nothing to fill in."""
    here, open_move = _open_move(context, control, control.arg or control.picked[0])
    if form := forms.move_form(here, open_move, full=control.action == "options"):
        return Reply(form=form)
    made = partial(make_move, control=control.to("move", open_move.verb))
    return Reply(then=made, then_writes=True)


@slash.action(slash.WRITE, "move")
def make_move(context: Context, control: Control) -> Reply:
    """Make the move, with whatever its form was given."""
    here, open_move = _open_move(context, control, control.arg)
    return make_parsed(here, forms.read_move(here, open_move, control.given))


@slash.action(slash.QUICK, "fill")
def open_missing(context: Context, control: Control) -> Reply:
    request, _, key = control.arg.partition(".")
    here, open_move = _open_move(context, control, held_moves.find(context, request).verb)
    inputs = [forms.argument(here, open_move.move, x, True) for x in open_move.args if x.key == key]
    if not inputs:
        raise IllegalMove("Only the GM can give this.")
    return Reply(form=Modal(open_move.label, control.to("filled", request), inputs))


@slash.action(slash.WRITE, "filled")
def make_held(context: Context, control: Control) -> Reply:
    held = held_moves.find(context, control.arg)
    here, open_move = _open_move(context, control, held.verb)
    args = held.args | forms.read_move(here, open_move, control.given).args
    reply = make_parsed(here, Parsed(open_move.move, args, held.dice))
    held_moves.drop(context, held)
    return reply


@slash.action(slash.QUICK, "type")
def open_die(context: Context, control: Control) -> Reply:
    here = context.scene(control)
    waiting = screen(here.position, here.seat, with_odds=False).waiting
    if not (waiting and waiting.yours and waiting.wanted):
        raise IllegalMove("That is not your roll.")
    label = f"What did the {waiting.wanted.die} show?"
    hint = how_to_type(waiting.wanted.die)
    entry = forms.text_input(forms.DICE, label, waiting.misfit or waiting.text, hint, required=True)
    return Reply(form=Modal("Your roll", here.control("die"), [entry]))


@slash.action(slash.WRITE, "die")
def answer_die(context: Context, control: Control) -> Reply:
    here = context.scene(control)
    dice = typed_lines.read_dice(str(control.given.get(forms.DICE, "")))
    if control.given and not dice:
        raise BadInput("Type the number that you rolled.")
    return _answer(here, dice)


# Slash commands


def _moves(context: Context) -> slash.Suggestions:
    here = context.scene()
    seen = screen(here.position, here.seat, with_odds=False)
    for each in (*seen.open_moves, *seen.talk):
        yield each.verb, each.label + ("" if each.move is Set else f" · {each.move.help()}")


@slash.command("Make any move, with its options or your own dice")
@describe(
    move="Which move",
    options="As key=value, with quotes around a value that has spaces",
    dice=TYPED,
)
@slash.suggest(move=_moves)
def move(context: Context, move: str, options: str = "", dice: str = "") -> Reply:
    here, label = context.scene(), slash.without_hint(move)
    if label != move and re.fullmatch(r"[\w ]+", label):  # a suggestion, such as Throw off
        move = fold(label)
    cast = here.position.seen_by(here.seat).cast()
    parsed = typed_lines.parse(here.system, f"{move} {options}", cast=cast)
    return _make_typed(here, parsed, dice)


def _make_typed(here: ChannelScene, parsed: Parsed, dice: str) -> Reply:
    if not (parsed.move is Whisper and here.seat.people):
        here.require_seat()
    return make_parsed(here, parsed._replace(dice=parsed.dice + typed_lines.read_dice(dice)))


def _table_move(
    context: Context, move: type[Move], given: Mapping[str, object], dice: str = ""
) -> Reply:
    here = context.scene()
    if move not in typed_lines.moves_of(here.system).values():
        raise IllegalMove(f"{here.system.title} has its own {move.verb()}. Make it with /move.")
    args = {key: value for key, value in given.items() if value is not None}
    return _make_typed(here, Parsed(move, args, []), dice)


def _write(context: Context, move: type[Move]) -> Reply:
    """An option has only one line, and a form's box has many."""
    return open_form(context, context.scene().control("form", move.verb()))


@slash.command("Post in the scene, as your character or as the GM", asks_for="text")
@describe(text=WORDS)
def say(context: Context, text: str = "") -> Reply:
    return _table_move(context, Say, {"text": text}) if text else _write(context, Say)


def _addressees(context: Context) -> slash.Suggestions:
    return [(name, "") for name in forms.addressees(context.gms_scene())]


@slash.command("Tell the GM something in private or, as the GM, tell one player", asks_for="text")
@describe(text=WORDS, to="GM: whose player reads it")
@slash.suggest(to=_addressees)
def whisper(context: Context, text: str = "", to: str | None = None) -> Reply:
    if not text:
        return _write(context, Whisper)
    return _table_move(context, Whisper, {"text": text, "to": to})


@slash.command("Roll any dice or, with none named, the die that a move waits for")
@describe(
    what="8d6, d20+3 or 2d6+1d4-1",
    why="Such as Horror Factor",
    secret="Only you and the GM see it",
    dice=TYPED,
)
@rename(why="for")
def roll(
    context: Context,
    what: str | None = None,
    why: str | None = None,
    secret: bool | None = None,
    dice: str = "",
) -> Reply:
    return _table_move(context, RollDice, {"what": what, "why": why, "secret": secret}, dice)


@slash.command("GM: correct a typed die of the last move. Its other dice stand")
@describe(old="What was typed", new="What it should be", die="If two show the same: 1 is the first")
def mend(context: Context, old: str, new: str, die: int | None = None) -> Reply:
    return _table_move(context, Mend, {"old": old, "new": new, "die": die})
