"""A Selenim's player in Discord, and the ways out of the GM's dead ends."""

from faces.discord.club import file_in, in_a_club, said
from helpers import Game, member


@in_a_club
async def test_she_sets_her_routine_shares_and_saves_her_sheet(club):
    await club.start("assuaging", "selenim.spells=share_pool selenim.notes=doomed")
    await club.ann.submit_modal(await club.press(club.ann, "Routine"), {"spend": "2"})
    assert club.position.scene.selenim.routine.spend == 2
    with club.campaign() as campaign:
        Game({"system": "assuaging", "selenim": {"name": "Mael", "core": 9}}, campaign)
    form = await club.press(club.ann, "Share")
    await club.ann.submit_modal(form, {"victims": ["Mael"], "points": "3"})
    with club.campaign() as campaign:
        assert member(campaign, "Mael").pool == 12
    name, hers = await file_in(await club.slash(club.ann, "save"))
    assert (name, b"doomed" in hers, b"Porter" in hers) == ("Ysolde.toml", False, False)
    _, whole = await file_in(await club.slash(club.gm, "save"))
    assert b"doomed" in whole and b"Porter" in whole


@in_a_club
async def test_the_panel_offers_the_rest_of_an_advance_after_khaiba(club):
    await club.start("assuaging", "selenim.pool=0 selenim.khaiba=100 selenim.routine={}")
    await club.move("advance to=2027-01-06T12:00")
    await club.move("leave_khaiba")
    await club.move("set pool=20")
    await club.press(club.gm, "Go on with the rest", await club.panel())
    assert club.position.scene.calendar.now.day == 6


@in_a_club
async def test_the_gm_discards_a_scene_that_has_no_moves(club):
    await club.start("possession")
    await club.move("one_more_round")
    assert "has moves" in said(await club.slash(club.gm, "close", discard=True))
    await club.slash(club.gm, "undo")
    assert "discarded" in said(await club.slash(club.gm, "close", discard=True))
    with club.campaign() as campaign:
        assert campaign.scenes() == []
