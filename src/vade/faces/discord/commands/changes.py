"""The GM's changes to a scene: pointed at, typed, or read from a file."""

from dataclasses import replace

from discord.app_commands import Range, describe

from vade.app import uploads
from vade.app.named_files import File
from vade.core.errors import BadInput
from vade.core.moves import Set
from vade.core.schema.changes import Change, FieldPath
from vade.core.schema.fields import specs
from vade.core.schema.paths import label_at
from vade.faces.discord import slash
from vade.faces.discord.commands import clock, play, seats
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.messages import Reply
from vade.faces.discord.views import figures, panels
from vade.inputs import typed_lines

MODIFIERS = "modifiers"


@slash.action(slash.READ, "more")
def more(context: Context, control: Control) -> Reply:
    return Reply(panel=panels.more(context.gms_scene(control)))


@slash.action(slash.READ, "group")
def open_group(context: Context, control: Control) -> Reply:
    return Reply(panel=figures.page(context.gms_scene(control), control.picked[0]))


@slash.action(slash.QUICK, "field")
def open_field(context: Context, control: Control) -> Reply:
    here, place = context.gms_scene(control), next(iter(control.picked), control.arg)
    if figures.at(here, place).spec.kind == "choices":
        return Reply(then=lambda _: Reply(panel=figures.tick_list(here, place)))
    return Reply(form=figures.form(here, place))


@slash.action(slash.WRITE, "figure")
def change_figure(context: Context, control: Control) -> Reply:
    here = context.gms_scene(control, fresh=True)
    return play.make(here, Set.of(figures.changes(here, control.arg, control.given)))


@slash.action(slash.WRITE, "pick")
def change_list(context: Context, control: Control) -> Reply:
    """One select of a list has changed. The choices in the others stay as they are."""
    here = context.gms_scene(control, fresh=True)
    place, _, page = control.arg.rpartition(".")
    path, spec, _, value = figures.at(here, place)
    had, offered = list(map(str, value or ())), figures.shared_out(spec)[int(page)]
    ticked = [word for word in control.picked if word not in had]
    unticked = [word for word in offered if word in had and word not in control.picked]
    both = Change.add(str(path), ticked), Change.remove(str(path), unticked)
    changes = [each for each in both if each.value]
    reply = play.make(here, Set.of(changes)) if changes else Reply()
    return replace(reply, panel=figures.tick_list(here.afresh(), place), then=None)


@slash.gm_command("give a character a named modifier in this scene")
@describe(who="Whose", name="Such as holy water", amount="What it adds. 0 takes it away")
@slash.suggest(who=seats.in_scene)
def modifier(context: Context, who: str, name: str, amount: Range[int, -100, 100]) -> Reply:
    here = context.gms_scene()
    seat = seats.named(here, who)
    side = here.system.sides[seat.side]
    if side.is_list and seat.path == side.key:
        raise BadInput("A modifier is one character's. Say whose.")
    if not ((spec := specs(side.role).get(MODIFIERS)) and spec.kind == "ratings"):
        raise BadInput(f"{here.called(seat.part, here.seat)} takes no modifiers.")
    path = figures.at(here, f"{seat.path}.{MODIFIERS}").path
    return play.make(here, Set.of([figures.rating(path, name, amount)]))


@slash.gm_command("change any figure or ruling in this scene")
@describe(changes="PATH=VALUE, with spaces between. A list takes += and -=")
def set_(context: Context, changes: str) -> Reply:
    """With no scene here, only the campaign's place can be set."""
    parsed = typed_lines.arguments(Set, typed_lines.words(changes))
    if not context.scene_if_any():
        return clock.make_anywhere(context, None, typed_lines.make_move(Set, parsed.args))
    return play.make_parsed(context.gms_scene(), parsed)


def _attachments(context: Context) -> slash.Suggestions:
    system = context.scene().system
    for each in system.file_attachments:
        whose = label_at(system.scene, FieldPath.read(each.path.partition(".")[0]))
        yield each.path, each.label if whose == each.label else f"{whose}: {each.label}"


@slash.gm_command("read a sheet, a table or a herd into this scene")
@describe(what="What the file replaces", file="The file")
@slash.suggest(what=_attachments)
def attach(context: Context, what: str, file: File) -> Reply:
    here = context.gms_scene()
    before = here.position.scene.model_dump()
    changes, notes = uploads.read(here.system, {slash.without_hint(what): file}, before)
    return play.noted(play.make(here, Set.of(changes)), notes)
