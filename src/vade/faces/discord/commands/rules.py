"""The bot's help, and any game's rules, with the campaign's house numbers and rulings (T17)."""

from collections.abc import Iterable
from dataclasses import replace

from discord.app_commands import describe

from vade import systems
from vade.app import house_numbers
from vade.app.named_files import File
from vade.app.reports import house_report, rules_report
from vade.core.errors import BadInput
from vade.core.phrases import BY_LABEL
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset, RuleValues, rule_fields
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes
from vade.core.schema.fields import leaves
from vade.core.system import System
from vade.core.text import as_label, listed
from vade.core.views.shapes import Remark
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.games import every_game
from vade.faces.discord.messages import Modal, Post, Reply, private_reply
from vade.faces.discord.views import figures, forms, news
from vade.faces.discord.views.rendering import shapes_post
from vade.faces.discord.views.wording import in_words
from vade.inputs.typed_lines import read_changes

HELP = """\
**Playing**
Press **Play** on the scene's card to take a side, then press its moves.
`/move` makes any move, with options or your own dice · `/dice` asks you for every roll
`/scene` posts the card again · `/status` shows it in full · `/odds`, if you may know them
`/say` speaks in character · `/roll` rolls any dice, or the die that is wanted
`/whisper` goes to the GM alone, or from the GM to one player
`/ping` tells you when it is your turn · To wake an idle thread, post any message there
`/duel` challenges another player, with no GM · `/transcript` · `/save` · `/rules`
**Starting a scene** (GMs)
{games}: from options, a known character, the `/bestiary` or a file
`/example` · `/load` a scene file · `/next` follows on from this scene
With `hidden`, you play it in private. With `prepare`, it is kept for `/prep`.
**Running it** (GMs)
The **GM** button opens your private panel: hidden figures, odds, advice and your moves.
`/modifier` · `/set` · `/attach` · `/advance` · `/mend` · `/undo` · `/redo`
`/seat` hands out a character · `/unseat` takes one back · `/close` puts away or discards
`/switch` has the foe play itself, or stops the waiting for players' dice
**The campaign** (GMs)
`/date` sets its date and city · `/campaign` shows the clock, characters and scenes
`/house` shows or sets a game's house numbers and rulings
`/character` shows or edits one · `/roster` adds, renames, joins, copies, retires and saves them
**The server** (managers)
`/gm add` names a GM. Nobody is one until then · `/admit` is for the bot's owner"""
OFFER = "A running scene goes on by its old ones. To change it too, use /house with running."


@slash.command("Privately: how to play here", slash.READ)
def help_(context: Context) -> Reply:
    games = listed([f"`/{game.name}`" for game in every_game()], "or", most=10)
    return private_reply(HELP.format(games=games))


def _every_topic(context: Context) -> slash.Suggestions:
    """What can be looked up, and how each is shown. With no game, each says which it is of."""
    chosen = str(context.caller.filled.get("game"))
    game = chosen if chosen in systems.names() else None
    for system in _games(context, game):
        for topic, label, about in _topics(system, _ruleset(context, system)):
            shown = " · ".join(filter(None, [label, None if game else system.title, about]))
            yield topic if game else f"{system.name}:{topic}", shown
    yield from ((number, f"{number} · {text}") for number, text in TABLE_RULES.items())


def _topics(system: System[Scene], ruleset: Ruleset) -> Iterable[tuple[str, str, str]]:
    for move in system.moves:
        yield move.verb(), as_label(move.verb()), move.help()
    yield from ((at, at, text) for at, text in rules_report.texts(system, ruleset).items())
    for path, spec in leaves(system.scene):
        if not spec.hidden:
            yield path, rules_report.label(system, path), spec.help


@slash.command("Privately: look up a rule, a move or a field", slash.READ)
@describe(
    topic="A rule's number, a move, a field or a word",
    game="If not this scene's",
    paths="Show the names that settings, changes and options take",
)
@slash.any_game
@slash.suggest(topic=_every_topic)
def rules(context: Context, topic: str = "", game: str | None = None, paths: bool = False) -> Reply:
    """A topic that this scene's game lacks is looked for in the others."""
    topic = slash.without_hint(topic)
    if (named := topic.partition(":"))[0] in systems.names() and named[1]:  # as it is suggested
        game, topic = named[0], named[2]
    games = _games(context, game)
    if not topic:
        if not (game or context.scene_if_any()):
            raise BadInput("No scene is being played here, so say which game.")
        report = rules_report.by_keys if paths else rules_report.in_words
        everything = report(games[0], _ruleset(context, games[0]))
        return Reply(private=shapes_post(games[0].title, everything))
    failures = []
    for system in games:
        try:
            found = rules_report.look_up(system, _ruleset(context, system), topic, by_key=paths)
        except BadInput as error:
            failures.append(error)
            continue
        shapes = found if paths else [replace(x, value=in_words(x.value)) for x in found]
        return Reply(private=shapes_post(system.title, shapes))
    raise failures[0] if paths else BadInput(in_words(failures[0].message))


def _games(context: Context, game: str | None) -> list[System[Scene]]:
    """The one that is named, or else every game, with this scene's first."""
    if game:
        return [systems.find(game)]
    playing = here.system.name if (here := context.scene_if_any()) else None
    return sorted(every_game(), key=lambda system: system.name != playing)


def _ruleset(context: Context, system: System[Scene]) -> Ruleset:
    """This scene's, if it is of that game, or else the campaign's."""
    if (here := context.scene_if_any()) and here.system is system:
        return Ruleset.of(here.position.scene)
    return house_numbers.of_campaign(context.public, system)


# House numbers and rulings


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
