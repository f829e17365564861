"""One fresh panel, a quiet channel, pings for those who ask, and what real Discord needs."""

from faces.discord.club import controls, in_a_club, labels, private, said, words


def panels(club):
    """Every panel that the GM can still see."""
    held = club.env.backend.messages[club.channel.id].values()
    return [each.id for each in held if "vade:more:" in str(each.components)]


async def ask_for_pings(club, *members):
    for who in members:
        await club.slash(who, "ping")
        club.asked_for_pings.add(who.id)


@in_a_club
async def test_the_gms_one_panel_follows_every_move(club):
    panel = await club.start("exorcism", "exorcist.rapid=yes")
    assert "ann" in words(panel)
    for _ in range(2):
        await club.press(club.ann, labels(club.card)[0])
        assert "The Hollow Man's Phase" in words(panel)
        await club.press(club.gm, labels(panel)[0], panel)
        assert "moved on" not in panel.content
    assert "The Hollow Man rolls" in panel.content
    await club.slash(club.gm, "set", changes="possessor.ego=37")
    assert "EGO 37" in words(panel)
    assert panels(club) == [panel.id]
    newer = await club.panel()
    assert panels(club) == [newer.id]
    await club.slash(club.gm, "close")
    assert panels(club) == []


@in_a_club
async def test_a_page_in_the_panels_place_is_left_alone(club):
    panel = await club.start("seance")
    await club.press(club.gm, "Change…", panel)
    await club.press(club.ann, "Call")
    await club.press(club.gm, "Back", panel)
    assert "Undo" in labels(panel)


@in_a_club
async def test_a_panel_that_discord_no_longer_lets_the_bot_edit_waits_for_a_press(club):
    panel = await club.start("seance")
    await club.idle(16 * 60)
    assert not (await club.press(club.ann, "Call")).followups
    assert "Undo" not in labels(panel)
    await club.press(club.gm, "Refresh", panel)
    before = words(panel)
    await club.press(club.ann, "Call")
    assert words(panel) != before


@in_a_club
async def test_someone_who_is_no_longer_a_gm_loses_their_panel(club):
    await club.start("seance")
    await club.slash(club.manager, "gm remove", who=club.gm)
    assert panels(club) == []


@in_a_club
async def test_a_gm_by_role_loses_their_panel_with_the_role(club):
    role = club.guild.create_role("Keepers")
    keeper = club.join("keeper", role)
    await club.slash(club.manager, "gm add", who=role)
    await club.start("exorcism")
    panel = private(await club.press(keeper, next(x for x in labels(club.card) if x == "GM")))
    await club.slash(club.gm, "set", changes="possessor.ego=36")
    assert "EGO 36" in words(panel)
    club.env.backend.get_member(club.guild.id, keeper.id).role_ids.remove(role.id)
    await club.slash(club.gm, "set", changes="possessor.ego=37")
    assert panel.id not in panels(club)


@in_a_club
async def test_a_ping_is_for_whom_a_page_would_say_is_awaited(club):
    await ask_for_pings(club, club.ann)
    await club.start("assuaging")
    await club.slash(club.gm, "advance", by="1 day")
    assert club.pinged == []
    await club.start("purification")
    await club.slash(club.ann, "say", text="I ring the bell.")
    assert club.pinged == []
    await club.slash(club.gm, "say", text="He laughs.")
    assert club.pinged == [club.ann.id]


@in_a_club
async def test_a_seat_that_is_given_in_another_channel_starts_a_waiting_foe(club):
    await club.start("possession", "table.foe_plays=tactic target.name=Kit", seat=False)
    assert not club.position.waiting
    await club.gm.slash(club.guild.create_text_channel("aside"), "seat", side="Kit", player=club.bo)
    await club.wait()
    assert "Type the roll" in labels(club.card)


@in_a_club
async def test_filler_phases_get_no_post_and_lose_no_line(club):
    panel = await club.start("exorcism")
    posts = len(club.posts)
    await club.restart()
    while "Press" not in labels(club.card):
        if "Initiate" in labels(club.card):
            await club.press(club.ann, "Initiate")
        else:
            await club.press(club.gm, "Refresh", panel)
            await club.press(club.gm, labels(panel)[0], panel)
    assert len(club.posts) == posts
    assert club.card.content.count("Sister Agnes goes on initiating") == 1
    assert "The Hollow Man acts" in club.card.content
    await club.press(club.ann, "Press")
    assert len(club.posts) == posts + 1
    assert "completes the initiation" in club.posts[-2].content


@in_a_club
async def test_fillers_that_outgrow_a_post_begin_another(club):
    await club.start("exorcism")
    await club.slash(club.gm, "say", text="w" * 1960)
    posts = len(club.posts)
    await club.press(club.ann, "Initiate")
    assert len(club.posts) == posts + 1
    assert "begins the rite" in club.card.content


@in_a_club
async def test_only_those_who_asked_are_pinged_and_once_for_a_turn(club):
    await club.slash(club.gm, "example", game="exorcism", party=True)
    await club.press(club.ann, "Play Mother Ysolde")
    await club.press(club.bo, "Play Brother Odo")
    await ask_for_pings(club, club.bo, club.gm)
    await club.restart()
    await club.press(club.ann, "Initiate")
    assert club.posts[-1].content == f"{club.bo.mention} It is your turn."
    await club.slash(club.ann, "say", text=f"Hurry, {club.gm.mention} @everyone")
    await club.slash(club.bo, "say", text="Coming")
    await club.slash(club.ann, "scene")
    await club.move("note he is slow")
    assert club.pinged == [club.bo.id]
    await club.press(club.bo, "Initiate")  # and then two allies who have no player
    assert club.pinged == [club.bo.id, club.gm.id]
    await club.slash(club.bo, "ping", on=False)
    await club.move("skip")
    await club.slash(club.gm, "next")
    await club.press(club.ann, "Initiate")
    assert club.pinged.count(club.bo.id) == 1


@in_a_club
async def test_a_roll_and_a_challenge_ping_and_a_hidden_scene_does_not(club):
    await ask_for_pings(club, club.ann, club.bo)
    await club.duel()
    assert club.pinged[0] == club.bo.id
    await club.press(club.ann, "Exchange")
    assert club.posts[-1].content == f"{club.bo.mention} It is your roll."
    await club.start("possession")
    await club.slash(club.gm, "next", hidden=True)
    before = club.pinged
    await club.move("attempt", dice="1 20")
    assert club.pinged == before
    await club.move("reveal scene")
    await club.move("attempt")
    assert club.pinged == [*before, club.ann.id]


@in_a_club
async def test_members_are_shown_by_name_and_never_by_a_silent_mention(club):
    await club.start("seance")
    await club.slash(club.gm, "seat", side="medium", player=club.join("*cy*"))
    await club.restart()
    await club.slash(club.bo, "scene")
    assert club.seats["Madame Ora"] == r"\*cy\*"
    await club.slash(club.gm, "close")
    await club.duel()
    assert "ann calls for a duel" in club.log
    assert "<@" not in club.log
    listed = await club.slash(club.manager, "gm add", who=club.guild.create_role("Keepers"))
    assert said(listed) == "This server's GMs: gm, Keepers (a role)"


@in_a_club
async def test_a_select_is_redrawn_after_its_form_is_opened_or_its_choice_refused(club):
    panel = await club.start("exorcism")

    def redrawn(since):
        edits = [each.json for each in club.env.http_requests[since:] if each.method == "PATCH"]
        return any("vade:form:" in str(each.get("components")) for each in edits)

    since, before = len(club.env.http_requests), controls(panel)
    assert (await club.choose(club.gm, panel, "form", "note")).modal
    assert redrawn(since) and controls(panel) == before
    await club.press(club.gm, "Change…", panel)
    await club.choose(club.gm, panel, "group", "exorcist")
    await club.slash(club.manager, "gm remove", who=club.gm)
    since = len(club.env.http_requests)
    assert "Only a GM" in said(await club.choose(club.gm, panel, "field", "exorcist.ego"))
    assert [x for x in club.env.http_requests[since:] if x.method == "PATCH"]


@in_a_club
async def test_a_card_that_cannot_be_edited_is_posted_again(club):
    """As in an archived thread, which a new post wakes."""
    await club.start("exorcism")
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=400, times=None)
    await club.press(club.ann, "Initiate")
    assert "begins the rite" in club.card.content
    assert "GM's move" in labels(club.card)


@in_a_club
async def test_rules_are_suggested_and_found_for_any_game(club):
    async def offered(typed, **filled):
        return await club.ann.autocomplete(club.channel, "rules", "topic", typed, **filled)

    assert (await offered("X14"))[0]["name"].startswith("X14 · Exorcism")
    await club.start("seance")
    assert (await offered(""))[0]["name"].startswith("Call")
    assert (await offered("", game="assuaging"))[0]["value"] == "feed"
    (hours,) = await offered("target: hours")
    assert "Target: Hours awake" in said(await club.slash(club.ann, "rules", topic=hours["value"]))
    typed = await club.slash(club.ann, "rules", topic=hours["value"], paths=True)
    assert "target.hours_awake" in said(typed)
    assert (
        private(await club.slash(club.ann, "rules", topic="U7")).embeds[0].title == "Purification"
    )
    assert "Nothing is called" in said(await club.slash(club.ann, "rules", topic="zzz"))
