"""A character's sheet, lasting figures, situation, name and file (T6-T8, T10)."""

import struct
import tomllib
from datetime import timedelta
from io import BytesIO

import pytest
from helpers import Game, draft, edit, member, rename, set_portrait, vade, vade_json
from PIL import Image

from vade.app import character_files, people
from vade.app.screens import seat_view
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.people import editing
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import BadInput, IllegalMove, TooLarge, VadeError
from vade.core.moves import Advance
from vade.core.views.visibility import GM
from vade.inputs import portraits

AGNES, DAEMON, REYES = "Sister Agnes", "The Hollow Man", "Corporal Reyes"
LOSES = ("skip", "press 17 12", "fight 4 15 11")  # she is drained of 11, and it may jump
WINS = ("skip", "press 3 18")


def exorcism(campaign, exorcist, **possessor):
    possessor = {"name": "Moth", "ego": 15} | possessor
    return Game({"system": "exorcism", "exorcist": exorcist, "possessor": possessor}, campaign)


def possession(campaign, target, entity="Damp"):
    return Game({"system": "possession", "target": target, "entity": {"name": entity}}, campaign)


def names(campaign):
    return sorted(each.character.name for each in campaign.members())


def shapes(game):
    return seat_view.screen(game.position, GM).shapes


# Sheet, lasting and situation


def test_a_bonus_stays_in_its_scene(campaign):
    first = Game("exorcism exorcist.bonus=2", campaign)
    second = exorcism(campaign, {"name": AGNES})
    assert (first.facts["exorcist_roll"], second.facts["exorcist_roll"]) == (17, 15)
    second.play("set exorcist.bonus=-1")
    assert (first.facts["exorcist_roll"], second.facts["exorcist_roll"]) == (17, 14)


def test_a_follow_on_scene_keeps_the_situation_of_the_same_character_only(campaign):
    first = Game("exorcism exorcist.bonus=2 possessor.bonus=1", campaign)
    scene = first.next("exorcist.name=Anselm").scene
    assert (scene.exorcist.bonus, scene.possessor.bonus) == (0, 1)


def test_a_situation_that_is_put_on_the_record_is_where_later_scenes_start(campaign):
    first = Game("exorcism", campaign)
    edit(campaign, AGNES, "bonus=3")
    assert first.scene.exorcist.bonus == 0
    assert exorcism(campaign, {"name": AGNES}).scene.exorcist.bonus == 3
    assert exorcism(campaign, {"name": AGNES, "bonus": 0}).scene.exorcist.bonus == 0
    assert exorcism(campaign, {"name": AGNES}).scene.exorcist.bonus == 3


def test_a_given_value_updates_the_sheet_even_if_it_is_the_default(campaign):
    Game("exorcism", campaign)
    scene = exorcism(campaign, {"name": AGNES, "spd": 2, "overall_levels": 0}).scene
    assert (scene.exorcist.ego, scene.exorcist.spd, scene.exorcist.overall_levels) == (18, 2, 0)
    assert member(campaign, AGNES).spd == 2


def test_circumstances_that_describe_a_person_follow_them_and_a_given_list_is_whole(campaign):
    possession(campaign, {"name": "Kit", "circumstances": ["child", "circle"], "hours_awake": 30})
    assert possession(campaign, {"name": "Kit"}).facts["modifier"] == -3
    assert possession(campaign, {"name": "Kit", "circumstances": ["warned"]}).facts["modifier"] == 2
    assert possession(campaign, {"name": "Kit"}).facts["modifier"] == 0


def test_what_a_victim_is_to_one_selenim_she_is_not_to_another(campaign):
    Game("assuaging", campaign).play("feed Odile 10")
    victims = [{"name": "Cabbie"}, {"name": "Odile"}]
    selenim = {"name": "Mab", "core": 10}
    game = Game({"system": "assuaging", "selenim": selenim, "victims": victims}, campaign)
    cabbie, odile = game.scene.victims
    assert (cabbie.stranger, odile.willing, odile.solar_ka) == (False, False, 10)
    assert cabbie.distance != 12


def test_a_scenes_running_figure_counts_only_for_a_newcomer_and_says_so(campaign):
    Game("assuaging", campaign).play("spend 5")
    again = Game("assuaging", campaign)
    assert again.scene.selenim.pool == 7
    assert "Ysolde keeps the campaign's 7 Pool" in again.log()


def test_nothing_that_befell_one_character_passes_to_another_in_their_place(campaign):
    lost = Game("exorcism exorcist.notes=Limps", campaign).play(*LOSES, "jump")
    for game in (lost.next("exorcist.name=Anselm"), lost.play("set exorcist.name=Bede")):
        who = game.scene.exorcist
        assert (who.ego, who.drains, who.possessed_by, who.notes) == (18, (), None, None)
    assert [drain.points for drain in member(campaign, AGNES).drains] == [11]


def test_a_finished_scene_shows_the_figures_that_it_was_played_with(campaign):
    held = Game("possession attempts=1", campaign).play("attempt 2 15")
    won = Game("exorcism", campaign).play(*WINS)
    before = shapes(held), shapes(won), campaign.history(won.number, 10)
    possession(campaign, {"name": REYES, "save": 9, "circumstances": ["phobia"]})
    exorcism(campaign, {"name": AGNES, "spd": 5}, name=DAEMON, ego=25).play("advance 3d")
    assert (shapes(held), shapes(won), campaign.history(won.number, 10)) == before
    assert held.scene.target.save == 9  # for its facts, and any later move


def test_a_finished_scene_that_is_undone_is_played_with_the_present_figures(campaign):
    held = Game("possession attempts=1", campaign).play("attempt 2 15", "undo", "set save=7")
    assert held.play("attempt 2 15").position.seen_by(GM).target.save == 7


def test_the_trend_leaves_out_a_die_that_was_mended(campaign):
    game = Game("exorcism", campaign).play("skip", "press 17 12", "mend 17 7")
    tallies = [scene.state.exorcist_tally for scene in campaign.history(game.number, 10)]
    assert tallies == [0, 0, game.state["exorcist_tally"]]


def test_the_trend_goes_back_past_a_change_of_character(campaign):
    game = Game("exorcism", campaign).play("skip", "set exorcist.name=Anselm", "press 10 10")
    cast = [scene.exorcist.name for scene in campaign.history(game.number, 10)]
    assert cast == [AGNES, AGNES, "Anselm", "Anselm"]


def test_the_gm_is_warned_of_an_exorcist_who_is_possessed_by_their_foe(campaign):
    again = Game("exorcism", campaign).play(*LOSES, "jump").next()
    assert "possessed by" in (again.log() + str(shapes(again))).lower()


def test_a_running_scene_warns_that_its_possessor_has_since_been_cast_out(campaign):
    running = Game("exorcism", campaign)
    before = shapes(running)
    Game("exorcism exorcist.name=Anselm", campaign).play(*WINS)
    assert "cast out" in str([each for each in shapes(running) if each not in before])


# Names


def test_a_rename_keeps_the_record_and_rewords_the_past(campaign):
    game = Game("exorcism", campaign).play(*LOSES, "jump")
    rename(campaign, AGNES, "Mother Agnes")
    rename(campaign, DAEMON, "Legion")
    assert names(campaign) == ["Legion", "Mother Agnes"]
    assert member(campaign, "Mother Agnes").possessed_by == "Legion"
    assert member(campaign, "Legion").host == "Mother Agnes"
    assert "Mother Agnes is drained of 11" in game.log()
    assert AGNES not in game.log()


def test_a_renamed_host_is_freed_when_the_daemon_is_cast_out(campaign):
    lost = Game("exorcism", campaign).play(*LOSES, "jump")
    rename(campaign, AGNES, "Mother Agnes")
    assert lost.next("exorcist.name=Anselm").play(*WINS).turn.outcome == "exorcised"
    assert member(campaign, "Mother Agnes").possessed_by is None


def test_moves_can_be_undone_and_redone_across_a_rename_and_so_can_the_rename(campaign):
    game = Game("assuaging", campaign).play("feed Odile 10")
    rename(campaign, "Odile", "Odette")
    assert game.play("undo").scene.victims[1].solar_ka == 13
    assert game.play("redo", "dowse Odette 5").scene.victims[1].solar_ka == 10
    campaign.undo(NO_SCENE)
    assert "Odette" not in game.log()
    campaign.redo(NO_SCENE)
    assert "Odile" not in game.log()


def test_a_name_that_was_given_up_is_free_for_a_newcomer(campaign):
    first = Game("exorcism", campaign).play(*LOSES, "stay")
    rename(campaign, AGNES, "Mother Agnes")
    second = exorcism(campaign, {"name": AGNES, "ego": 11}).play("skip")
    assert (second.scene.exorcist.name, second.scene.exorcist.drains) == (AGNES, ())
    assert (first.scene.exorcist.name, first.scene.exorcist.ego) == ("Mother Agnes", 18)
    with pytest.raises(IllegalMove, match="two people would be called Sister Agnes"):
        campaign.undo(NO_SCENE)
    rename(campaign, AGNES, "Novice")
    assert "Novice is ready" in second.log()
    assert "Novice" not in first.log()


def test_a_tie_to_a_newcomer_with_a_freed_name_is_not_to_its_first_owner(campaign):
    possession(campaign, {"name": "Kit"})
    rename(campaign, "Kit", "Christopher")
    possession(campaign, {"name": "Kit", "possessed_by": "Damp"})
    assert member(campaign, "Damp").hosts == ("Kit",)


def test_two_characters_can_swap_names(campaign):
    game = Game("assuaging", campaign).play("feed Odile 10")
    for old, new in (("Odile", "X"), ("Porter", "Odile"), ("X", "Porter")):
        rename(campaign, old, new)
    assert [(who.name, who.solar_ka) for who in game.scene.victims[:2]] == [
        ("Odile", 11),
        ("Porter", 10),
    ]
    assert "feeds on Porter" in game.log()
    with pytest.raises(IllegalMove, match="recovering"):
        game.play("feed Porter")


@pytest.mark.parametrize("new", ["the hollow man", "", "  ", "x" * 201])
def test_a_rename_needs_a_name_that_nobody_has(campaign, new):
    Game("exorcism", campaign)
    with pytest.raises(BadInput):
        rename(campaign, AGNES, new)
    assert names(campaign) == [AGNES, DAEMON]


def test_nobody_is_renamed_while_a_move_of_their_scene_waits_for_a_die(campaign):
    game = Game("assuaging", campaign).play("feed Odile", ask=["selenim"])
    with pytest.raises(IllegalMove, match="waits for a die in scene 1"):
        rename(campaign, "Odile", "Odette")
    game.answer("10")
    rename(campaign, "Odile", "Odette")
    game.play("dowse Odette", ask=["selenim"])
    with pytest.raises(IllegalMove, match="waits for a die in scene 1"):
        campaign.undo(NO_SCENE)


@pytest.mark.parametrize("deed", ["rename", "portrait"])
def test_a_discard_leaves_nothing_of_a_character_behind(campaign, deed):
    game = Game("exorcism", campaign)
    campaign.hand_over(game.number, "possessor")
    if deed == "rename":
        rename(campaign, AGNES, "Maud")
    else:
        set_portrait(campaign, AGNES, portraits.read(picture()))
    with pytest.raises(IllegalMove, match=f"Undo.*{deed}"):
        campaign.discard(game.number)
    campaign.undo(NO_SCENE)
    campaign.discard(game.number)
    assert Game("exorcism", campaign).scene.table.players == ("exorcist",)


def test_adding_a_character_never_overwrites_one(campaign):
    Game("exorcism", campaign)
    with pytest.raises(BadInput, match="called Sister Agnes already"):
        campaign.edit("exorcism", "possessor", "sister agnes", [], new=True)


def test_an_edit_cannot_give_two_of_a_scene_one_name_for_the_players(campaign):
    Game("exorcism", campaign)
    with pytest.raises(BadInput, match="would both go by"):
        edit(campaign, DAEMON, f'alias="{AGNES}"')


def test_the_retired_are_left_alone_by_time_until_they_play_again(campaign):
    Game("assuaging", campaign).play("feed Odile 10")
    campaign.outside(editing.RETIRE, {"name": "Odile", "retired": True})
    campaign.play(NO_SCENE, Advance(by="8d"))
    assert member(campaign, "Odile").solar_ka == 10
    assert "Odile comes out of retirement" in Game("assuaging", campaign).log()
    assert not any(each.retired for each in campaign.members())


# The date


def test_whatever_is_dated_moves_with_the_first_date(campaign):
    herd = Game("assuaging selenim.spells=create_living_dead", campaign)
    herd.play("feed Odile 10", "contaminate Porter points=2")
    lost = Game("exorcism", campaign).play(*LOSES, "stay")
    cellar = Game("possession", campaign).play("fail save=horror")
    modifier = cellar.facts["modifier"]
    campaign.set_date({"now": "1926-10-31 21:30", "city": "London"})
    now = campaign.calendar().now
    assert campaign.calendar().place.say(now) == "Sun 31 Oct 1926 21:30"
    assert member(campaign, AGNES).drains[0].date == now
    assert member(campaign, "Porter").contaminated_since == now
    assert lost.position.seen_by(GM).exorcist.drains[0].date == now
    assert cellar.facts["modifier"] == modifier
    with pytest.raises(IllegalMove, match="recovering"):
        herd.play("feed Odile")
    assert all(now < each.when <= now + timedelta(days=365) for each in campaign.upcoming())


def test_the_date_is_fixed_by_the_first_advance_and_freed_by_undoing_it(campaign):
    game = Game("exorcism", campaign).play("advance 1d")
    with pytest.raises(IllegalMove, match="its date is fixed"):
        campaign.set_date({"now": "1926-10-31"})
    game.play("undo")
    before = campaign.calendar()
    campaign.set_date({"now": "1926-10-31"})
    with pytest.raises(IllegalMove, match="moved the clock"):
        game.play("redo")
    campaign.undo(NO_SCENE)
    assert campaign.calendar() == before


def test_a_date_that_would_push_a_drain_off_the_calendar_is_refused(campaign):
    drains = [{"points": 3, "date": "2020-01-01"}]
    game = exorcism(campaign, {"name": "Ann", "ego": 12, "drains": drains})
    with pytest.raises(BadInput, match="Ann"):
        campaign.set_date({"now": "1000-02-01"})
    assert game.play("note It still opens.").scene.exorcist.drains


def test_a_later_scene_does_not_override_a_date_that_was_given(campaign):
    campaign.set_date({"now": "1926-10-31 21:30"})
    assert "date is ignored" in Game("assuaging", campaign).log()
    assert campaign.calendar().now.year == 1926


# Copies, files and portraits


def picture(form="PNG", mode="RGB", size=(800, 400), **options):
    Image.new(mode, size, "white").save(data := BytesIO(), form, **options)
    return data.getvalue()


def test_a_copy_has_the_sheet_and_nothing_that_befell_the_original(campaign):
    Game("exorcism exorcist.alias=Nun exorcist.notes=Limps", campaign).play(*LOSES, "jump")
    people.copy(Session(campaign), people.find(Session(campaign), AGNES), "Maud")
    maud = member(campaign, "Maud")
    assert (maud.ego, maud.overall_levels, maud.notes) == (18, 2, "Limps")
    assert (maud.drains, maud.possessed_by, maud.alias) == ((), None, None)


def test_a_copy_of_a_drained_victim_is_whole(campaign):
    Game("assuaging", campaign).play("feed Odile 10")
    people.copy(Session(campaign), people.find(Session(campaign), "Odile"), "Twin")
    assert (member(campaign, "Twin").solar_ka, member(campaign, "Twin").tried) == (13, {})


@pytest.mark.parametrize(
    ("game", "script"),
    [
        ("exorcism", (*LOSES, "jump")),
        ("possession", ("fail save=spell", "attempt 20 1")),
        ("purification", ("exchange 20 1 15", "exchange 20 1 20")),
        ("assuaging selenim.spells=create_living_dead", ("contaminate Porter points=2", "fumble")),
        ("assuaging", ("feed Odile 10", "spend 15")),
    ],
)
def test_a_saved_character_is_the_same_in_another_campaign(campaign, game, script):
    with Campaign() as home:
        for each in (home, campaign):
            each.set_date({"now": "2027-01-04 22:00"})
        Game(game, home).play(*script)
        for name in names(home):
            saved = character_files.as_file(Session(home), people.find(Session(home), name)).text
            character_files.load(Session(campaign), saved.encode())
            but = {"tried", "impressions"}  # which name people of the other campaign
            assert member(campaign, name).model_dump(exclude=but) == member(home, name).model_dump(
                exclude=but
            )


@pytest.fixture
def saved():
    with Campaign() as home:
        Game("exorcism calendar.now=2027-01-04T22:00", home).play(*LOSES, "stay", "advance 10d")
        set_portrait(home, AGNES, portraits.read(picture()))
        return character_files.as_file(Session(home), people.find(Session(home), AGNES)).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_character_file_brings_its_portrait_and_its_dates_follow_the_clock(
    campaign, saved, encoding
):
    campaign.set_date({"now": "1926-01-31 12:00"})
    character_files.load(
        Session(campaign), saved.replace(AGNES, "Zoë").replace("\n", "\r\n").encode(encoding)
    )
    assert campaign.calendar().now - member(campaign, "Zoë").drains[0].date == timedelta(days=10)
    assert campaign.portrait("Zoë")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("vade character", "vade campaign", "not a file that vade saved"),
        ('"exorcism"', '"chess"', "chess"),
        ("now = 2027-01-14", "now = 0001-01-01", "now"),
        ("now = 2027-01-14", "now = 9999-12-31", "now"),
        ("now = 2027-01-14", "now = 1001-01-14", "move too far"),
        ("now = ", "then = ", "now"),
        ("ego = 18", "ego = -4", "ego"),
        ("ego = 18", "eggo = 18", "eggo"),
        ("[exorcist]", "[[exorcist]]", "exorcist"),
        ("[exorcist]", "[priest]", "priest"),
        ('portrait = "', 'portrait = "é', "portrait"),
        ('portrait = "', 'portrait = "AAAA', "portrait"),
        (f'name = "{AGNES}"', "", "no named character"),
        ("[exorcist]", "[exorcist", "line"),
    ],
)
def test_a_bad_character_file_names_the_cause_and_adds_nobody(campaign, saved, old, new, cause):
    assert old in saved
    with pytest.raises(VadeError) as refusal:
        character_files.load(Session(campaign), saved.replace(old, new, 1).encode())
    assert cause in str(refusal.value)
    assert names(campaign) == []


def test_a_character_file_overwrites_nobody(campaign, saved):
    Game("exorcism", campaign)
    with pytest.raises(BadInput, match="already"):
        character_files.load(Session(campaign), saved.encode())
    character_files.load(Session(campaign), saved.encode(), "Young Agnes")
    assert (member(campaign, AGNES).drains, len(member(campaign, "Young Agnes").drains)) == ((), 1)


def opened(portrait):
    return Image.open(BytesIO(portraits.as_bytes(portrait)))


@pytest.mark.parametrize(
    ("form", "mode"),
    [
        ("PNG", "RGBA"),
        ("PNG", "1"),
        ("PNG", "LA"),
        ("JPEG", "CMYK"),
        ("GIF", "P"),
        ("WEBP", "RGB"),
        ("AVIF", "RGB"),
    ],
)
def test_a_portrait_is_made_small(form, mode):
    assert opened(portraits.read(picture(form, mode))).size == (320, 160)


def test_a_phones_photograph_stands_upright_and_loses_what_else_it_held():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at home"
    portrait = portraits.read(picture("JPEG", exif=exif))
    assert opened(portrait).size == (160, 320)
    assert b"home" not in portraits.as_bytes(portrait)


def test_a_picture_with_damaged_metadata_is_kept():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at home"
    damaged = exif.tobytes().replace(b"\x01\x0e\x00\x02", b"\x01\x1a\x00\x02")  # text for a number
    assert damaged != exif.tobytes()
    assert max(opened(portraits.read(picture("WEBP", exif=damaged))).size) == 320


def test_a_scan_in_sixteen_bits_keeps_its_greys():
    Image.new("I;16", (8, 8), 0x8000).save(data := BytesIO(), "PNG")
    assert opened(portraits.read(data.getvalue())).convert("L").getpixel((4, 4)) in range(120, 136)


@pytest.mark.parametrize(
    "data",
    [b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", picture()[:200], picture("BMP")],
    ids=["empty", "svg", "cut short", "bmp"],
)
def test_what_is_no_whole_picture_is_refused(data):
    with pytest.raises(BadInput, match="JPEG, PNG, WebP, AVIF or GIF"):
        portraits.read(data)


@pytest.mark.parametrize("brands", [b"heic\0\0\0\0mif1heic", b"mif1\0\0\0\0mif1heix"])
def test_heic_is_refused_by_name(brands):
    with pytest.raises(BadInput, match="HEIC"):
        portraits.read(b"\0\0\0\x18ftyp" + brands + bytes(100))


def claiming(width, height):
    """A JPEG whose header gives this size. Making a real one takes seconds."""
    data = picture("JPEG", size=(64, 48))
    return data.replace(struct.pack(">BHH", 8, 48, 64), struct.pack(">BHH", 8, height, width))


def test_a_phones_largest_photograph_is_taken():
    photo = claiming(16320, 12240).ljust(60_000_000, b"\0")
    assert opened(portraits.read(photo)).size == (320, 240)


def test_a_portrait_has_limits():
    with pytest.raises(TooLarge, match="60 MB"):
        portraits.read(bytes(60_000_001))
    for data in claiming(16320, 12300), claiming(60000, 60000), picture("PNG", "1", (8000, 8000)):
        with pytest.raises(TooLarge, match=r"200 million pixels .* otherwise 55 million"):
            portraits.read(data)


def test_the_commands_for_characters(tmp_path):
    with Campaign(file := tmp_path / "c.vade", create=True) as campaign:
        campaign.start(draft("exorcism"))
    (png := tmp_path / "agnes.png").write_bytes(picture())
    vade("campaign", "rename", file, "sister agnes", "Maud")
    vade("campaign", "portrait", file, "Maud", png)
    vade("campaign", "save-character", file, "Maud", "-o", saved := tmp_path / "maud.toml")
    assert tomllib.loads(saved.read_text("utf-8"))["exorcist"]["ego"] == 18
    assert "already" in vade("campaign", "load-character", file, saved, status=2).stderr
    assert "Maud" in str(vade_json("play", "--campaign", file)["log"])
