"""The campaign's date and place, and making time pass (T8)."""

from collections.abc import Sequence

from discord.app_commands import describe

from vade.app.playing import play
from vade.app.reports import advance_report, campaign_report
from vade.app.screens.news import Entry, with_stamp
from vade.app.session import NO_SCENE
from vade.core.errors import Conflict, IllegalMove
from vade.core.moves import Advance, Move, Set
from vade.core.schema.changes import Change
from vade.core.time.cities import cities, other_cities
from vade.faces.discord import held_moves, slash
from vade.faces.discord.commands.play import make
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Reply, private_reply
from vade.faces.discord.views import answers
from vade.faces.discord.views.rendering import shapes_post
from vade.inputs import typed_lines


def make_anywhere(
    context: Context,
    here: ChannelScene | None,
    move: Move,
    dice: Sequence[str] = (),
    anyway: bool = False,
) -> Reply:
    """In a scene or, with none, in the campaign itself."""
    if here:
        return make(here, move, dice, anyway)
    played = play.move(context.session, NO_SCENE, move, dice, anyway=anyway)
    if played.warnings:
        return held_moves.warn(context, None, move, dice, played.warnings)
    return answers.outside_scenes(context, played)


@slash.gm_command("set the campaign's date and city, or see them")
@describe(
    when="Such as 1926-10-31 21:30. Any date, until the first advance",
    city="The nearest large city",
)
@slash.suggest(city=lambda context: [(str(city), "") for city in cities() + other_cities()])
def date(context: Context, when: str | None = None, city: str | None = None) -> Reply:
    if when:
        given = {"now": when} | ({"city": city} if city else {})
        return answers.outside_scenes(context, play.set_date(context.session, given))
    if city:
        return make_anywhere(context, None, Set.of([Change.set("city", city)]))
    return private_reply(f"It is {escape(campaign_report.clock(context.session).value)}.")


@slash.gm_command("move the campaign's clock, for every character")
@describe(by="3 days, 2 weeks or 1 year", to="2027-03-01 21:30, sunset, Sunday or full moon")
def advance(context: Context, by: str | None = None, to: str | None = None) -> Reply:
    here, move = context.scene_if_any(), typed_lines.make_move(Advance, {"to": to, "by": by})
    return make_anywhere(context, here if here and not here.record.duel else None, move)


def _scene_of(context: Context, control: Control, fresh: bool) -> ChannelScene | None:
    context.require_gm()
    return None if control.scene == NO_SCENE else context.scene(control, fresh=fresh)


@slash.action(slash.WRITE, "anyway")
def advance_anyway(context: Context, control: Control) -> Reply:
    """The GM has read the warning."""
    here, held = _scene_of(context, control, fresh=True), held_moves.find(context, control.arg)
    held_moves.drop(context, held)
    return make_anywhere(context, here, Advance(**held.args), held.dice, anyway=True)


@slash.action(slash.WRITE, "rest")
def advance_the_rest(context: Context, control: Control) -> Reply:
    """Finish an advance that stopped short, if the clock still stands there."""
    here, entry = _scene_of(context, control, fresh=False), _advance_of(context, control)
    rest = advance_report.rest_of(entry)
    if not (rest and entry == advance_report.stopped_short(context.session, entry.scene)):
        raise Conflict("The clock has moved since, so nothing was changed.")
    return make_anywhere(context, here, rest)


@slash.action(slash.READ, "account")
def every_roll(context: Context, control: Control) -> Reply:
    """It can be read for as long as the advance stands, each reader as far as they may know."""
    entry = _advance_of(context, control)
    shapes = advance_report.account_shapes(entry, context.session.sight(entry.scene))
    return Reply(private=shapes_post("The account", shapes))


def _advance_of(context: Context, control: Control) -> Entry:
    number = control.scene and context.session.scene_meant(control.scene)
    if not (entry := with_stamp(context.session, number, control.head)):
        raise IllegalMove("That advance has been undone.")
    return entry
