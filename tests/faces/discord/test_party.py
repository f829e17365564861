"""A whole party: its seats, its own dice and words, and a foe that plays itself."""

from faces.discord.club import in_a_club, inputs, labels, private, said, words

RITE = """
system = "exorcism"
exorcist = { name = "Agnes", ego = 18, rapid = true }
possessor = { name = "Legion", ego = 9, ocv = 3, damage = 2 }
allies = [{ name = "Tom", ego = 14, rapid = true }]
"""
HOSTS = """
system = "possession"
attempts = 5
entity.name = "The Whisperer"
target.name = "Reyes"
others = [{ name = "Okafor" }, { name = "Lind" }]
"""


async def seated(club, scene, *names):
    await club.load(scene)
    for who, name in zip((club.ann, club.bo), names, strict=False):
        await club.press(who, f"Play {name}")


@in_a_club
async def test_a_party_plays_to_the_end_while_the_foe_plays_itself(club):
    await seated(club, RITE, "Agnes", "Tom")
    await club.slash(club.gm, "switch", foe_plays="tactic")
    assert "not open to you" in said(await club.press(club.bo, "Initiate"))
    for _ in range(100):
        if club.turn.outcome:
            break
        who = {"exorcist": club.ann, "allies/Tom": club.bo}[club.turn.side]
        await club.press(who, labels(club.card)[0])
    assert "### Exorcised" in words(club.card)
    assert "Tom rolls 3d6 to press" in club.log
    assert "Legion fights" in club.log
    assert "Legion rolls" not in club.log


@in_a_club
async def test_the_foe_stops_for_a_decision_and_after_an_undo(club):
    await seated(club, RITE + "state.possessor_tally = 9\nstate.exorcist_tally = 1", "Agnes")
    panel = await club.panel()
    await club.press(club.gm, "Change…", panel)
    await club.choose(club.gm, panel, "switch", "tactic")
    await club.slash(club.ann, "move", move="press", dice="17")
    assert "chooses what to do" in words(club.card)
    assert labels(await club.panel())[:2] == ["Stay", "Jump"]
    await seated(club, HOSTS.replace('"Reyes"', '"Reyes"\ntarget.save = 30'), "Reyes")
    await club.slash(club.gm, "switch", foe_plays="tactic")
    assert "Reyes rolls d20" in words(club.card)
    await club.slash(club.gm, "undo")
    assert not club.position.waiting


@in_a_club
async def test_an_ally_joins_in_mid_scene_and_gets_a_seat(club):
    await seated(club, RITE, "Agnes")
    await club.press(club.ann, "Initiate")
    form = await club.choose(club.gm, await club.panel(), "form", "join")
    await club.gm.submit_modal(form, {"name": "Edith", "ego": "15"})
    await club.press(club.bo, "Play Edith")
    assert club.seats == {"Agnes": "ann", "Tom": "free", "Edith": "bo", "Legion": "the GM"}
    await club.slash(club.gm, "exorcism", exorcist="Tom", possessor="Legion")
    await club.move("join Edith")
    assert club.seats == {"Tom": "free", "Edith": "bo", "Legion": "the GM"}


@in_a_club
async def test_the_gm_is_asked_whom_the_foe_strikes(club):
    await seated(club, RITE)
    for _ in range(2):
        await club.move("initiate")
    panel = await club.panel()
    form = await club.press(club.gm, next(x for x in labels(panel) if "Strike" in x), panel)
    assert [each["label"] for each in inputs(form)["at"]["options"]] == ["Agnes", "Tom"]
    await club.gm.submit_modal(form, {"at": [inputs(form)["at"]["options"][1]["value"]]})
    assert "Tom" in club.card.content.splitlines()[-1]


@in_a_club
async def test_a_foe_joins_and_is_hurt_and_the_channel_gets_none_of_its_figures(club):
    await seated(club, RITE, "Agnes")
    form = await club.choose(club.gm, await club.panel(), "form", "join")
    await club.gm.submit_modal(form, {"name": "Hound", "foe": ["true"], "+more": "STUN: 37"})
    form = await club.choose(club.gm, await club.panel(), "form", "hurt")
    options = {each["label"]: each["value"] for each in inputs(form)["at"]["options"]}
    assert list(options) == ["Agnes", "Tom", "Hound"]
    await club.gm.submit_modal(form, {"stun": "6", "at": [options["Hound"]]})
    assert "31 of 37" in words(await club.panel())
    assert "Hound loses STUN" in club.log
    assert "37" not in club.log + words(club.card)


@in_a_club
async def test_the_next_scene_after_a_knock_out_says_what_to_type(club):
    await seated(club, RITE, "Agnes")
    await club.slash(club.gm, "move", move="hurt 99 at=Tom")
    assert "Type recovered=yes in the command" in said(await club.slash(club.gm, "next"))
    await club.slash(club.gm, "next", changes="recovered=yes")
    assert club.position.number == 2


@in_a_club
async def test_a_seat_follows_its_character(club):
    await seated(club, RITE, "Agnes", "Tom")
    await club.slash(club.gm, "roster rename", name="Tom", to="Thomas")
    assert club.seats == {"Agnes": "ann", "Thomas": "bo", "Legion": "the GM"}
    await club.slash(club.gm, "set", changes="exorcist.name=Bede")
    assert club.seats["Bede"] == "free"
    await club.restart()
    await club.slash(club.gm, "exorcism", exorcist="Thomas", possessor="Agnes")
    assert club.seats == {"Thomas": "bo", "Agnes": "ann"}


@in_a_club
async def test_a_side_is_handed_out_and_taken_back(club):
    await seated(club, RITE, "Agnes", "Tom")
    await club.slash(club.gm, "seat", side="Legion", player=club.bo)
    assert "EGO 9" in words(club.card)
    assert "the odds are open" in club.card.content
    await club.slash(club.gm, "next", changes="possessor.name=Azazel")
    assert club.seats["Azazel"] == "the GM"
    await club.slash(club.gm, "next", changes="possessor.name=Legion")
    assert club.seats["Legion"] == "bo"
    await club.slash(club.gm, "unseat", side="Legion")
    await club.slash(club.gm, "unseat", side="Tom", take_back=True)
    assert club.seats == {"Agnes": "ann", "Tom": "the GM", "Legion": "the GM"}
    assert "EGO 9" not in club.log and "EGO 14" not in club.log
    assert "no seat" in said(await club.slash(club.bo, "say", text="Still here"))


@in_a_club
async def test_an_old_play_button_seats_nobody_else(club):
    await club.load(RITE)
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=404)
    old = club.card
    await club.slash(club.gm, "set", changes="exorcist.name=Bede")
    assert "nothing was changed" in said(await club.press(club.ann, "Play Agnes", old))


@in_a_club
async def test_players_stay_on_an_ended_scene_until_the_gm_moves_on(club):
    await club.start("purification")
    await club.press(club.ann, "Flee")
    first, club.channel = club.channel, club.guild.create_text_channel("other")
    await club.start("seance", seat=False)
    second, club.channel = club.channel, first
    assert "Fled" in words(club.card)
    assert "Serafa" in said(await club.slash(club.ann, "status"))
    await club.slash(club.gm, "scene", number=2)
    assert "The GM has moved on from scene 1, which ended: Fled." in club.card.content
    club.channel = second
    assert "to another channel" in club.card.content
    assert not any(each.components for each in club.posts)


@in_a_club
async def test_each_host_rolls_their_own_save(club):
    await seated(club, HOSTS, "Reyes", "Okafor")
    form = await club.press(club.gm, "Attempt", await club.panel())
    names = {each["label"]: each["value"] for each in inputs(form)["at"]["options"]}
    assert list(names) == ["Reyes", "Okafor", "Lind"]
    await club.gm.submit_modal(form, {"at": [names["Okafor"]]})
    assert "Okafor rolls d20" in words(club.card)
    assert "not your roll" in said(await club.press(club.ann, "Roll for me"))
    await club.bo.submit_modal(await club.press(club.bo, "Type the roll"), {"+dice": "20"})
    assert "Okafor holds" in club.card.content
    await club.move("attempt Lind", dice="1 20")
    assert "Lind holds" in club.card.content
    await club.move("attempt Reyes", dice="1")
    await club.press(club.gm, "Roll for me")
    panel = await club.panel()
    await club.press(club.gm, "Change…", panel)
    await club.press(club.gm, "Stop waiting for players' dice", panel)
    await club.move("attempt Reyes")
    assert club.position.scene.state.attempts == 4


@in_a_club
async def test_the_gm_ticks_one_hosts_circumstances_or_everyones(club):
    panel = private(await club.load(HOSTS))
    await club.press(club.gm, "Surroundings", panel)
    await club.choose(club.gm, panel, "pick", "circle")
    await club.press(club.gm, "Done", panel)
    await club.press(club.gm, "Change…", panel)
    await club.choose(club.gm, panel, "group", "others.2")
    await club.choose(club.gm, panel, "field", "others.2.circumstances")
    await club.choose(club.gm, panel, "pick", "warned")
    scene = club.position.scene
    assert scene.surroundings == ("circle",)
    assert [who.circumstances for who in scene.people] == [(), (), ("warned",)]


@in_a_club
async def test_one_player_cannot_fight_an_exchange_alone(club):
    await club.start("purification")
    await club.slash(club.gm, "seat", side="possessed", player=club.bo)
    await club.slash(club.ann, "move", move="exchange", dice="19")
    assert "19" not in club.card.content
    assert "not your roll" in said(await club.press(club.ann, "Roll for me"))
    await club.press(club.bo, "Submit")
    assert club.turn.outcome == "submitted"


@in_a_club
async def test_a_players_misfit_die_waits_and_their_spare_dice_are_left(club):
    await club.start("purification")
    assert "20" in said(await club.slash(club.ann, "move", move="exchange", dice="99"))
    assert club.position.waiting
    await club.slash(club.ann, "roll", dice="1 19 19 19")
    assert "Serafa rolls d20 to attack: 1 (typed)" in club.log
    assert club.position.can_undo


@in_a_club
async def test_the_gm_mends_a_typed_die(club):
    await club.start("seance")
    await club.slash(club.ann, "move", move="call", dice="1")
    assert "Only the GM" in said(await club.slash(club.ann, "mend", old="1", new="6"))
    assert "4" in said(await club.slash(club.gm, "mend", old="4", new="6"))
    await club.slash(club.gm, "mend", old="1", new="6")
    assert "6 (typed), +1 gift, makes 7" in club.card.content
    await club.press(club.ann, "Call")
    assert "Nobody typed a die" in said(await club.slash(club.gm, "mend", old="1", new="6"))


@in_a_club
async def test_mend_asks_whose_die_and_jump_asks_for_mind_control(club):
    await club.load(RITE + "state.possessor_tally = 9\nstate.exorcist_tally = 1")
    await club.move("press", dice="17 17")
    asked = private(await club.slash(club.gm, "mend", old="17", new="16"))
    form = await club.press(club.gm, "Fill it in", asked)
    whose = {each["label"].split()[0]: each["value"] for each in inputs(form)["die"]["options"]}
    await club.gm.submit_modal(form, {"die": [whose["Legion"]]})
    with club.campaign() as campaign:
        assert [each.total for each in campaign.last(1).rolls if each.typed] == [17, 16]
    await club.slash(club.gm, "undo")
    await club.slash(club.gm, "undo")
    await club.move("press", dice="17 3")
    assert inputs(await club.press(club.gm, "Jump", await club.panel()))["mind_control"]["required"]
    assert "Mind Control" in said(await club.move("jump"))


@in_a_club
async def test_talk_makes_no_move_stale(club):
    await club.start("assuaging")
    form = await club.press(club.ann, "Feed")
    await club.slash(club.ann, "say", text="Come *closer*.")
    await club.slash(club.gm, "roll", what="d20+3", dice="9", **{"for": "Horror Factor"})
    secret = await club.slash(club.gm, "roll", what="8d6", secret=True)
    await club.ann.submit_modal(form, {"victims": ["0"]})
    assert "Ysolde: Come *closer*." in "".join(post.content for post in club.posts)
    assert "The GM rolls d20+3 for Horror Factor: 9 + 3 = 12" in club.log
    assert "8d6" in said(secret) and "8d6" not in club.log
    assert "Ysolde rolls d100" in club.card.content
    assert "100" in said(await club.slash(club.ann, "roll", what="1000d1000"))


@in_a_club
async def test_a_bare_roll_answers_the_die_that_is_wanted(club):
    await club.start("possession")
    await club.move("attempt", dice="1")
    await club.slash(club.ann, "roll", what="d20")
    assert club.position.waiting
    await club.slash(club.ann, "roll", dice="20")
    assert "Corporal Reyes holds" in club.card.content


@in_a_club
async def test_named_modifiers_show_in_the_sums(club):
    await seated(club, RITE)
    await club.slash(club.gm, "modifier", who="Tom", name="St. Anne's bell, cracked", amount=-1)
    panel = await club.panel()
    await club.press(club.gm, "Change…", panel)
    await club.choose(club.gm, panel, "group", "allies.1")
    form = await club.choose(club.gm, panel, "field", "allies.1.modifiers")
    await club.gm.submit_modal(form, {"+name": "holy water", "+amount": "2"})
    assert "9 base, +3 for EGO 14, -1 St. Anne's bell, cracked, +2 holy water" in words(club.card)
    await club.slash(club.gm, "modifier", who="Tom", name="Holy Water", amount=0)
    assert club.position.scene.allies[0].modifiers == {"St. Anne's bell, cracked": -1}
    refused = await club.slash(club.ann, "modifier", who="Tom", name="luck", amount=9)
    assert "Only a GM" in said(refused)


@in_a_club
async def test_any_figure_is_changed_by_pointing_at_it(club):
    panel = private(await club.load(RITE))

    async def change(page, group, field, value):
        await club.press(club.gm, "Change…", panel)
        await club.choose(club.gm, panel, "group", group, page=page)
        form = await club.choose(club.gm, panel, "field", f"{group}.{field}")
        return await club.gm.submit_modal(form, {field: value})

    await change(0, "allies.1", "ego", "20")
    await change(1, "tactics", "possessor", ["strike"])
    refused = await change(0, "exorcist", "spd", "fast")
    scene = club.position.scene
    assert (scene.allies[0].ego, scene.tactics.possessor) == (20, "strike")
    assert 'Exorcist, SPD: "fast" will not do' in said(refused)
