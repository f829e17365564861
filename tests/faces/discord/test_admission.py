"""Which servers the bot plays in, and threads that Discord has archived."""

from types import SimpleNamespace

import discord
from faces.discord.club import Club, in_a_club, labels, said

from vade.faces.discord.client import owners_of


def stored(club):
    return sorted(path.name for path in club.folder.rglob("*") if str(club.guild.id) in str(path))


@in_a_club
async def test_a_strangers_server_stores_nothing(club):
    theirs = Club(club.env, club.folder)
    owner = theirs.guild.add_member(club.manager.user)
    await club.env.settle()
    stranger, channel = theirs.manager, theirs.channel
    for who, command, options in [
        (stranger, "gm add", {"who": stranger}),
        (stranger, "admit", {}),
        (stranger, "load", {"file": ("scene.toml", b'system = "seance"')}),
        (stranger, "odds", {}),
        (owner, "roll", {"what": "d6"}),  # to visit is not to let in
    ]:
        assert "/admit" in said(await who.slash(channel, command, **options))
    assert not await stranger.autocomplete(channel, "date", "city", "Par")
    assert stored(theirs) == []


@in_a_club
async def test_the_owner_lets_in_a_server_that_another_manages_and_it_stays_in(club):
    theirs = Club(club.env, club.folder)
    owner = theirs.guild.add_member(club.manager.user)
    await club.env.settle()
    assert "/gm add" in said(await theirs.slash(owner, "admit"))
    await club.restart()
    await theirs.slash(theirs.manager, "gm add", who=theirs.gm)
    await theirs.start("seance")
    assert "Call" in labels(theirs.card)


@in_a_club
async def test_the_owner_is_whoever_discord_says(club):
    await club.restart()
    assert club.env.bot.dispatcher.servers.owners == {
        (await club.env.bot.application_info()).owner.id
    }


def test_a_teams_bot_is_owned_by_those_who_can_read_its_token():
    roles = discord.TeamMemberRole.admin, discord.TeamMemberRole.developer
    members = [
        SimpleNamespace(id=at, role=role)
        for at, role in enumerate([*roles, discord.TeamMemberRole.read_only])
    ]
    application = SimpleNamespace(team=SimpleNamespace(members=members), owner=None)
    assert owners_of(application) == {0, 1}


async def in_an_archived_thread(club, **marks):
    await club.start("seance")
    await club.env.bot.get_channel(club.channel.id).create_thread(name="a", message=club.posts[0])
    (club.channel,) = club.channel.threads
    await club.start("seance")
    thread = club.env.bot.get_channel(club.channel.id)
    await thread.edit(archived=True, **marks)
    await club.env.settle()
    return club.env.backend.get_channel(thread.id).thread_metadata


@in_a_club
async def test_a_press_reopens_an_archived_thread_before_it_is_answered(club):
    thread = await in_an_archived_thread(club)
    since = len(club.env.http_requests)
    await club.press(club.ann, "Call")
    first = club.env.http_requests[since]
    assert (first.path, first.json) == (f"/channels/{club.channel.id}", {"archived": False})
    assert not thread.archived
    assert "The rapport is" in club.log


@in_a_club
async def test_a_thread_that_stays_shut_changes_nothing_and_its_scene_can_be_moved(club):
    outside = club.channel
    await in_an_archived_thread(club, locked=True)
    head = club.position.head
    club.env.inject_error("POST", "/interactions/*/callback", status=400, code=50083)
    club.env.inject_error("*", f"/channels/{club.channel.id}*", status=403, times=None)
    await club.ann.click(club.card, label="Call")
    assert club.position.head == head
    club.channel = outside
    await club.slash(club.gm, "scene", number=2)
    await club.press(club.ann, "Call")
    assert club.position.head != head
