"""Which scene a channel has, and who is pinged."""

from discord.app_commands import Range, describe

from vade.app.playing import play
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.messages import Post, Reply, private_reply
from vade.faces.discord.stored import Pings, SceneRecord
from vade.faces.discord.views import answers, news

PINGED = "You will be pinged when a scene on this server waits for you. `/ping on:False` ends that."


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
        here, left = (
            context.host(context.session.position(number), record),
            context.at(record.channel),
        )
        if record.channel != context.caller.channel and left.channel.scene == number:
            left.update_channel(scene=None)
            news.announce(
                left, f"-# The GM has moved scene {here.public_number} to another channel."
            )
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
