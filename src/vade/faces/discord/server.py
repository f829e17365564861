"""Who a server's GMs are, and which scene a channel has."""

from vade.core.errors import IllegalMove
from vade.faces.discord import news
from vade.faces.discord.context import Context
from vade.faces.discord.markup import MESSAGE, fitting, mention
from vade.faces.discord.messages import Post
from vade.faces.discord.replies import Reply, private_reply
from vade.faces.discord.stored import GameMasters, Seats


def appoint(context: Context, who: int, is_role: bool, is_gm: bool) -> Reply:
    if not context.caller.manager:
        raise IllegalMove("Only someone who can manage this server says who its GMs are.")
    gms = context.load(GameMasters) or GameMasters()
    group = gms.roles if is_role else gms.users
    if is_gm:
        group.add(who)
    else:
        group.discard(who)
    context.save(gms)
    return list_gms(context)


def list_gms(context: Context) -> Reply:
    gms = context.load(GameMasters) or GameMasters()
    names = [*map(mention, sorted(gms.users)), *(f"<@&{role}>" for role in sorted(gms.roles))]
    if not names:
        return private_reply("This server has no GM. Name one with `/gm add`.")
    shown = names[: fitting(names, MESSAGE - 100)]
    if shown != names:
        shown.append("…")
    return private_reply(f"This server's GMs: {' '.join(shown)}")


def show(context: Context, number: int | None) -> Reply:
    """Post the card again. A GM can bring any of the campaign's scenes to this channel."""
    if number is None:
        here = context.scene()
    else:
        context.require_gm()
        context.host(number, context.load(Seats, number) or Seats())
        context.update_channel(hidden=number if context.campaign.position(number).hidden else None)
        here = context.scene()
    stands = Post(f"-# Scene {here.number}, as it stands")
    return news.with_card(here, None if here.position.hidden else stands)


def close(context: Context) -> Reply:
    if not context.caller.manager:
        context.require_gm()
    here = context.scene()
    number = here.number
    text = f"-# Scene {number} is put away. A GM can bring it back with `/scene number:{number}`."
    if context.channel.hidden == number:
        context.update_channel(hidden=None)
        return private_reply(text)
    context.update_channel(scene=None)
    return (
        Reply(card=Post(), private=Post(text)) if here.position.hidden else Reply(card=Post(text))
    )
