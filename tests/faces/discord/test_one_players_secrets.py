"""Whispers, reveals to one player, a secret host, and seats that outlast a scene (T6, T18)."""

from faces.discord.club import file_in, in_a_club, inputs, labels, private, said, whispered, words

HAUNTING = """
system = "possession"
entity = {{ name = "Mormo", alias = "The Voice" }}
target.name = "{target}"
"""


async def haunting(club):
    """Ann is the target, and Bo plays Tom, who is in no scene."""
    await club.slash(club.gm, "roster add", name="Tom", side="exorcism.exorcist", changes="ego=15")
    await club.slash(club.gm, "seat", side="Tom", player=club.bo)
    assert not club.posts
    await club.load(HAUNTING.format(target="Agnes"))
    await club.press(club.ann, "Play Agnes")


@in_a_club
async def test_a_whisper_reaches_its_reader_and_not_the_channel(club):
    await haunting(club)
    before = club.requests_to(club.channel)
    offered = await club.gm.autocomplete(club.channel, "whisper", "to", "")
    assert [each["value"] for each in offered] == ["Agnes", "Tom"]
    assert not await club.ann.autocomplete(club.channel, "whisper", "to", "")
    await club.slash(club.gm, "whisper", to="Tom", text="You smell smoke.")
    assert "to the GM: Where?" in said(await club.slash(club.bo, "whisper", text="Where?"))
    assert "in secret" in said(await club.slash(club.ann, "roll", what="d20", secret=True))
    assert "Only the GM" in said(await club.slash(club.ann, "whisper", to="Tom", text="Psst"))
    assert "Nobody plays" in said(await club.slash(club.gm, "whisper", to="Mormo", text="Boo"))
    (his,), (asked, rolled) = club.direct(club.bo), club.direct(club.gm)
    assert "The GM whispers to Tom: You smell smoke." in his
    assert "Tom whispers to the GM: Where?" in asked and "Agnes rolls d20 in secret" in rolled
    assert club.direct(club.ann) == [] and club.requests_to(club.channel) == before


@in_a_club
async def test_a_whisper_to_nobody_keeps_its_words_and_asks_to_whom(club):
    await haunting(club)
    asked = private(await club.slash(club.gm, "whisper", text="It is cold."))
    await club.gm.submit_modal(await club.press(club.gm, "Fill it in", asked), {"to": ["Agnes"]})
    assert "It is cold." in club.direct(club.ann)[0]


@in_a_club
async def test_whoever_takes_no_direct_messages_is_shown_them_once_at_their_next_use(club):
    await haunting(club)
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    long = "Run. " * 399
    told = await club.slash(club.gm, "whisper", to="Agnes", text=long)
    assert "ann takes no direct messages" in said(told)
    assert "direct" not in whispered(await club.slash(club.bo, "whisper", text="Hello?"))
    await club.restart()
    assert whispered(await club.slash(club.ann, "status")).count("Run.") == 399
    assert "For you alone" not in whispered(await club.slash(club.ann, "status"))
    assert "Hello?" in said(await club.slash(club.gm, "date"))


@in_a_club
async def test_a_gm_by_role_gets_whispers_for_as_long_as_they_have_it(club):
    role = club.guild.create_role("Keepers")
    keeper = club.join("keeper", role)
    await club.slash(club.manager, "gm add", who=role)
    await haunting(club)
    await club.slash(keeper, "say", text="Welcome.")
    await club.slash(club.ann, "whisper", text="First")
    club.env.backend.get_member(club.guild.id, keeper.id).role_ids.remove(role.id)
    await club.slash(club.ann, "whisper", text="Second")
    assert (len(club.direct(keeper)), len(club.direct(club.gm))) == (1, 2)


@in_a_club
async def test_a_possession_is_revealed_to_one_player_and_then_to_all(club):
    await haunting(club)
    before = club.requests_to(club.channel)
    await club.slash(club.gm, "set", changes="target.possessed_by=Lilith")
    assert "Lilith" not in said(await club.slash(club.ann, "status"))
    form = await club.choose(club.gm, await club.panel(), "form", "reveal")
    await club.gm.submit_modal(form, {"what": ["possessions"], "to": ["Agnes"]})
    assert "Agnes is possessed by Lilith" in club.direct(club.ann)[0]
    assert club.direct(club.bo) == [] and club.requests_to(club.channel) == before

    seen = private(await club.press(club.gm, "As players see it", await club.panel()))
    as_ann = private(await club.choose(club.gm, seen, "players", "Agnes"))
    hers = private(await club.slash(club.ann, "status"))
    assert as_ann.embeds[0].to_dict() == hers.embeds[0].to_dict()
    assert "Lilith" in words(hers) and "Lilith" not in words(seen)
    for name, knows in ("Agnes", True), ("Tom", False):
        title, text = await file_in(await club.slash(club.gm, "transcript", **{"as": name}))
        assert (title, b"Lilith" in text) == (f"scene-1-{name}.md", knows)
    for command in ("status", "transcript"):
        assert "Only a GM" in said(await club.slash(club.bo, command, **{"as": "Agnes"}))
    await club.move("reveal possessions")
    assert "Agnes is possessed by Lilith" in club.card.content


@in_a_club
async def test_a_secret_host_rolls_in_private_and_the_others_count_no_gap(club):
    await haunting(club)
    before = club.requests_to(club.channel)
    await club.load(HAUNTING.format(target="Tom"), hidden=True)
    assert club.direct(club.bo) == []
    await club.move("reveal scene to=Tom")
    await club.move("attempt", dice="20")
    assert "It is your roll" in club.direct(club.bo)[-1]
    panel = private(await club.slash(club.bo, "scene"))
    await club.bo.submit_modal(await club.press(club.bo, "Type the roll", panel), {"+dice": "1"})
    assert club.turn.outcome == "possessed" and "Possessed" in words(panel)
    assert "Tom rolls d20" in club.direct(club.gm)[-1]
    assert "Mormo" not in str([*club.direct(club.bo), words(panel)])
    assert club.direct(club.ann) == [] and club.requests_to(club.channel) == before
    await club.start("seance", seat=False)
    assert club.card.embeds[0].footer.text == "Scene 2"
    assert "number:3" in said(await club.slash(club.gm, "close"))
    assert club.card.content == "-# Scene 2 is put away."


@in_a_club
async def test_a_possession_leads_on_to_its_exorcism(club):
    await haunting(club)
    assert "Exorcise it" not in labels(await club.panel())
    await club.move("attempt", dice="20 1")
    form = await club.press(club.gm, "Exorcise it", await club.panel())
    assert list(inputs(form)) == ["exorcist.name", "exorcist.ego", "possessor.ego", "+more"]
    assert [key for key, each in inputs(form).items() if each["required"]] == ["possessor.ego"]
    await club.gm.submit_modal(form, {"exorcist.name": "Tom", "possessor.ego": "12"})
    scene = club.position.scene
    assert (scene.exorcist.ego, scene.possessor.name, scene.possessor.host) == (
        15,
        "Mormo",
        "Agnes",
    )
    assert club.seats == {"Tom": "bo", "The Voice": "the GM"} and "Mormo" not in club.log
    page = private(await club.slash(club.gm, "character", name="Mormo")).embeds[0].description
    assert page.startswith("Possessing Agnes.")
    assert "**Possession**" in page and "**Exorcism**" in page


@in_a_club
async def test_two_people_are_joined_and_a_seat_is_taken_away_between_scenes(club):
    await haunting(club)
    assert "no namesake" in said(await club.slash(club.gm, "roster join", name="Agnes"))
    await club.slash(club.gm, "roster add", name="Thomas", side="possession.target")
    joined = said(await club.slash(club.gm, "roster join", name="Thomas", other="Tom"))
    assert "**Played by**: bo" in joined and "EGO **15**" in joined
    await club.slash(club.gm, "unseat", side="Thomas")
    assert "Played by" not in said(await club.slash(club.gm, "character", name="Thomas"))


@in_a_club
async def test_a_duel_has_no_secrets(club):
    await club.duel()
    assert "no secrets" in said(await club.slash(club.ann, "whisper", text="Psst"))
    assert "no secrets" in said(await club.slash(club.ann, "roll", what="d6", secret=True))
