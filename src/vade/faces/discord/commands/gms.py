"""Letting a server in, and who its GMs are."""

import discord
from discord.app_commands import Group, describe

from vade.core.errors import IllegalMove
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.markup import MESSAGE, fitting
from vade.faces.discord.messages import Reply, private_reply
from vade.faces.discord.stored import GameMasters

gm = Group(
    name="gm",
    description="Say who this server's GMs are",
    default_permissions=discord.Permissions(manage_guild=True),
)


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
