"""A game's house numbers and rulings, as the campaign keeps them (T17)."""

from dataclasses import replace

from discord.app_commands import describe

from vade import systems
from vade.app import house_numbers
from vade.app.named_files import File
from vade.app.reports import house_report
from vade.core.phrases import BY_LABEL
from vade.core.rulesets import RuleValues, rule_fields
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes
from vade.core.system import System
from vade.core.views.shapes import Remark
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.messages import Modal, Post, Reply
from vade.faces.discord.views import figures, forms, news
from vade.faces.discord.views.rendering import shapes_post
from vade.inputs.command_line import read_changes

OFFER = "A running scene goes on by its old ones. To change it too, use /house with running."


def _each_as_it_is(context: Context) -> slash.Suggestions:
    system = systems.find(str(context.caller.filled.get("game")))
    for path, value in house_numbers.of_campaign(context.public, system).values.items():
        typed = f"{path.partition('.')[2]}={value}"
        yield typed, f"{typed} · {rule_fields(system.scene)[path].help}"


@slash.command("Privately: a game's house numbers and rulings. A GM can change them")
@describe(
    game="Whose numbers",
    changes="GM: such as goal=12 order=dex",
    running="GM: change the running scenes too",
    reset="GM: first go back to the source",
    file="GM: first take the set in this file",
    save="Send them as a file, for another campaign",
)
@slash.any_game
@slash.suggest(changes=_each_as_it_is)
def house(
    context: Context,
    game: str,
    changes: str = "",
    running: bool = False,
    reset: bool = False,
    file: File | None = None,
    save: bool = False,
) -> Reply:
    system, remarks = systems.find(game), list[Remark]()
    if changes or running or reset or file:
        context.require_gm()
        instead: RuleValues | None = {} if reset else None
        if file:
            instead = house_numbers.from_file(system, file)
        typed = read_changes(slash.without_hint(changes))
        remarks = _change(context, system, typed, instead, running)
    return Reply(private=_house_numbers(context, system, remarks, save))


def _change(
    context: Context,
    system: System[Scene],
    changes: Changes,
    instead: RuleValues | None = None,
    running: bool = False,
) -> list[Remark]:
    session = context.session
    done = house_numbers.change(session, system, changes, instead=instead, in_running=running)
    news.tell(context, done.played)
    remarks = [Remark(each.worded(BY_LABEL)) for each in done.remarks]
    return [Remark(OFFER)] if not running and house_numbers.behind(session, system) else remarks


def _house_numbers(
    context: Context, system: System[Scene], remarks: list[Remark], as_file: bool = False
) -> Post:
    """Those that differ from the source. A GM can pick any, to change it."""
    ruleset, known = house_numbers.of_campaign(context.public, system), rule_fields(system.scene)
    post = shapes_post(system.title, [house_report.differences(system, ruleset), *remarks])
    if context.is_gm:
        fields = {path: (known[path], value) for path, value in ruleset.values.items()}
        post = replace(post, rows=figures.field_menus(Control("number", 0, 0, system.name), fields))
    return replace(post, file=house_numbers.as_file(system, ruleset.unusual)) if as_file else post


@slash.action(slash.QUICK, "number")
def open_number(context: Context, control: Control) -> Reply:
    context.require_gm()
    system, path = systems.find(control.arg.partition("#")[0]), control.picked[0]
    spec = rule_fields(system.scene)[path]
    inputs = [forms.input_for(spec, house_numbers.of_campaign(context.public, system).values[path])]
    return Reply(form=Modal(spec.label, control.to("renumber", f"{system.name}#{path}"), inputs))


@slash.action(slash.WRITE, "renumber")
def change_number(context: Context, control: Control) -> Reply:
    """One that was left empty goes back to the source's."""
    context.require_gm()
    game, _, path = control.arg.partition("#")
    spec = rule_fields((system := systems.find(game)).scene)[path]
    change = Change.set(path, forms.values([spec], control.given).get(spec.key, spec.default))
    return Reply(update=_house_numbers(context, system, _change(context, system, [change])))
