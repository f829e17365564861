"""The campaign's date and place (T8)."""

from dataclasses import replace

from vade.app.reports import campaign_report
from vade.app.seat_view import lines_of
from vade.campaign.journal import NO_SCENE, Entry
from vade.core.moves import Move, Set
from vade.core.schema.changes import Change
from vade.core.views.log import Line
from vade.faces.discord import news
from vade.faces.discord.context import Context
from vade.faces.discord.markup import escape
from vade.faces.discord.rendering import log_post
from vade.faces.discord.replies import Reply, private_reply


def reminder(context: Context) -> list[Line]:
    """For the GM, until the campaign has a date that someone chose."""
    if context.campaign.date_is_given():
        return []
    stands = campaign_report.clock(context.campaign).value
    text = f"The campaign has no date yet, so it stands at {stands}. Give yours with /date."
    return [Line(text, "T8")]


def set_date(context: Context, when: str | None, city: str | None) -> Reply:
    """The place can be changed at any time, and the date until the first advance."""
    context.require_gm()
    if when:
        given = {"now": when} | ({"city": city} if city else {})
        return _told(context, context.campaign.set_date(given))
    if city:
        return play_outside_scenes(context, Set.of([Change.set("city", city)]))
    return private_reply(f"It is {escape(campaign_report.clock(context.campaign).value)}.")


def play_outside_scenes(context: Context, move: Move) -> Reply:
    return _told(context, context.campaign.play(NO_SCENE, move))


def _told(context: Context, entry: Entry) -> Reply:
    public, own = lines_of(entry, news.EVERYONE), lines_of(entry, context.campaign.gm_sight())
    reply = Reply(
        public=log_post(news.caption(context, entry.verb), public) if public else None,
        private=log_post(news.FOR_GMS, own) if own != public else None,
    )
    return replace(reply, elsewhere=news.echoes(context, entry))
