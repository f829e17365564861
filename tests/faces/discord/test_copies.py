"""A server's campaign file is looked after as any other is."""

import shutil

from faces.discord.club import in_a_club, said

from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup
from vade.faces.discord.transport.admission import Servers
from vade.faces.discord.transport.dispatch import Dispatcher


@in_a_club
async def test_a_restarted_bot_does_not_take_an_emptied_file_for_a_new_one(club):
    await club.start("seance")
    with Campaign(path := club.loose_file()) as campaign:
        backup.keep(campaign.store)
    path.write_bytes(b"")
    club.env.bot.dispatcher = Dispatcher(Servers(club.folder))
    assert "damaged" in said(await club.slash(club.gm, "campaign"))
    assert path.read_bytes() == b"" and "restore" in club.caplog.text
    club.caplog.clear()


@in_a_club
async def test_the_log_says_once_that_copies_fail(club):
    folder = backup.folder_of(club.loose_file())
    shutil.rmtree(folder, ignore_errors=True)
    folder.write_text("in the way")
    await club.start("seance")
    await club.press(club.ann, "Call")
    assert "The rapport is" in club.log
    assert club.caplog.text.count("No automatic copy") == 1
