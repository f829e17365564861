"""A fight between two players with no GM. It starts when both accept the same terms."""

from dataclasses import replace

import discord
from discord.app_commands import describe
from pydantic import Field

from vade import systems
from vade.app import uploads
from vade.app.named_files import File
from vade.app.playing import duels
from vade.app.reports import house_report
from vade.core.errors import BadInput, IllegalMove
from vade.core.rulesets import groups
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Change, Changes, as_changes
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Spec, specs
from vade.core.system import System
from vade.core.text import listed, sentence
from vade.core.views.shapes import Card, Fact, Grid
from vade.faces.discord import slash
from vade.faces.discord.commands import new_scenes
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.games import every_game, side_named, sides_of
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Modal, Post, Reply
from vade.faces.discord.stored import SceneRecord, Stored
from vade.faces.discord.views import forms, news
from vade.faces.discord.views.rendering import shapes_post
from vade.faces.discord.views.wording import figures, value_of
from vade.inputs import scene_files, typed_lines
from vade.inputs.attachments import Notes
from vade.inputs.drafts import Draft


class Challenge(Stored):
    """The terms of a duel that has yet to begin.

    `revision` changes with them, so that nobody accepts any that they have not seen.
    """

    kind = "challenge"
    game: str
    challenger: int
    players: dict[str, int]
    values: Raw
    revision: int
    accepted: set[int]
    notes: Notes = Field(default_factory=list)

    @property
    def system(self) -> System[Scene]:
        return systems.find(self.game)

    @property
    def draft(self) -> Draft:
        return Draft(self.system, self.values, self.notes)

    def side_of(self, user: int) -> str:
        return next(side for side, player in self.players.items() if player == user)


def _games_with_duels() -> list[System[Scene]]:
    return [game for game in every_game() if game.duel]


@slash.command("Challenge another player to a fight with no GM")
@describe(
    opponent="Whom you challenge",
    side="The side that you play",
    name="Your character's name",
    real_dice="Both roll real dice, and type them in",
    file="A table for both sides, such as their injuries",
    settings="Figures and rulings, as PATH=VALUE with spaces between",
)
@slash.one_of(side=sides_of(_games_with_duels()))
def duel(
    context: Context,
    opponent: discord.Member,
    side: str,
    name: str | None = None,
    real_dice: bool = False,
    file: File | None = None,
    settings: str = "",
) -> Reply:
    user, (system, side) = context.caller.user, side_named(side, _games_with_duels())
    if opponent.bot or opponent.id == user:
        raise BadInput("Challenge another person: not yourself, and not a bot.")
    _require_room(context)
    players = {each: user if each == side else opponent.id for each in system.sides}
    table = {"players": list(players), "real_dice": list(players) if real_dice else []}
    terms = Challenge(
        game=system.name,
        challenger=user,
        players=players,
        values={"table": table},
        revision=0,
        accepted=set(),
    )
    changes = [Change.set(f"{side}.name", name)] if name else []
    if file:
        read, terms.notes = _from_file(system, list(players), file)
        terms.values = terms.draft.changed(read).values
    post = _propose(context, terms, [*changes, *typed_lines.read_changes(settings)])
    return Reply(public=[post, *news.pings(context, {opponent.id}, "You are challenged.")])


def _from_file(system: System[Scene], sides: list[str], file: File) -> tuple[list[Change], Notes]:
    """One file serves both sides, so that neither has the kinder one."""
    paths = [each.path for each in system.file_attachments if each.path.partition(".")[0] in sides]
    return uploads.read(system, dict.fromkeys(paths, file))


def _require_room(context: Context) -> None:
    if (here := context.players_scene()) and not here.turn.outcome:
        raise IllegalMove(
            "A scene is being played in this channel. Use another channel or a thread, "
            "or ask a GM to /close it."
        )


def _propose(context: Context, terms: Challenge, changes: Changes, agrees: bool = True) -> Post:
    """New terms, which only their author can have accepted so far."""
    draft = scene_files.overridden(terms.draft, changes)
    values, terms.notes = draft.values, list(draft.notes)
    negotiable = {*terms.players, *groups(terms.system.scene)}
    if any(values.get(key) != terms.values.get(key) for key in values.keys() - negotiable):
        raise BadInput("A duel's terms are its two characters and its rules, and nothing else.")
    terms.values, terms.revision = values, context.caller.request
    terms.accepted = {context.caller.user} if agrees else set()
    post = _post(context, terms)
    context.save(terms, _key(context, terms.challenger))
    return post


def _key(context: Context, challenger: int) -> str:
    return f"{context.caller.channel}/{challenger}"


def _card(who: Character) -> Card:
    facts = [
        Fact(spec.label, f"{len(held)} in all" if isinstance(held, tuple) else value_of(spec, held))
        for spec, held in figures(who)
    ]
    return Card(who.title, sentence(who.side), facts)


def _what_was_read(terms: Challenge) -> list[Grid]:
    """Both players see the tables before they accept. One that serves both sides is shown once."""
    sides_by_notes: dict[tuple[str, ...], list[str]] = {}
    for side in terms.players:
        if notes := tuple(note for about, note in terms.notes if about == side):
            sides_by_notes.setdefault(notes, []).append(f"the {side}")
    return [
        Grid(f"For {listed(sides)}", notes[:1], [(note,) for note in notes[1:]])
        for notes, sides in sides_by_notes.items()
    ]


def _post(context: Context, terms: Challenge) -> Post:
    scene, system = duels.proposed(context.public, terms.draft), terms.system
    shapes: list[Card | Fact | Grid] = [*map(_card, scene.cast()), *house_report.in_brief(scene)]
    shapes.append(Fact("Dice", "real, and typed in" if scene.table.real_dice else "the bot's"))
    shapes += _what_was_read(terms)
    seats = [
        f"{context.name(user)} as the {escape(side)}: "
        + ("✅ accepts" if user in terms.accepted else "has yet to accept")
        for side, user in terms.players.items()
    ]
    control = Control("", terms.challenger, terms.revision)
    buttons = [
        control.to("accept").button("Accept", "success"),
        control.to("fighter").button("Edit my character"),
        control.to("decline").button("Decline", "danger"),
    ]
    rule = "-# No GM and no secrets. Undoing takes both of you."
    text = "\n".join([f"{context.name(terms.challenger)} calls for a duel.", *seats, rule])
    return replace(shapes_post(f"{system.title}: a challenge", shapes), text=text, rows=[buttons])


def _terms(context: Context, control: Control) -> Challenge:
    if not (terms := context.load(Challenge, _key(context, control.scene))):
        raise IllegalMove("That challenge has been answered already.")
    if context.caller.user not in terms.players.values():
        pair = listed([f"the {side}" for side in terms.players])
        raise IllegalMove(f"This challenge is between two others, who play {pair}.")
    return terms


@slash.action(slash.WRITE, "accept", "decline")
def answer(context: Context, control: Control) -> Reply:
    terms, user, key = _terms(context, control), context.caller.user, _key(context, control.scene)
    if control.head != terms.revision:
        changed = Post("The terms have changed. Read them again, then decide.")
        return Reply(update=_post(context, terms), private=changed)
    if control.action == "decline":
        context.delete(Challenge, key)
        verb = "withdraws" if user == terms.challenger else "declines"
        return Reply(update=Post(f"{context.name(user)} {verb} the challenge."))
    terms.accepted.add(user)
    if not terms.accepted.issuperset(terms.players.values()):
        context.save(terms, key)
        accepted = Post("You have accepted. Now your opponent must.")
        return Reply(update=_post(context, terms), private=accepted)
    _require_room(context)
    context.delete(Challenge, key)
    record = SceneRecord(duel=True, players=terms.players)
    played = duels.start(context.session, terms.draft)
    reply = new_scenes.opened(context, played, record, "A duel begins")
    return replace(reply, update=replace(_post(context, terms), rows=()))


def _fields(terms: Challenge, side: str) -> list[Spec]:
    known = specs(terms.system.sides[side].role).values()
    return [spec for spec in known if not (spec.rare or spec.hidden)][: forms.MOST_INPUTS]


@slash.action(slash.QUICK, "fighter")
def open_fighter(context: Context, control: Control) -> Reply:
    terms = _terms(context, control)
    side = terms.side_of(context.caller.user)
    given = terms.values.get(side, {})
    inputs = [
        forms.input_for(spec, given.get(spec.key, spec.default)) for spec in _fields(terms, side)
    ]
    return Reply(form=Modal(f"Your character: the {side}", control.to("terms"), inputs))


@slash.action(slash.WRITE, "terms")
def change_fighter(context: Context, control: Control) -> Reply:
    terms = _terms(context, control)
    fields = _fields(terms, side := terms.side_of(context.caller.user))
    given = {spec.key: spec.default for spec in fields} | forms.values(fields, control.given)
    changes = [change.within(side) for change in as_changes(given)]
    # The other player may have changed the terms while this form was open.
    return Reply(update=_propose(context, terms, changes, agrees=control.head == terms.revision))
