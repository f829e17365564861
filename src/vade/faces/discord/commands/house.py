"""A game's house numbers and rulings, as the campaign keeps them (T17)."""

from dataclasses import replace

from discord.app_commands import describe

from vade import systems
from vade.app import house_numbers
from vade.app.named_files import File
from vade.app.reports import house_report
from vade.core.phrases import BY_LABEL
from vade.core.rulesets import rule_fields
from vade.core.views.shapes import Remark, Shape
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.messages import Reply
from vade.faces.discord.views import news
from vade.faces.discord.views.rendering import shapes_post
from vade.inputs.command_line import read_changes

OFFER = "A running scene goes on by its old ones. To change it too, use this again with running."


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
    system, session, remarks = systems.find(game), context.session, list[Shape]()
    if changes or running or reset or file:
        context.require_gm()
        instead: dict[str, object] | None = {} if reset else None
        if file:
            instead = house_numbers.from_file(system, file)
        typed = read_changes(slash.without_hint(changes))
        done = house_numbers.change(session, system, typed, instead=instead, in_running=running)
        news.tell(context, done.played)
        remarks += [Remark(each.worded(BY_LABEL)) for each in done.remarks]
        if not running and house_numbers.behind(session, system):
            remarks.append(Remark(OFFER))
    ruleset = house_numbers.of_campaign(session, system)
    post = shapes_post(system.title, [house_report.differences(system, ruleset), *remarks])
    if save:
        post = replace(post, file=house_numbers.as_file(system, ruleset.unusual))
    return Reply(private=post)
