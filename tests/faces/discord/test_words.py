"""No message shows a path, a key or terminal syntax, unless it was asked for."""

import re

import pytest
from faces.discord.club import controls, file_in, in_a_club, labels, menus, private
from helpers import jargon_in

from vade import systems
from vade.core.schema.fields import specs

SHOWN = {"content", "title", "description", "text", "name", "label", "placeholder"}


def shown(node, in_field=False):
    """Every text in a request that a reader sees: not an id, nor the value behind a choice."""
    if isinstance(node, list):
        for each in node:
            yield from shown(each, in_field)
    elif isinstance(node, dict):
        for key, value in node.items():
            if isinstance(value, str) and (key in SHOWN or (in_field and key == "value")):
                yield from re.sub(r"\(<https://\S+>\)|\\", "", value).splitlines()
            else:
                yield from shown(value, key == "fields")


def jargon(club):
    sent = [each.json for each in club.env.http_requests if "/commands" not in each.path]
    texts = set(shown(sent))
    assert len(texts) > 30
    return sorted(text for text in texts if jargon_in(text))


async def open_every_form(club):
    """And send each back empty, for its refusal."""
    panel = await club.panel()
    verbs = [each["value"] for menu in menus(panel, "form") for each in menu["options"]]
    for action in ("form", "options"):
        for verb in [x["value"] for menu in menus(panel, action) for x in menu["options"]]:
            head = club.position.head
            await club.choose(club.gm, panel, action, verb)
            if club.position.head != head:
                await club.slash(club.gm, "undo")
    for verb in verbs:
        await club.move(verb, options=" " if verb != "advance" else "by=never")
        if club.position.can_undo:
            await club.slash(club.gm, "undo")
    return panel


def _one_of_each_side(groups):
    return {each["value"].partition(".")[0]: each for each in groups}.values()


async def open_every_page(club, panel):
    await club.press(club.gm, "Change…", panel)
    for page, menu in enumerate(menus(panel, "group")):
        for group in _one_of_each_side(menu["options"]):
            await club.choose(club.gm, panel, "group", group["value"], page=page)
            await club.choose(club.gm, panel, "field", controls(panel)[0]["options"][0]["value"])
            await club.press(club.gm, labels(panel)[-1], panel)
            await club.press(club.gm, "Change…", panel)


@pytest.mark.soak
@pytest.mark.parametrize("game", ["exorcism", "possession", "purification", "assuaging"])
@in_a_club
async def test_a_scene_is_in_words(club, game):
    system = systems.find(game)
    await club.slash(club.gm, game)
    await club.slash(club.gm, "example", game=game, party=bool(system.party_example))
    await club.press(club.ann, next(x for x in labels(club.card) if x.startswith("Play")))
    await open_every_page(club, await open_every_form(club))
    first = club.position.scene.characters(next(iter(system.sides)))[0].called
    await club.slash(club.gm, "modifier", who=first, name="luck", amount=1)
    await club.slash(club.gm, "switch", foe_plays="tactic")
    await club.slash(club.ann, "dice", real=True)
    await club.slash(club.ann, "move", move=labels(club.card)[0].split()[0].lower())
    await club.slash(club.gm, "next", prepare="Later")
    await club.start(game, seat=False)  # whose odds are quicker to work out than a party's
    club.env.panels_have_odds = True
    await club.panel()
    for command in ("status", "odds", "campaign", "help", "prep list", "date", "rules"):
        await club.slash(club.gm, command)
    await club.slash(club.gm, "prep show", title="Later")
    for who in club.position.scene.cast():
        await club.slash(club.gm, "character", name=who.called)
    for topic in (*(move.verb() for move in system.moves[:3]), *system.sides, "rulings"):
        await club.slash(club.ann, "rules", topic=topic)
    for command, option in [("move", "move"), ("seat", "side"), ("attach", "what")]:
        await club.gm.autocomplete(club.channel, command, option, "")
    for typed in ("", *specs(system.scene)):
        await club.gm.autocomplete(club.channel, "rules", "topic", typed, game=game)
    assert jargon(club) == []


@in_a_club
async def test_time_and_a_duel_are_in_words(club):
    await club.start("assuaging")
    await club.gm.submit_modal(
        await club.press(club.gm, "Routine", await club.panel()), {"stop": ["true"]}
    )
    warning = private(await club.slash(club.gm, "advance", by="2 years"))
    await club.press(club.gm, "Advance anyway", warning)
    await club.press(club.ann, "Every roll", club.posts[-2])
    await club.slash(club.gm, "bestiary", game="assuaging")
    await file_in(await club.slash(club.gm, "roster save", name="Ysolde"))
    await club.slash(club.gm, "close")
    await club.duel(real_dice=True)
    await club.press(club.ann, "Exchange")
    await club.press(club.ann, "Type the roll")
    assert jargon(club) == []
