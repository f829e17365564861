"""Between scenes: characters, prepared scenes, the date, and time passing."""

import re

from faces.discord.club import (
    Club,
    file_in,
    in_a_club,
    labels,
    menus,
    picture,
    private,
    said,
    whispered,
    words,
)

from vade.core.rulesets import rule_fields


def names(club):
    with club.campaign() as campaign:
        return sorted(member.character.called for member in campaign.members())


async def offered(club, command, option, typed=""):
    choices = await club.gm.autocomplete(club.channel, command, option, typed)
    return [each["value"] for each in choices]


@in_a_club
async def test_a_character_is_added_copied_renamed_and_retired(club):
    add = {"name": "Agnes", "side": "exorcism.exorcist"}
    await club.slash(club.gm, "roster add", changes="ego=18", **add)
    assert "already" in said(await club.slash(club.gm, "roster add", changes="ego=3", **add))
    await club.slash(club.gm, "roster notes", name="Agnes", text="Fears the dark. " * 30)
    sheet = said(await club.slash(club.gm, "roster copy", name="Agnes", to="Bede"))
    assert "EGO **18**" in sheet and sheet.count("Fears the dark.") == 30
    await club.slash(club.gm, "roster rename", name="Agnes", to="Mother Agnes")
    assert names(club) == ["Bede", "Mother Agnes"]
    await club.slash(club.gm, "roster retire", name="Bede")
    assert await offered(club, "exorcism", "exorcist") == ["Mother Agnes"]
    await club.slash(club.gm, "roster retire", name="Bede", back=True)
    assert len(await offered(club, "exorcism", "exorcist")) == 2
    cleared = private(await club.slash(club.gm, "roster notes", name="Bede", text="none"))
    assert "Fears" not in cleared.embeds[0].description
    assert "nobody called" in said(await club.slash(club.gm, "roster retire", name="Zed"))
    assert not club.posts


@in_a_club
async def test_a_character_and_their_portrait_go_to_another_server(club):
    await club.start("exorcism")
    agnes = {"name": "Sister Agnes"}
    assert "face.png" in said(
        await club.slash(club.gm, "roster portrait", file=("face.png", b"<svg/>"), **agnes)
    )
    await club.slash(club.gm, "roster portrait", file=picture("red"), **agnes)
    assert club.card.embeds[0].thumbnail.url
    saved = await file_in(await club.slash(club.gm, "roster save", **agnes))
    await club.slash(club.gm, "roster portrait", remove=True, **agnes)
    assert not club.card.attachments
    other = await Club(club.env, club.folder).open()
    sheet = private(await other.slash(other.gm, "roster load", file=saved))
    assert "EGO **18**" in words(sheet) and sheet.embeds[0].thumbnail.url
    assert "already" in said(await other.slash(other.gm, "roster load", file=saved))
    await other.slash(other.gm, "roster load", file=saved, name="Twin")
    assert names(other) == ["Sister Agnes", "Twin"]


@in_a_club
async def test_a_foe_comes_from_the_bestiary(club):
    assert "dreadful" in said(await club.slash(club.gm, "bestiary", game="exorcism"))
    (foe,) = await offered(club, "exorcism", "bestiary", "gristle")
    await club.slash(club.gm, "exorcism", exorcist_ego=15, bestiary=foe, possessor_ego=31)
    possessor = club.position.scene.possessor
    assert (possessor.name, possessor.ego, bool(possessor.ocv)) == (foe, 31, True)
    await club.slash(club.gm, "roster add", name="Imp", side="exorcism.possessor", bestiary=foe)
    assert names(club) == [foe, "Imp"]


@in_a_club
async def test_a_scene_is_prepared_weighed_and_started(club):
    await club.slash(club.gm, "example", game="possession", prepare="The cellar")
    assert "24.6%" in said(await club.slash(club.gm, "odds", prepared="The cellar"))
    what_if = await club.slash(club.gm, "odds", prepared="The cellar", what_if="attempts=1")
    assert "9.0%" in said(what_if)
    await club.slash(club.gm, "prep copy", title="The cellar", to="Spare")
    await club.slash(club.gm, "prep edit", title="The cellar", changes="attempts=1", to="Vault")
    assert sorted(await offered(club, "prep start", "title")) == ["Spare", "Vault"]
    assert "Corporal Reyes" in said(await club.slash(club.gm, "prep show", title="Vault"))
    saved = await file_in(await club.slash(club.gm, "prep save", title="Spare"))
    await club.slash(club.gm, "prep delete", title="Spare")
    assert "Spare" not in said(await club.slash(club.gm, "prep list"))
    assert not (club.posts or names(club))
    await club.slash(club.gm, "prep start", title="Vault")
    assert club.position.scene.attempts == 1
    assert "Play Corporal Reyes" in labels(club.card)
    await club.slash(club.gm, "load", file=saved)
    assert club.position.scene.attempts == 3


@in_a_club
async def test_a_player_can_do_none_of_it(club):
    await club.start("exorcism")
    await club.slash(club.gm, "example", game="possession", prepare="Cellar")
    who, which = {"name": "Sister Agnes"}, {"title": "Cellar"}
    for command, options in [
        ("roster add", who | {"side": "exorcism.exorcist"}),
        *((f"roster {verb}", who | {"to": "X"}) for verb in ("rename", "copy")),
        *((f"roster {verb}", who) for verb in ("retire", "portrait", "save")),
        ("roster notes", who | {"text": "X"}),
        ("roster load", {"file": ("a.toml", b"")}),
        *((f"prep {verb}", which) for verb in ("show", "edit", "save", "delete", "start")),
        ("prep copy", which | {"to": "X"}),
        ("prep list", {}),
        ("odds", {"prepared": "Cellar"}),
        ("bestiary", {"game": "exorcism"}),
        ("date", {"when": "1926-10-31"}),
        ("switch", {"foe_plays": "best"}),
    ]:
        assert said(await club.slash(club.ann, command, **options)).startswith("Only a GM"), command


@in_a_club
async def test_a_new_campaign_is_asked_for_its_date_and_city(club):
    assert "/date" in whispered(await club.slash(club.gm, "example", game="exorcism"))
    (city,) = await offered(club, "date", "city", "pragu")
    await club.slash(club.gm, "date", when="1926-10-31 21:30", city=city)
    assert "31 Oct 1926 21:30, in Prague" in said(await club.slash(club.gm, "date"))
    assert "/date" not in whispered(await club.slash(club.gm, "next"))
    await club.slash(club.gm, "advance", by="1d")
    assert "date is fixed" in said(await club.slash(club.gm, "date", when="1920-01-01"))
    await club.slash(club.gm, "date", city="Lisbon")
    assert "Lisbon" in said(await club.slash(club.gm, "date"))


def today(club):
    with club.campaign() as campaign:
        return f"{campaign.calendar().now:%Y-%m-%d}"


@in_a_club
async def test_a_starving_advance_is_warned_of_and_then_offers_its_rest(club):
    await club.start("assuaging")
    warning = private(await club.slash(club.gm, "advance", by="2 years"))
    assert "Ysolde has no routine" in warning.content
    assert today(club) == "2027-01-04"
    await club.restart()
    await club.press(club.gm, "Advance anyway", warning)
    assert "enters Khaiba" in club.log
    assert today(club) < "2029"
    assert not any("Go on with the rest" in labels(each) for each in club.posts)
    await club.press(club.gm, "Go on with the rest", await club.panel())
    assert today(club) == "2029-01-04"


@in_a_club
async def test_an_advance_outside_any_scene_is_warned_of_too(club):
    await club.start("assuaging")
    await club.slash(club.gm, "close")
    warning = private(await club.slash(club.gm, "advance", by="2 years"))
    told = private(await club.press(club.gm, "Advance anyway", warning))
    stopped = today(club)
    assert "out of date" in said(await club.press(club.gm, "Advance anyway", warning))
    assert today(club) == stopped
    assert "Ysolde" not in club.card.content
    await club.press(club.gm, "Go on with the rest", told)
    assert today(club) == "2029-01-04"
    assert "has moved since" in said(await club.press(club.gm, "Go on with the rest", told))


@in_a_club
async def test_a_routine_is_given_and_its_account_is_read(club):
    await club.start("assuaging")
    warning = private(await club.move("advance 1 year"))
    form = await club.press(club.gm, "Routine", warning)
    await club.gm.submit_modal(form, {"+use": ["true"], "spend": "4"})
    assert club.position.scene.selenim.routine.spend == 4
    told = private(await club.slash(club.gm, "advance", by="3 months"))
    account = club.posts[-2]
    assert "kept her routine for 90 nights" in account.content
    assert "12 on 4 Jan 2027" in account.embeds[0].description
    await club.slash(club.ann, "say", text="A long winter.")
    shown = await club.press(club.ann, "Every roll", account)
    hers = (await file_in(shown))[1].decode() if private(shown).attachments else said(shown)
    _, whole = await file_in(await club.press(club.gm, "Every roll", told))
    assert hers.count("to feed") == whole.count(b"to feed") > 12
    assert b"Solar-Ka" in whole and "Solar-Ka" not in hers
    await club.slash(club.gm, "undo")
    assert today(club) == "2027-01-04"
    assert "undone" in said(await club.press(club.ann, "Every roll", account))
    form = await club.press(club.gm, "Routine", await club.panel())
    await club.gm.submit_modal(form, {"stop": ["true"]})
    assert club.position.scene.selenim.routine is None


@in_a_club
async def test_her_own_channel_is_told_of_an_advance_in_another(club):
    await club.start("assuaging", "selenim.routine.spend=4")
    hers, club.channel = club.channel, club.guild.create_text_channel("other")
    await club.start("exorcism", seat=False)
    await club.slash(club.gm, "advance", by="2 months")
    assert "Ysolde" not in club.log
    club.channel = hers
    assert "kept her routine" in club.log and "for entropy" in club.log
    assert "4 Mar 2027" in words(club.card)
    assert "to feed" in said(await club.press(club.ann, "Every roll", club.posts[-2]))


@in_a_club
async def test_house_numbers_are_set_by_a_gm_and_read_by_anyone(club):
    await club.start("exorcism")
    player, house = club.join("Reader"), {"game": "exorcism"}
    assert "Only a GM" in said(await club.slash(player, "house", changes="goal=3", **house))
    await club.slash(club.gm, "house", changes="goal=12", **house)
    assert club.position.scene.house.goal == 10
    await club.slash(club.gm, "house", running=True, **house)
    assert club.position.scene.house.goal == 12
    assert "Goal 12" in words(club.card)
    assert "reach 12" in said(await club.slash(player, "rules", topic="X15"))
    assert "12" in said(await club.slash(player, "house", **house))


@in_a_club
async def test_what_a_circumstance_is_worth_is_pointed_at(club):
    panel = await club.start("possession")
    await club.press(club.gm, "Change…", panel)
    await club.choose(club.gm, panel, "group", "house.circumstances", page=1)
    form = await club.choose(club.gm, panel, "field", "house.circumstances.circle")
    await club.gm.submit_modal(form, {"circle": "9"})
    assert club.position.scene.house.circumstances.circle == 9

    shown = private(await club.slash(club.gm, "house", game="possession"))
    offered = [x["value"] for menu in menus(shown, "number") for x in menu["options"]]
    assert offered == list(rule_fields(club.position.system.scene))
    form = await club.choose(club.gm, shown, "number", "house.circumstances.circle")
    await club.gm.submit_modal(form, {"circle": "11"})
    assert re.search(r"Circle +11", words(shown))
    theirs = private(await club.slash(club.ann, "house", game="possession"))
    assert re.search(r"Circle +11", words(theirs)) and not menus(theirs, "number")
    await club.slash(club.manager, "gm remove", who=club.gm)
    assert "Only a GM" in said(await club.choose(club.gm, shown, "number", "house.die"))
