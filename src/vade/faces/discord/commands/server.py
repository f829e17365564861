"""Letting a server in, who its GMs are, who is pinged, and which scene each channel has."""

import discord
from discord.app_commands import Group, Range, describe

from vade.app.playing import play
from vade.core.errors import IllegalMove
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.markup import MESSAGE, fitting
from vade.faces.discord.messages import Post, Reply, private_reply
from vade.faces.discord.stored import GameMasters, Pings, SceneRecord
from vade.faces.discord.views import answers, news

gm = Group(
    name="gm",
    description="Say who this server's GMs are",
    default_permissions=discord.Permissions(manage_guild=True),
)
PINGED = "You will be pinged when a scene on this server waits for you. `/ping on:False` ends that."


@slash.command("The bot's owner: let it play in this server", slash.READ)
def admit(context: Context) -> Reply:
    """Only a server that is let in has a campaign to give a step, so nothing is left to do."""
    return private_reply("The bot plays in this server. A manager names its GMs with `/gm add`.")


@slash.command("Make a member, or everyone with a role, a GM. GMs see every secret", group=gm)
@describe(who="A member or a role")
def add(context: Context, who: discord.Member | discord.Role) -> Reply:
    return _appoint(context, who.id, isinstance(who, discord.Role), is_gm=True)


@slash.command("Take a member or a role off the list of GMs", group=gm)
@describe(who="A member or a role")
def remove(context: Context, who: discord.User | discord.Member | discord.Role) -> Reply:
    return _appoint(context, who.id, isinstance(who, discord.Role), is_gm=False)


@slash.command("Show who the GMs are", slash.READ, group=gm)
def list_(context: Context) -> Reply:
    return _listed(context, context.gms)


def _appoint(context: Context, who: int, is_role: bool, is_gm: bool) -> Reply:
    if not context.caller.manager:
        raise IllegalMove("Only someone who can manage this server says who its GMs are.")
    with context.changing(GameMasters) as gms:
        group = gms.roles if is_role else gms.users
        if is_gm:
            group.add(who)
        else:
            group.discard(who)
    return _listed(context, gms)


def _listed(context: Context, gms: GameMasters) -> Reply:
    names = [context.name(user) for user in sorted(gms.users)]
    names += [context.name(role, f"<@&{role}>") + " (a role)" for role in sorted(gms.roles)]
    if not names:
        return private_reply("This server has no GM. Name one with `/gm add`.")
    shown = names[: fitting([f"{name}," for name in names], MESSAGE - 100)]
    if shown != names:
        shown.append("…")
    return private_reply(f"This server's GMs: {', '.join(shown)}")


@slash.command("Be pinged when it is your turn or your roll. Nobody else ever is")
@describe(on="False ends it")
def ping(context: Context, on: bool = True) -> Reply:
    with context.changing(Pings) as pings:
        pings.users.pop(context.caller.user, None)
        if on:
            pings.users[context.caller.user] = True
    return private_reply(PINGED if on else "You will not be pinged.")


@slash.command("Post the scene's card again")
@describe(number="GM: bring this scene of the campaign to this channel")
def scene(context: Context, number: Range[int, 1, 10**6] | None = None) -> Reply:
    if number is None:
        before, here = None, context.scene()
    else:
        context.require_gm()
        before, record = context.players_scene(), context.load(SceneRecord, number) or SceneRecord()
        here = context.host(context.session.position(number), record)
        left = context.at(record.channel)
        if record.channel != context.caller.channel and left.channel.scene == number:
            left.update_channel(scene=None)
            text = f"-# The GM has moved scene {here.public_number} to another channel."
            news.announce(left, text)
        if not here.position.hidden:
            context.update_channel(hidden=None)
    if not here.position.hidden:
        heading = f"-# Scene {here.public_number}, as it stands"
        news.announce(context, news.with_scene_left(heading, before, here))
    return answers.with_panel(here)


@slash.command("GM: put this channel's scene away. Nothing is lost")
@describe(discard="Take it back for good, if it has no moves")
def close(context: Context, discard: bool = False) -> Reply:
    if discard or not context.caller.manager:
        context.require_gm()
    here = context.scene()
    # Only a GM's numbers count the hidden scenes (T15).
    back = Post(f"It is put away. `/scene number:{here.number}` brings it back.")
    if discard:
        play.discard(here.session, here.number)
        back = Post("It is discarded.")
    if context.channel.hidden == here.number:
        context.update_channel(hidden=None)
    else:
        context.update_channel(scene=None)
        text = f"-# Scene {here.public_number} is put away."
        news.announce(context, "" if here.position.hidden else text)
    return Reply(private=back if context.is_gm else None)
