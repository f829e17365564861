"""Two players and no GM."""

import pytest
from faces.discord.club import in_a_club, labels, said, words

ATTACKER = "purification.attacker"


@in_a_club
async def test_a_duel_is_fought_to_its_end_with_no_gm(club):
    club.env.panels_have_odds = True
    await club.slash(club.manager, "gm remove", who=club.gm)
    await club.duel(settings="possessed.modifier=4", file=("hurts.txt", b"Bruise\nGash"))
    assert "+4" in words(club.card)
    assert "%" in said(await club.press(club.bo, "Odds"))
    await club.restart()
    for number in range(500):
        if club.turn.outcome:
            break
        first, second = (club.ann, club.bo)[:: 1 if number % 2 else -1]
        await club.press(first, "Exchange")
        await club.press(second, "Roll for me")
    assert club.turn.outcome.endswith("culled")
    assert "The possessed rolls d20" in club.log
    assert "punished as for murder" in club.card.content
    assert labels(club.card) == ["Undo"]
    judged = await club.slash(club.ann, "move", move="judge lawful_bearer=no for_its_sake=no")
    assert "not open" in said(judged)


@in_a_club
async def test_both_accept_the_same_terms(club):
    await club.slash(club.ann, "duel", opponent=club.bo, side=ATTACKER, name="Serafa")
    assert "two others" in said(await club.press(club.gm, "Accept"))
    assert "your opponent must" in said(await club.press(club.ann, "Accept"))
    form = await club.press(club.bo, "Edit my character")
    await club.bo.submit_modal(form, {"name": "Korvus", "modifier": "9"})
    assert "Modifier **9**" in words(club.card)
    assert "your opponent must" in said(await club.press(club.bo, "Accept"))
    await club.restart()
    await club.press(club.ann, "Accept")
    assert club.position.scene.possessed.modifier == 9
    assert [each for each in club.posts if each.components] == [club.card]


@in_a_club
async def test_terms_that_changed_unseen_are_not_accepted(club):
    await club.slash(club.ann, "duel", opponent=club.bo, side=ATTACKER)
    first, form = club.card, await club.press(club.bo, "Edit my character")
    await club.slash(
        club.ann, "duel", opponent=club.bo, side=ATTACKER, settings="attacker.modifier=50"
    )
    assert "terms have changed" in said(await club.press(club.bo, "Accept", first))
    await club.bo.submit_modal(form, {"name": "Korvus"})
    assert "✅" not in club.posts[0].content
    with club.campaign() as campaign:
        assert campaign.scenes() == []


@in_a_club
async def test_a_challenge_is_declined(club):
    await club.slash(club.ann, "duel", opponent=club.bo, side=ATTACKER)
    await club.press(club.bo, "Decline")
    assert "declines" in club.card.content
    assert not club.card.components


@pytest.mark.parametrize("settings", ["table.players=attacker", "calendar.now=2099-01-01"])
@in_a_club
async def test_a_duel_sets_no_secrets_and_no_clock(club, settings):
    result = await club.slash(club.ann, "duel", opponent=club.bo, side=ATTACKER, settings=settings)
    assert "nothing else" in said(result)
    assert not club.posts


@in_a_club
async def test_undoing_takes_both(club):
    await club.duel()
    await club.press(club.bo, "Flee")
    await club.press(club.bo, "Undo")
    assert "asks to undo" in words(club.card)
    assert "opponent must agree" in said(await club.press(club.bo, "Undo"))
    assert "no seat" in said(await club.slash(club.gm, "undo"))
    assert club.turn.outcome == "fled"
    await club.press(club.ann, "Undo")
    assert not club.turn.outcome
    await club.press(club.ann, "Redo")
    assert not club.turn.outcome
    await club.slash(club.bo, "redo")
    assert club.turn.outcome == "fled"


@in_a_club
async def test_a_request_to_undo_lapses_with_the_next_move(club):
    await club.duel(real_dice=True)
    await club.slash(club.ann, "move", move="exchange", dice="3")
    await club.slash(club.ann, "undo")
    await club.bo.submit_modal(await club.press(club.bo, "Type the roll"), {"+dice": "3"})
    head = club.position.head
    await club.slash(club.bo, "undo")
    assert club.position.head == head


@in_a_club
async def test_a_gm_who_duels_is_only_a_player(club):
    await club.slash(club.manager, "gm add", who=club.ann)
    await club.duel()
    head = club.position.head
    assert "no GM" in said(await club.slash(club.ann, "set", changes="attacker.modifier=50"))
    assert "none can be typed" in said(await club.slash(club.ann, "move", move="exchange 20"))
    assert "Only the GM" in said(await club.slash(club.ann, "move", move="exchange bonus=9"))
    assert "belong to the two" in said(await club.slash(club.ann, "unseat", side="possessed"))
    assert "agreed" in said(await club.slash(club.ann, "dice", real=True))
    assert club.position.head == head


@in_a_club
async def test_a_duel_leaves_the_gms_scenes_and_characters_alone(club):
    await club.start("purification", "possessed.modifier=37")
    refused = await club.slash(club.ann, "duel", opponent=club.bo, side=ATTACKER)
    assert "another channel" in said(refused)
    club.channel = club.guild.create_text_channel("arena")
    assert "not yourself" in said(
        await club.slash(club.ann, "duel", opponent=club.ann, side=ATTACKER)
    )
    await club.duel(settings="possessed.name=Korvus")
    assert club.position.scene.possessed.name == "Korvus 2"
    assert "+37" not in club.log


@in_a_club
async def test_a_duel_closes_when_a_gm_takes_one_of_its_characters(club):
    await club.duel(name="Boss")
    arena, club.channel = club.channel, club.guild.create_text_channel("story")
    await club.slash(club.gm, "purification", possessed="Boss", possessed_modifier=37)
    club.channel = arena
    assert "duel is closed" in said(await club.press(club.ann, "Exchange"))
    assert "duel is closed" in said(await club.slash(club.ann, "status"))
    await club.duel(name="Boss")
    assert "Boss 2" in words(club.card)
