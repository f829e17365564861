"""Each game, played through by a GM and a player, with a restart on the way."""

import pytest
from faces.discord.club import controls, in_a_club, inputs, labels, menus, private, said, words

from vade import systems
from vade.core.moves import TABLE_MOVES, Mend, Set
from vade.core.schema.fields import specs

WEEK = 7 * 24 * 3600


async def play_on(club):
    """Whoever is to move presses their first button."""
    if "Roll for me" in labels(club.card):
        await club.press(club.ann, "Roll for me")
    elif "GM's move" in labels(club.card):
        panel = await club.panel()
        await club.press(club.gm, labels(panel)[0], panel)
    else:
        await club.press(club.ann, labels(club.card)[0])


@in_a_club
async def test_a_game_is_played_to_its_end(club):
    await club.start("exorcism", "state.exorcist_tally=6 state.possessor_tally=6")
    await play_on(club)
    await club.restart()
    await club.idle(WEEK)
    for _ in range(200):
        if club.turn.outcome:
            break
        await play_on(club)
    assert f"### {club.position.system.outcomes[club.turn.outcome]}" in words(club.card)
    assert "🎲" in club.log
    assert [each for each in club.posts if each.embeds or each.components] == [club.card]


@in_a_club
async def test_assuaging_through_a_month(club):
    await club.start("assuaging")
    for victim in "013":
        form = await club.press(club.ann, "Feed")
        if victim == "1":
            await club.restart()  # with the form still open
        await club.ann.submit_modal(form, {"victims": [victim]})
        await club.slash(club.gm, "advance", by="2 weeks")
    assert club.log.count("Ysolde rolls d100 to feed") == 3
    assert "for entropy" in club.log
    assert "15 Feb 2027 22:00" in words(club.card)
    assert "Solar-Ka" not in words(club.card)
    assert "Solar-Ka" in said(await club.slash(club.gm, "status"))
    assert "Solar-Ka" not in said(await club.slash(club.ann, "status"))


@pytest.mark.parametrize("game", systems.names())
@in_a_club
async def test_the_panel_offers_every_open_move_and_a_form_every_argument(club, game):
    settings = {"assuaging": "selenim.spells=create_living_dead,share_pool"}.get(game, "")
    shared = [move for move in TABLE_MOVES if move is not Mend]  # which needs a typed die
    await club.start(game, settings)
    for move in (*club.turn.moves, *(shared if game in ("seance", "possession") else ())):
        panel, verb = await club.panel(), move.verb()
        button = [each for each in controls(panel) if each["custom_id"].endswith(f":{verb}")]
        if move is Set:
            await club.press(club.gm, "Change…", panel)
            result = await club.press(club.gm, "Type changes", panel)
        elif button:
            result = await club.gm.click(panel, custom_id=button[0]["custom_id"])
        else:
            result = await club.choose(club.gm, panel, "form", verb)
        if result.modal:
            last = inputs(result).get("+more", {}).get("value", "")
            assert all(x.key in inputs(result) or x.label in last for x in specs(move).values())
            continue
        with club.campaign() as campaign:
            assert campaign.last(1).verb == verb
        await club.slash(club.gm, "undo")


@in_a_club
async def test_the_gm_brings_in_victims_with_a_form(club):
    panel = await club.start("assuaging")
    panel = await club.panel()
    form = await club.choose(club.gm, panel, "form", "meet")
    given = {
        "victims": "Clerk",
        "solar_ka": "8",
        "count": "2",
        "+more": "Distance: \nWilling: yes\nkind=mortal",
    }
    await club.gm.submit_modal(form, given)
    assert [who.willing for who in club.position.scene.victims[-2:]] == [True, True]
    assert "Clerk 2" in words(panel)


@in_a_club
async def test_a_missing_argument_is_asked_for(club):
    await club.start("assuaging", "selenim.casual_magic=none")
    result = await club.ann.submit_modal(await club.press(club.ann, "Dowse"), {"victims": ["0"]})
    assert "Casual Magic" in said(result)
    form = await club.press(club.ann, "Fill it in", private(result))
    await club.ann.submit_modal(form, {"casual_magic": "50"})
    assert "Ysolde rolls d100" in club.card.content


@in_a_club
async def test_the_law_is_judged_and_an_injury_described(club):
    await club.start("purification")
    await club.slash(club.gm, "move", move="exchange", dice="18 2 15 1")
    form = await club.choose(club.gm, await club.panel(), "form", "describe")
    await club.gm.submit_modal(form, {"who": ["possessed"], "text": "A cracked horn"})
    await club.slash(club.gm, "move", move="exchange", dice="18 2 20")
    form = await club.press(club.gm, "Judge", await club.panel())
    await club.gm.submit_modal(form, {"lawful_bearer": ["true"], "for_its_sake": ["false"]})
    assert "A cracked horn" in club.log
    assert "The killing was illegal" in club.card.content


@in_a_club
async def test_a_button_asks_only_those_who_have_something_to_say(club):
    await club.start("purification")
    assert "who" in inputs(await club.press(club.gm, "Flee"))
    assert not (await club.press(club.ann, "Flee")).modal
    assert club.turn.outcome == "fled"


@in_a_club
async def test_circumstances_are_picked_from_selects(club):
    panel = await club.start("possession")
    await club.press(club.gm, "Circumstances", panel)
    assert sum(len(menu["options"]) for menu in menus(panel, "pick")) == 31
    await club.choose(club.gm, panel, "pick", "tempted", "awed", page=1)
    await club.choose(club.gm, panel, "pick", "circle", "sanctuary")
    assert set(club.position.scene.target.circumstances) == {
        "circle",
        "sanctuary",
        "tempted",
        "awed",
    }
    await club.choose(club.gm, panel, "pick", page=1)
    assert set(club.position.scene.target.circumstances) == {"circle", "sanctuary"}
    assert "sanctuary" in club.card.embeds[0].description


@in_a_club
async def test_real_dice_are_typed_into_a_form(club):
    await club.start("seance")
    await club.slash(club.ann, "dice", real=True)
    await club.press(club.ann, "Call")
    assert "Madame Ora rolls d6 to call" in words(club.card)
    assert "not your roll" in said(await club.press(club.bo, "Type the roll"))
    assert "not your roll" in said(await club.press(club.bo, "Roll for me"))
    await club.restart()
    wrong = await club.ann.submit_modal(await club.press(club.ann, "Type the roll"), {"+dice": "7"})
    assert "from 1 to 6" in said(wrong)
    await club.ann.submit_modal(await club.press(club.ann, "Type the roll"), {"+dice": "6"})
    assert "6 (typed), +1 gift, makes 7" in club.card.content


@in_a_club
async def test_a_roll_is_posted_once_though_its_move_waits_twice(club):
    await club.start("purification", "table.players=all table.real_dice=all")
    await club.press(club.ann, "Exchange")
    await club.ann.submit_modal(await club.press(club.ann, "Type the roll"), {"+dice": "3"})
    await club.gm.submit_modal(await club.press(club.gm, "Type the roll"), {"+dice": "4"})
    assert club.log.count("Serafa rolls d20 to attack: 3") == 1
    assert club.log.count("Korvus rolls d20 to attack: 4") == 1


@in_a_club
async def test_the_gm_adds_a_bonus_and_dice_to_one_roll(club):
    await club.start("possession")
    panel = await club.panel()
    form = await club.choose(club.gm, panel, "options", "attempt")
    await club.gm.submit_modal(form, {"bonus": "5", "+dice": "15 1"})
    assert "15 (typed), +5 on this move" in words(panel).replace("\\", "")
    assert club.turn.outcome == "possessed"


@in_a_club
async def test_undo_and_redo(club):
    await club.start("seance")
    await club.press(club.ann, "Call")
    after = club.position.scene
    assert "Only a GM" in said(await club.slash(club.ann, "undo"))
    await club.press(club.gm, "Undo", await club.panel())
    assert "~~The rapport is" in club.card.content
    assert club.position.scene.state.rapport == 0
    await club.slash(club.gm, "redo")
    assert club.position.scene == after
