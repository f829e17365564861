"""Hidden scenes, aliases, and the GM's view of what players see (T9, T15)."""

import json
import re
from random import Random

import pytest
from faces.discord.club import (
    Club,
    file_in,
    in_a_club,
    labels,
    picture,
    private,
    said,
    whispered,
    words,
)

from vade.app.files.transcripts import FORMATS

RITE = """
system = "exorcism"
calendar.now = 2027-01-04T22:00:00
exorcist = {{ name = "Agnes", ego = 18, spd = 3 }}
possessor = {{ name = "{foe}", alias = "The Voice", notes = "{foe} lies", ego = 15, ocv = 4 }}
allies = [{{ name = "{ally}", alias = "The Stranger", ego = 12 }}, {{ name = "Kit", ego = 9 }}]
"""
GUESSES = ("Abaddon", "Aldous", "Korvus", "The crypt")  # each is right on one server alone


class Eavesdropper:
    """Keeps all that reaches the players of one server, after each thing that anyone does."""

    def __init__(self, club, monkeypatch):
        self.club, self.monkeypatch, self.heard, self.ids = club, monkeypatch, [], {}

    async def does(self, who, doing):
        """The same dice fall on both servers, however many were rolled in secret."""
        club, dice = self.club, Random(len(self.heard))
        self.monkeypatch.setattr("vade.core.dice.rolls.SystemRandom", lambda: dice)
        before = len(club.env.http_requests)
        result = await doing
        sent = club.env.http_requests[before:]
        # A player's move also refreshes the GM's panel, with the token of an earlier request.
        token = sent[0].path.split("/")[-2] if who is not club.gm else None
        to_bo = f"/channels/{club.env.backend.dm_channels.get(club.bo.id)}/"
        sent = [each for each in sent if not each.path.startswith(to_bo)]
        mine = [x for x in sent if x.path.startswith("/channels/") or token in x.path.split("/")]
        messages = [each for each in club.posts if each.attachments]
        if who is not club.gm and not isinstance(result, list):
            messages += filter(None, [result.response, *result.followups])
        files = [await file.read() for each in messages for file in each.attachments]
        text = json.dumps([[(x.method, x.json) for x in mine], list(map(str, files))])
        if mine:
            self.heard.append(re.sub(r"(?<!\w)\d{9,}", self._numbered, text))
        return result

    def _numbered(self, id):
        return str(self.ids.setdefault(id[0], len(self.ids)))

    async def slash(self, who, command, /, **options):
        return await self.does(who, self.club.slash(who, command, **options))

    async def press(self, who, label):
        return await self.does(who, self.club.press(who, label))

    async def pries(self):
        """Ann tries everything that shows her anything."""
        ann, channel = self.club.ann, self.club.channel
        for command, options in [
            ("status", {}),
            ("scene", {}),
            ("odds", {}),
            ("odds", {"what_if": "exorcist.ego=20"}),
            ("odds", {"prepared": "The crypt"}),
            ("scene", {"number": 2}),
            ("campaign", {}),
            ("rules", {"topic": "ego"}),
            ("transcript", {"format": "json"}),
        ]:
            await self.slash(ann, command, **options)
        for command, option in [
            ("move", "move"),
            ("seat", "side"),
            ("character", "name"),
            ("exorcism", "possessor"),
            ("odds", "prepared"),
            ("attach", "what"),
            ("rules", "topic"),
        ]:
            await self.does(ann, ann.autocomplete(channel, command, option, ""))


async def an_evening(club, monkeypatch, asked_for_pings, foe, ally, title, hidden, moves, secrets):
    ear, gm, ann, bo = Eavesdropper(club, monkeypatch), club.gm, club.ann, club.bo
    await ear.does(gm, club.load(RITE.format(foe=foe, ally=ally)))
    await ear.slash(gm, "roster portrait", name=foe, file=picture((len(foe), 0, 0)))
    for who in (ann, bo):
        await ear.slash(who, "ping")
        asked_for_pings.add(who.id)
    await ear.press(ann, "Play Agnes")
    await ear.press(bo, "Play The Stranger")
    await ear.press(bo, "Play Kit")
    await ear.slash(gm, "say", text=f"{foe} laughs at {ally.upper()}.")
    await ear.slash(bo, "say", text=f"Are you {' or '.join(GUESSES)}?")
    await ear.slash(gm, "set", changes=f"allies.{ally}.bonus=2")
    await ear.slash(gm, "modifier", who=ally, name="hatred", amount=1)
    await ear.slash(gm, "move", move=f"hurt stun=3 at={ally}")
    await ear.slash(gm, "move", move="skip")
    await ear.slash(bo, "dice", real=True)
    for guess in GUESSES:
        await ear.slash(ann, "seat", side=guess)
        await ear.slash(ann, "move", move="disengage", options=f'at="{guess}"')
        await ear.does(ann, ann.autocomplete(club.channel, "seat", "side", guess[:3]))

    for command, options in secrets:
        await ear.slash(gm, command, **options)
    await ear.slash(gm, "example", game=hidden["game"], prepare=title)
    started = await ear.slash(gm, hidden.pop("game"), hidden=True, **hidden)
    assert "Hidden" in whispered(started)
    for move in moves:
        await ear.slash(gm, "move", move=move)
    await ear.slash(gm, "say", text=f"Nobody hears of {title}.")
    await ear.slash(gm, "undo")
    await ear.slash(gm, "redo")
    await ear.slash(gm, "advance", by="2 days")
    with club.campaign() as campaign:
        assert len(campaign.log(campaign.latest())) == len(moves) + 3
    await ear.pries()
    await ear.press(ann, labels(club.card)[0])
    await ear.slash(gm, "close")

    await ear.slash(gm, "move", move="reveal odds")
    await ear.slash(gm, "undo")
    await ear.slash(gm, "move", move="reveal possessor,notes")
    await ear.slash(gm, "move", move=f"note {foe} is afraid")
    club.env.panels_have_odds = True
    await ear.press(ann, "Odds")
    club.env.panels_have_odds = False
    await ear.slash(ann, "odds", what_if="exorcist.ego=20")
    for form in FORMATS:
        await ear.slash(ann, "transcript", format=form)
    await ear.slash(gm, "move", move="abandon")
    await ear.slash(gm, "close")
    await ear.slash(ann, "duel", opponent=bo, side="purification.attacker", name="Korvus")
    await ear.press(bo, "Accept")
    await ear.slash(ann, "transcript", format="csv")
    return ear.heard


@in_a_club
async def test_players_get_the_same_whatever_the_true_names_hidden_scenes_and_whispers(
    club, monkeypatch
):
    other = await Club(club.env, club.folder).open()
    first = await an_evening(
        club,
        monkeypatch,
        club.asked_for_pings,
        foe="Abaddon",
        ally="Aldous",
        title="The crypt",
        hidden={"game": "exorcism", "exorcist": "Agnes", "possessor": "Abaddon"},
        moves=["initiate", "note he is in the well", "roll 3d6"],
        secrets=[
            ("whisper", {"to": "Kit", "text": "Run."}),
            ("move", {"move": "reveal possessor to=Kit"}),
            ("move", {"move": "reveal possessor to=Kit hide=yes"}),
            ("example", {"game": "seance", "hidden": True}),
        ],
    )
    second = await an_evening(
        other,
        monkeypatch,
        club.asked_for_pings,
        foe="Zepar the Red",
        ally="Zed",
        title="The moor",
        hidden={"game": "purification", "attacker": "Korvus"},
        moves=["flee"],
        secrets=[],
    )
    for one, another in zip(first, second, strict=True):
        assert json.loads(one) == json.loads(another)
    assert "The Voice laughs at The Stranger" in club.log
    assert "The Voice is afraid" in club.log
    assert "Exchange" in labels(club.card)


@in_a_club
async def test_a_hidden_scene_is_played_in_private_and_then_revealed(club):
    await club.start("seance")
    posts = len(club.posts)
    panel = private(await club.slash(club.gm, "example", game="purification", hidden=True))
    assert "This scene is hidden" in words(panel)
    await club.press(club.gm, "Exchange", panel)
    assert "Serafa rolls d20" in words(panel)
    assert len(club.posts) == posts
    await club.press(club.ann, "Call")
    assert "Seance" in said(await club.slash(club.gm, "status", as_players=True))
    assert "Purification" in said(await club.slash(club.gm, "status"))
    assert "Serafa" not in club.log
    await club.move("reveal scene")
    assert "Serafa rolls d20" in club.card.content
    assert "Scene 1 is put away" in club.card.content
    assert "Purification" in said(await club.slash(club.ann, "status"))


@in_a_club
async def test_hiding_a_scene_gives_the_players_back_the_one_before(club):
    await club.start("seance")
    await club.start("purification")
    await club.move("reveal scene hide=yes")
    assert "Call" in labels(club.card)
    assert "Seance" in said(await club.slash(club.ann, "status"))
    assert b"Serafa" not in (await file_in(await club.slash(club.ann, "transcript")))[1]


@in_a_club
async def test_a_hidden_scene_does_not_close_a_duel_until_it_is_revealed(club):
    await club.duel()
    await club.slash(club.gm, "purification", attacker="Serafa", hidden=True)
    assert "Serafa" in said(await club.slash(club.ann, "status"))
    duel, club.channel = club.channel, club.guild.create_text_channel("crypt")
    await club.slash(club.gm, "scene", number=2)
    await club.move("reveal scene")
    club.channel = duel
    assert "duel is closed" in said(await club.slash(club.ann, "status"))


@in_a_club
async def test_a_true_name_is_revealed(club):
    await club.load(RITE.format(foe="Abaddon", ally="Aldous"))
    assert "Abaddon lies" in words(await club.panel())
    assert "Abaddon" not in club.log
    await club.move("reveal names")
    assert "Abaddon" in words(club.card)
    assert "lies" not in club.log


@in_a_club
async def test_the_gm_sees_what_is_open_and_what_players_see(club):
    await club.start("exorcism", "possessor.ego=37")
    panel = await club.panel()
    assert "Open to players: Sister Agnes." in words(panel)
    seen = private(await club.press(club.gm, "As players see it", panel))
    theirs = private(await club.slash(club.ann, "status"))
    assert seen.embeds[0].to_dict() == theirs.embeds[0].to_dict()
    await club.move("reveal possessor")
    assert "The Hollow Man (revealed); the odds (since" in words(await club.panel())
    assert "EGO 37" in words(club.card)
    await club.move("reveal possessor hide=yes")
    assert "EGO 37" not in club.log
    await club.move("reveal possessor")
    await club.slash(club.gm, "next")
    assert "EGO 37" not in club.log


@pytest.mark.parametrize(
    ("scene", "moves"),
    [
        ("assuaging", ["feed Odile bonus=5"]),
        ("possession", ["attempt", "attempt bonus=5"]),  # which is not even theirs
    ],
)
@in_a_club
async def test_a_player_cannot_find_a_figure_by_the_odds_of_what_only_a_gm_gives(
    club, scene, moves
):
    await club.start(scene)
    await club.move("reveal odds")
    for move in moves:
        assert "%" in said(await club.slash(club.gm, "odds", move=move))
        assert "not open to you" in said(await club.slash(club.ann, "odds", move=move))
    own = "feed Odile" if scene == "assuaging" else ""
    assert "%" in said(await club.slash(club.ann, "odds", **{"move": own} if own else {}))
