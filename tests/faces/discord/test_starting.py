"""Every way to start a scene, and to keep characters between scenes."""

from faces.discord.club import in_a_club, labels, said, whispered, words
from helpers import sample

from vade import systems
from vade.core.attachments import LARGEST_FILE


@in_a_club
async def test_from_options_and_then_from_the_campaigns_characters(club):
    figures = {"exorcist_ego": 18, "possessor_ego": 23, "settings": "possessor.tenacity=1"}
    await club.slash(club.gm, "exorcism", exorcist="Agnes", possessor="Legion", **figures)
    offered = await club.gm.autocomplete(club.channel, "exorcism", "possessor", "leg")
    assert [each["value"] for each in offered] == ["Legion"]
    assert await club.ann.autocomplete(club.channel, "exorcism", "possessor", "") == []
    await club.slash(club.gm, "exorcism", exorcist="Bede", exorcist_ego=9, possessor="Legion")
    scene = club.position.scene
    assert (scene.exorcist.ego, scene.possessor.ego, scene.possessor.tenacity) == (9, 23, 1)
    assert "Scene 1 is put away, unfinished" in club.card.content


@in_a_club
async def test_from_a_herd_and_a_date(club):
    herd = ("herd.csv", b"name,solar_ka\nPorter,11\nOdile,13\n")
    await club.slash(club.gm, "assuaging", selenim_core=15, victims=herd, now="1999-08-11 21:00")
    assert "11 Aug 1999 21:00" in words(club.card)
    assert "Odile" in words(club.card)


@in_a_club
async def test_an_outside_game_gets_a_command(club):
    await club.slash(club.gm, "seance", medium="Ora", medium_gift=4)
    assert club.position.scene.medium.gift == 4
    assert labels(club.card) == ["Call", "Play Ora", "GM"]


@in_a_club
async def test_a_scene_that_lacks_a_figure_is_refused(club):
    assert "Exorcist, EGO: This is needed" in said(await club.slash(club.gm, "exorcism"))
    assert not club.posts


@in_a_club
async def test_from_a_hero_designer_file(club):
    path = min(sample("hdc").rglob("*.hdc"))
    sheet = (path.name, path.read_bytes())
    assert "Attach this one to /exorcism" in said(await club.slash(club.gm, "load", file=sheet))
    await club.slash(club.gm, "exorcism", exorcist_sheet=sheet, possessor_ego=15)
    read = systems.find("exorcism").file_attachments[0].read(sheet[1], sheet[0]).fields
    assert club.position.scene.exorcist.ego == read["ego"]
    await club.slash(club.gm, "character", name="Fiend", side="exorcism.possessor", file=sheet)
    await club.slash(club.gm, "next", changes="possessor.name=Fiend")
    assert club.position.scene.possessor.ego == read["ego"]


@in_a_club
async def test_a_file_is_read_into_a_running_scene(club):
    await club.start("purification")
    file = ("hurts.txt", b"Bruise\nGash\n")
    await club.slash(club.gm, "attach", what="possessed.injury_table", file=file)
    assert club.position.scene.possessed.injury_table == ("Bruise", "Gash")
    assert "Gash" not in club.log
    assert "takes no file" in said(await club.slash(club.gm, "attach", what="victims", file=file))


@in_a_club
async def test_a_follow_on_keeps_the_seat_of_a_one_off(club):
    await club.slash(club.gm, "seance")
    await club.press(club.ann, "Play the medium")
    await club.slash(club.gm, "next", changes='spirit.name="The Moaner"')
    await club.press(club.ann, "Call")
    assert club.position.number == 2
    assert "The Moaner" in words(club.card)
    assert club.position.scene.state.rapport


@in_a_club
async def test_characters_and_the_clock_outside_any_scene(club):
    assert "say which side" in said(
        await club.slash(club.gm, "character", name="Ora", changes="gift=3")
    )
    await club.slash(club.gm, "character", name="Ora", side="seance.medium", changes="gift=3")
    assert "5" in said(await club.slash(club.gm, "character", name="ora", changes="gift=5"))
    await club.slash(club.gm, "undo", campaign=True)
    assert "Gift **3**" in said(await club.slash(club.gm, "character", name="Ora"))
    assert not club.posts
    await club.slash(club.gm, "set", changes="timezone=Europe/London")
    await club.slash(club.gm, "advance", to="2099-03-01 21:30")
    overview = said(await club.slash(club.gm, "campaign"))
    assert "1 Mar 2099 21:30" in overview and "Europe/London" in overview
    assert "Ora" in overview


@in_a_club
async def test_help_names_every_command(club):
    text = said(await club.slash(club.ann, "help"))
    assert [c.name for c in club.env.bot.tree.get_commands() if f"`/{c.name}" not in text] == [
        "help"
    ]
    assert "say which game" in said(await club.slash(club.ann, "rules"))
    assert "rapport" in said(await club.slash(club.ann, "rules", topic="S1", game="seance"))
    for game in systems.names():
        assert systems.find(game).summary in said(await club.slash(club.ann, "rules", game=game))


HURTS = ("hurts.md", b"| d4 | Injury |\n|-|-|\n| 1-3 | Bruise |\n| 4 | Gash |\n")


@in_a_club
async def test_the_gm_alone_is_shown_what_was_read_for_the_gms_side(club):
    started = await club.slash(club.gm, "purification", possessed_injury_table=HURTS)
    attached = await club.slash(club.gm, "attach", what="possessed.injury_table", file=HURTS)
    typed = await club.slash(club.gm, "set", changes='possessed.injury_table="1-3 Bruise, 4 Gash"')
    kept = await club.slash(
        club.gm, "character", name="Kor", side="purification.possessed", file=HURTS
    )
    for result in (started, attached, typed, kept):
        assert "read as a d4:\n1-3: Bruise\n4: Gash" in whispered(result)
    assert "Bruise" not in club.log and "d4" not in club.log


@in_a_club
async def test_the_gm_alone_is_shown_a_herd_and_whom_it_leaves_out(club):
    herd = ("herd.csv", b"name,solar_ka\nPorter,177\nOdile,13\n")
    started = await club.slash(club.gm, "assuaging", selenim_core=15, victims=herd)
    assert "Porter: Solar-Ka 177" in whispered(started)
    smaller = ("herd.csv", b"name,solar_ka\nPorter,177\n")
    attached = await club.slash(club.gm, "attach", what="victims", file=smaller)
    assert "leaves out Odile" in whispered(attached)
    assert "Solar-Ka 177" not in club.log


@in_a_club
async def test_a_challenge_shows_its_table_before_anyone_accepts(club):
    await club.slash(club.ann, "duel", opponent=club.bo, side="purification.attacker", file=HURTS)
    assert club.log.count("1-3: Bruise") == 1
    await club.press(club.bo, "Accept")
    assert len(club.position.scene.possessed.injury_table) == 4


@in_a_club
async def test_a_huge_file_is_refused_by_the_limit_of_its_kind(club):
    huge = bytes(LARGEST_FILE + 100)
    for command, options, limit in [
        ("load", {"file": ("a.toml", huge)}, 2),
        ("assuaging", {"victims": ("a.xlsx", huge)}, 2),
        ("exorcism", {"exorcist_sheet": ("a.hdc", huge)}, 10),
    ]:
        assert f"limit of {limit} MB" in said(await club.slash(club.gm, command, **options))


@in_a_club
async def test_an_attached_sheet_adds_an_ally_to_a_scene_or_to_the_campaign(club):
    file = "darci.hdc", sample("hdc", "6e_darci.hdc").read_bytes()
    await club.start("exorcism")
    await club.slash(club.gm, "attach", what="allies.sheet", file=file)
    (darci,) = club.position.scene.allies
    added = await club.slash(club.gm, "roster add", name="Di", side="exorcism.allies", file=file)
    assert darci.name == "Darci" and f"EGO **{darci.ego}**" in said(added)
