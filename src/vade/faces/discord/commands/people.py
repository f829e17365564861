"""The campaign's people. All of it is the GM's, and is answered in private."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from discord.app_commands import Group, describe

from vade import systems
from vade.app import character_files, people, seats
from vade.app.named_files import File
from vade.app.people import Known
from vade.app.playing.play import Played
from vade.app.reports import bestiary_report
from vade.app.workers.runner import gathered
from vade.core.errors import BadInput, IllegalMove, located
from vade.core.schema.changes import Change, Changes
from vade.core.text import fold
from vade.core.views.shapes import Card, Fact, Grid, Remark, Shape
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.games import every_game, side_named, sides_of
from vade.faces.discord.messages import Post, Reply
from vade.faces.discord.views import answers, cards, wording
from vade.faces.discord.views.rendering import shapes_post
from vade.inputs import bestiary, portraits, typed_lines

BESTIARY = bestiary.KEY
CHANGES, FILE = "FIELD=VALUE, with spaces between", "Their sheet or table"
WHICH_GAME = "Only their sheet of this game, or the namesake who has one"


def names(side: str = "") -> slash.Suggester:
    """Everyone or, for a side, those who can still play: first those who have played it."""

    def source(context: Context) -> slash.Suggestions:
        found = people.everyone(context.session)
        if side:
            found = [each for each in found if not (each.person.dead or each.person.retired)]
            found.sort(key=lambda each: all(x.character.side != side for x in each.roles))
        return [(each.name, "") for each in found]

    return source


def beasts(game: str = "") -> slash.Suggester:
    """The entries of one game's bestiary, or of them all."""

    def source(context: Context) -> slash.Suggestions:
        context.require_gm()
        games = [systems.find(game)] if game else every_game()
        return [(entry.name, "") for system in games for entry in bestiary.entries(system)]

    return source


roster = Group(name="roster", description="GM: the campaign's characters")
known_name = slash.suggest(name=names())
any_side = slash.one_of(side=sides_of(every_game()))


def _of_person(about: str, workload: slash.Workload = slash.WRITE, **helps: str) -> slash.Decorator:
    """A roster command, whose `name` and `game` say who is meant."""
    command = slash.gm_command(about, workload, group=roster)
    described = describe(name="Who", game=WHICH_GAME, **helps)
    return lambda step: command(described(known_name(slash.any_game(step))))


def _page(context: Context, name: str, played: Played | None = None) -> Reply:
    """One person, under the news of whatever was just done to them."""
    known = people.find(context.session, name)
    post = shapes_post(known.name, _shapes(context, known))
    if image := people.portrait(context.session, known.name):
        post = replace(post, pictures=[cards.thumbnail(post.embeds[0], image)])
    return answers.outside_scenes(context, played, post) if played else Reply(private=post)


def _shapes(context: Context, known: Known) -> Iterator[Shape]:
    """How they stand, and then each of their sheets."""
    yield Remark(f"{'. '.join(known.standing) or 'Nothing has befallen them'}.")
    if user := seats.user_of(context.session, known.person.id):
        yield Fact("Played by", context.names.get(user, str(user)))
    if known.person.notes:
        yield Card("Notes", "for GMs alone", [Fact("", known.person.notes)])
    if known.namesake:
        yield Remark(f"{known.namesake.name} may be the same person. If so, use /roster join.")
    for member in known.roles:
        facts = [
            Fact(spec.label, wording.value_of(spec, value, context.session.calendar().place.zone))
            for spec, value in wording.figures(member.character)
            # Their standing has the rest, in words.
            if not (spec.personal or spec.holds or spec.kind in ("sections", "moments"))
        ]
        yield Card(member.system.title, member.system.sides[member.character.side].one, facts)


@slash.gm_command("show, add or edit a character of the campaign")
@describe(name="Who", changes=CHANGES, side="Which sheet. Needed for a new one", file=FILE)
@any_side
@known_name
def character(
    context: Context,
    name: str,
    changes: str = "",
    side: str | None = None,
    file: File | None = None,
) -> Reply:
    theirs = [
        f"{member.system.name}.{member.character.side}"
        for known in people.everyone(context.session)
        if fold(known.name) == fold(name)
        for member in known.roles
    ]
    if not (changes or file or (side and side not in theirs)):
        return _page(context, name)
    if not side and len(theirs) != 1:
        why = "They have several sheets" if theirs else "That name is new to the campaign"
        raise IllegalMove(f"{why}, so say which side.")
    return _edit(context, name, side or theirs[0], typed_lines.read_changes(changes), file)


@slash.gm_command("add a character, or a sheet for another game", group=roster)
@describe(
    name="Who", side="What they are", bestiary="Start from this entry", changes=CHANGES, file=FILE
)
@any_side
@slash.suggest(bestiary=beasts())
def add(
    context: Context,
    name: str,
    side: str,
    bestiary: str | None = None,
    changes: str = "",
    file: File | None = None,
) -> Reply:
    brought = [Change.set(BESTIARY, bestiary)] if bestiary else []
    given = [*brought, *typed_lines.read_changes(changes)]
    return _edit(context, name, side, given, file, new=True)


def _edit(
    context: Context, name: str, role: str, given: Changes, file: File | None, new: bool = False
) -> Reply:
    system, side = side_named(role, every_game())
    played = people.edit_typed(context.session, system, side, name, given, file=file, new=new)
    return _page(context, name, played)


@_of_person("give a character another name. They keep their record and seat", to="Their new name")
def rename(context: Context, name: str, to: str, game: str | None = None) -> Reply:
    known = people.find(context.session, name, game)
    return answers.outside_scenes(context, people.rename(context.session, known, to))


@slash.gm_command("make one person of two who have sheets for different games", group=roster)
@describe(name="The one whose name is kept", other="The other. Their namesake, if you name none")
@slash.suggest(name=names(), other=names())
def join(context: Context, name: str, other: str | None = None) -> Reply:
    kept = people.find(context.session, name)
    if not (other := other or (kept.namesake.name if kept.namesake else None)):
        raise BadInput(f"{kept.name} has no namesake, so say who the other is.")
    played = people.join(context.session, kept, people.find(context.session, other))
    return _page(context, kept.name, played)


@_of_person("add someone with the same sheets, to whom nothing has happened", to="The copy's name")
def copy(context: Context, name: str, to: str, game: str | None = None) -> Reply:
    known = people.find(context.session, name, game)
    return _page(context, to, people.copy(context.session, known, to))


@_of_person(
    "offer a character to no scene, and let time leave them be", back="Bring them out of retirement"
)
def retire(context: Context, name: str, back: bool = False, game: str | None = None) -> Reply:
    known = people.find(context.session, name, game)
    return _page(context, known.name, people.retire(context.session, known, not back))


@_of_person("replace your notes on a character", text="For GMs alone. The word none clears them")
def notes(context: Context, name: str, text: str, game: str | None = None) -> Reply:
    known = people.find(context.session, name, game)
    if not known.roles:
        raise BadInput(f"{known.name}'s game is a house rule that is not installed.")
    role = f"{known.roles[0].system.name}.{known.roles[0].character.side}"
    return _edit(context, known.name, role, [Change.set("notes", text)], None)


@_of_person(
    "give a character a portrait, for the card",
    file="A JPEG, PNG, WebP, AVIF or GIF of up to 60 MB, if Discord takes it",
    remove="Take their portrait away",
)
def portrait(
    context: Context,
    name: str,
    file: File | None = None,
    remove: bool = False,
    game: str | None = None,
) -> Reply:
    known, image = people.find(context.session, name, game), None
    if bool(file) == remove:
        raise BadInput("Attach a picture, or choose remove.")
    if file:
        with located(file.name):
            image = portraits.read(file.data)
    return _page(context, known.name, people.set_portrait(context.session, known, image))


@_of_person("a character as a file that another campaign can read", slash.READ)
def save(context: Context, name: str, game: str | None = None) -> Reply:
    file = character_files.as_file(context.session, people.find(context.session, name, game))
    return Reply(private=Post("Another campaign reads this with `/roster load`.", file=file))


@slash.gm_command("add a character from a saved file", group=roster)
@describe(file="What /roster save gave", name="What to call them here, if their own is taken")
def load(context: Context, file: File, name: str | None = None) -> Reply:
    with located(file.name):
        played = character_files.load(context.session, file.data, name)
    return _page(context, played.entries[0].args["name"], played)


@slash.gm_command(
    "a game's ready-made foes or victims, with their odds", slash.PLANNING, name=BESTIARY
)
@describe(game="Which game")
@slash.any_game
def list_bestiary(context: Context, game: str) -> Reply:
    shapes = context.session.run(partial(gathered, bestiary_report.shapes, systems.find(game)))
    if grids := [shape for shape in shapes if isinstance(shape, Grid)]:
        how = Remark(f"Bring one in with the {BESTIARY} option of /{game} or of /roster add.")
        shapes = [*grids, how]
    return Reply(private=shapes_post("The bestiary", shapes))
