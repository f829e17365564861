"""A server's GMs, seats and channels are kept, and an old button gets a fresh panel."""

import asyncio

import pytest
from release.command import texts, transcript, vade_json
from release.guild import SERVER, card, controls, meeting, private, words

OLD_BUTTONS = ["1.0.0", "1.1.0"]


@pytest.fixture
def meet(expected, caplog):
    """Runs `visit(guild, posts, now)`, where `now(title)` gives a scene as it stands."""

    def now(title):
        return vade_json(f"play -c discord/{SERVER}.vade --scene {expected['numbers'][title]}")

    async def run(visit):
        async with meeting() as guild:
            # A card may have been redrawn in place, and then both were recorded under one id.
            stale = expected["posts"]["stale"]
            kept = expected["posts"] | {"stale": stale | {"id": stale["id"] - 1}}
            posts = {title: guild.repost(post) for title, post in kept.items()}
            await visit(guild, posts, now)

    yield lambda visit: asyncio.run(run(visit))
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]


@pytest.fixture
def afresh(release):
    """Gives a message whose buttons work. Those of release 1 only fetch the scene as it stands."""

    async def working(who, post, label):
        if release not in OLD_BUTTONS:
            return post
        fresh = private(await who.click(post, label=label))
        assert "nothing was changed" in fresh.content
        return fresh

    return working


def test_the_gms_are_still_the_gms(meet, afresh):
    async def visit(guild, posts, now):
        for who in (guild.manager, guild.ann, guild.gm, guild.keeper):
            await who.slash(guild.chapel, "move", move=f"note written by {who.id}")
        notes = [text for text in texts(now("chapel")["log"]) if "written by" in text]
        assert len(notes) == 2
        assert str(guild.gm.id) in notes[0]
        assert str(guild.keeper.id) in notes[1]

        fresh = await afresh(guild.gm, posts["stale"], "GM")
        assert "37" in words(private(await guild.gm.click(fresh, label="GM")))
        assert "Only a GM" in words(private(await guild.ann.click(posts["chapel"], label="GM")))

    meet(visit)


@pytest.mark.parametrize("release", OLD_BUTTONS)
def test_a_move_button_is_for_the_seated_player(meet, afresh):
    async def visit(guild, posts, now):
        before = now("chapel")
        await guild.bo.click(await afresh(guild.bo, posts["chapel"], "Initiate"), label="Initiate")
        fresh = await afresh(guild.ann, posts["stale"], "Initiate")
        assert now("chapel") == before
        await guild.ann.click(fresh, label="Initiate")
        assert len(now("chapel")["log"]) == len(before["log"]) + 1
        assert now("chapel")["state"]["segment"] == 12
        # The old card is put away or, if its post has room for the news, redrawn.
        others = (posts["stale"].id, posts["panel"].id)
        in_view = [x for x in guild.chapel.history() if not x.flags.ephemeral]
        (live,) = [x for x in in_view if controls(x) and x.id not in others]
        assert "Ines" in words(live)

    meet(visit)


def test_the_waiting_die_is_typed(meet, afresh):
    async def visit(guild, posts, now):
        hers = await afresh(guild.ann, posts["cellar"], "Roll for me")
        await guild.ann.click(hers, label="Roll for me")
        assert now("cellar")["waiting"]
        his = await afresh(guild.bo, posts["cellar"], "Type the roll")
        await guild.bo.submit_modal(
            await guild.bo.click(his, label="Type the roll"), {"+dice": "11"}
        )
        played = now("cellar")
        assert [x["total"] for x in played["log"][-1]["lines"] if x["total"]] == [12, 11]
        assert played["outcome"] == "possessed"

    meet(visit)


def test_a_free_seat_is_taken(meet, afresh):
    async def visit(guild, posts, now):
        await guild.bo.click(await afresh(guild.bo, posts["attic"], "Play Una"), label="Play Una")
        assert str(guild.bo.id) in words(card(guild.attic))

    meet(visit)


@pytest.mark.parametrize("release", OLD_BUTTONS)
def test_the_gms_old_panel_and_lists_change_nothing(meet, afresh):
    async def visit(guild, posts, now):
        before, first = [now("chapel"), now("attic")], controls(posts["picker"])[0]["custom_id"]
        await afresh(guild.gm, posts["panel"], "Undo")
        ticked = await guild.gm.select(posts["picker"], ["circle", "warned"], custom_id=first)
        assert "Una" in words(private(ticked))
        assert [now("chapel"), now("attic")] == before
        await guild.gm.slash(guild.chapel, "undo")
        assert now("chapel")["state"]["to_act"] == "possessor"

    meet(visit)


def test_a_duel_goes_on_without_a_gm(meet, afresh):
    async def visit(guild, posts, now):
        await guild.gm.click(await afresh(guild.gm, posts["arena"], "Flee"), label="Flee")
        assert now("arena")["outcome"] is None
        await guild.bo.click(await afresh(guild.bo, posts["arena"], "Flee"), label="Flee")
        assert now("arena")["outcome"] == "fled"

    meet(visit)


def test_a_challenge_is_accepted(meet, expected):
    meet(lambda guild, posts, now: guild.bo.click(posts["challenge"], label="Accept"))
    started = transcript()[-1]
    assert started["scene"] == max(expected["numbers"].values()) + 1
    assert "Cael" in texts([started])[0]
