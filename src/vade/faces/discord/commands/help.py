"""The bot's own help, and the rules of any game, whether or not it is being played."""

from collections.abc import Iterable
from dataclasses import replace

from discord.app_commands import describe

from vade import systems
from vade.app import house_numbers
from vade.app.reports import rules_in_words, rules_report
from vade.core.errors import BadInput
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset
from vade.core.scene import Scene
from vade.core.schema.fields import leaves
from vade.core.system import System
from vade.core.text import as_label, listed
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.games import every_game
from vade.faces.discord.messages import Reply, private_reply
from vade.faces.discord.views.rendering import shapes_post
from vade.faces.discord.views.wording import in_words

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
        report = rules_report if paths else rules_in_words
        everything = report.everything(games[0], _ruleset(context, games[0]))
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
