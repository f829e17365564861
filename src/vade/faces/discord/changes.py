"""The GM's changes to a scene: pointed at, typed, or read from a file."""

from functools import partial

from vade.core.errors import BadInput
from vade.core.moves import Set
from vade.core.schema.changes import Change
from vade.core.schema.fields import specs
from vade.faces.discord import clock, figures, panels, pickers, play, seats, uploads
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.replies import Reply
from vade.inputs import command_line

MODIFIERS = "modifiers"


def _as_gm(context: Context, control: Control | None = None, fresh: bool = False) -> ChannelScene:
    here = context.scene(control, fresh=fresh)
    here.require_gm()
    return here


def more(context: Context, control: Control) -> Reply:
    return Reply(page=panels.more(_as_gm(context, control)))


def open_group(context: Context, control: Control) -> Reply:
    return Reply(page=figures.page(_as_gm(context, control), control.picked[0]))


def open_field(context: Context, control: Control) -> Reply:
    here, place = _as_gm(context, control), next(iter(control.picked), control.arg)
    if figures.at(here, place).spec.kind == "choices":
        return Reply(then=partial(open_list, control=control.to("list", place)))
    return Reply(form=figures.form(here, place))


def change_figure(context: Context, control: Control) -> Reply:
    here = _as_gm(context, control, fresh=True)
    return play.make(here, Set.of(figures.changes(here, control.arg, control.given)))


def open_list(context: Context, control: Control) -> Reply:
    return Reply(page=pickers.picker(_as_gm(context, control), control.arg))


def change_list(context: Context, control: Control) -> Reply:
    """One select of a list has changed. The choices in the others stay as they are."""
    here = _as_gm(context, control, fresh=True)
    which, _, page = control.arg.rpartition(".")
    path, spec, _, value = pickers.list_at(here, which)
    had, offered = list(map(str, value or ())), pickers.pages(spec)[int(page)]
    ticked = [word for word in control.picked if word not in had]
    unticked = [word for word in offered if word in had and word not in control.picked]
    both = Change.add(str(path), ticked), Change.remove(str(path), unticked)
    changes = [each for each in both if each.value]
    card = play.make(here, Set.of(changes)).card if changes else None
    return Reply(card=card, page=pickers.picker(here.afresh(), which))


def modifier(context: Context, who: str, name: str, amount: int) -> Reply:
    here = _as_gm(context)
    chair = seats.chair_named(here, who)
    side = here.system.sides[chair.side]
    if side.is_list and chair.path == side.key:
        raise BadInput("A modifier is one character's. Say whose.")
    if not ((spec := specs(side.role).get(MODIFIERS)) and spec.kind == "ratings"):
        raise BadInput(f"{here.called(chair.part, here.seat)} takes no modifiers.")
    path = figures.at(here, f"{chair.path}.{MODIFIERS}").path
    return play.make(here, Set.of([figures.rating(path, name, amount)]))


def typed(context: Context, written: str) -> Reply:
    """With no scene here, only the campaign's place can be set."""
    context.require_gm()
    parsed = command_line.arguments(Set, command_line.words(written))
    if not context.scene_if_any():
        return clock.play_outside_scenes(context, command_line.make_move(Set, parsed.args))
    return play.make_parsed(_as_gm(context), parsed)


def attach(context: Context, path: str) -> Reply:
    here = _as_gm(context)
    before = here.position.scene.model_dump()
    changes, notes = uploads.read(here.system, {path: context.uploads["file"]}, before)
    return play.noted(play.make(here, Set.of(changes)), notes)
