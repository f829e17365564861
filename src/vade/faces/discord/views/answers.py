"""What the caller alone is shown of their own act, once everyone has been told of it."""

from dataclasses import replace

from vade.app.playing.play import Played
from vade.app.reports import advance_report
from vade.app.screens.news import act_of, lines
from vade.app.session import NO_SCENE
from vade.core.views.visibility import Sight
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.messages import Post, Reply
from vade.faces.discord.views import news, panels
from vade.faces.discord.views.rendering import draw, in_embed, log_post


def in_scene(before: ChannelScene, played: Played, heading: str = "") -> Reply:
    news.tell(before.context, played, heading)
    now = before.afresh()
    position, reply = now.position, with_panel(now)
    if reply.then:  # the panel tells it
        return replace(reply, private=Post(heading) if heading and position.hidden else None)
    act = act_of(now.session, played.entries, position)
    if heading or act.is_filler or (own := act.lines(now.sight)) == act.lines(position.players_see):
        return reply
    told = log_post(panels.FOR_GMS if now.seat.gm else panels.FOR_YOU, own)
    return Reply(private=_with_advance(told, played, now.sight, position.mark))


def with_panel(now: ChannelScene) -> Reply:
    """A panel that was clicked is drawn again. Of a hidden scene there is nothing else (T15)."""
    has_panel = now.position.hidden or now.context.caller.in_private
    return Reply(then=panels.step_for(now) if has_panel else None)


def outside_scenes(context: Context, played: Played, shown: Post | None = None) -> Reply:
    """Of what a GM did to the campaign itself. It is told above whatever they are to be `shown`."""
    news.tell(context, played)
    public = lines(played.entries, context.public.sight(NO_SCENE))
    told = log_post(panels.FOR_GMS if public else "", played.told)
    if shown:
        return Reply(private=replace(shown, text=told.text, file=told.file or shown.file))
    told = _with_advance(told, played, context.session.sight(NO_SCENE), NO_SCENE)
    return Reply(private=told if played.told != public else None)


def _with_advance(post: Post, played: Played, seen: Sight, mark: int) -> Post:
    """If an advance was played, its curves, every roll, and the rest of its span."""
    last = played.entries[-1]
    curves = advance_report.curves(last, seen)
    embeds = in_embed(draw(curves, 4000).text)
    return replace(post, embeds=embeds, rows=[list(panels.advance_buttons(last, seen, mark))])
