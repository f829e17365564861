"""A move that is kept until its maker has read a warning, or given what it lacks."""

from collections.abc import Sequence

from vade.app.session import NO_SCENE
from vade.core.errors import Conflict
from vade.core.moves import Move
from vade.core.phrases import BY_LABEL, Phrase
from vade.core.views.shapes import Remark
from vade.faces.discord.context import OUT_OF_DATE, ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import MESSAGE
from vade.faces.discord.messages import Post, Reply
from vade.faces.discord.stored import HeldMove
from vade.faces.discord.views import figures
from vade.faces.discord.views.rendering import draw
from vade.inputs.typed_lines import Parsed


def hold(context: Context, parsed: Parsed) -> str:
    """Gives what a control is to call it by."""
    request = context.caller.request
    held = HeldMove(request=request, verb=parsed.move.verb(), args=parsed.args, dice=parsed.dice)
    context.save(held, context.caller.user)
    return str(request)


def find(context: Context, request: str) -> HeldMove:
    held = context.load(HeldMove, context.caller.user)
    if not held or str(held.request) != request:
        raise Conflict(OUT_OF_DATE)
    return held


def drop(context: Context, held: HeldMove) -> None:
    """So that it is made only once. Making it may have held another in its place."""
    if context.load(HeldMove, context.caller.user) == held:
        context.delete(HeldMove, context.caller.user)


def warn(
    context: Context,
    here: ChannelScene | None,
    move: Move,
    dice: Sequence[str],
    warnings: Sequence[Phrase],
) -> Reply:
    """Of an advance that may ruin someone (T8)."""
    request = hold(context, Parsed(type(move), move.model_dump(exclude_none=True), list(dice)))
    control = here.control("anyway", request) if here else Control("anyway", NO_SCENE, 0, request)
    buttons = [control.button("Advance anyway", "danger"), *(figures.extras(here) if here else ())]
    remarks = [Remark(each.worded(BY_LABEL), warning=True) for each in warnings]
    text = f"{draw(remarks, MESSAGE - 100).text}\n-# The clock has not moved."
    return Reply(private=Post(text, rows=[buttons[:5]]))
