"""The campaign that a release records, played through its three faces, and ways to play it on.

Dice are typed wherever a figure is checked, since a seed may be used otherwise in a later release.
Nothing here leans on a circumstance or a reveal reaching a later scene.
"""

import asyncio
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from release.command import CAMPAIGN, vade, vade_json
from release.guild import card, meeting, private, rows
from release.table import serving

MAIRE, ANSELM, DARCY = "Máire O'Donnell", "Père Anselm", "Joan D’Arcy"
REYES, SMITH, PAT = "Reyes, Cpl.", "Smith, John", "Pat O'Neil"
PARIS = {"now": "2026-03-02T21:00", "latitude": 48.85, "longitude": 2.35, "timezone": "Paris"}
HERD = [
    {"name": PAT, "solar_ka": 11, "emotion": "fear", "intensity": 4},
    {"name": "Zoë", "solar_ka": 13, "emotion": "desire", "intensity": 3},
    {"name": "Lodger", "solar_ka": 10, "emotion": "grief", "intensity": 2},
    {"name": SMITH, "solar_ka": 9, "emotion": "fear", "intensity": 5},
]

# What `campaign show NAME` must say of each. Their figures are checked in the sequels.
CHARACTERS = {
    MAIRE: ["18"],
    ANSELM: ["16", "Légion"],
    DARCY: ["17"],
    "Légion": ["73"],
    REYES: ["The Whisperer"],
    "Serafa": ["Torn ear"],
    "Korvus": ["Bruised ribs", "Gashed arm, deep", "Cracked horn"],
    "Ysolde": ["fear", "create_living_dead"],
    PAT: ["fear"],
    SMITH: ["fear"],
}
SECRETS = ["The verger has the key", "Légion rolls", "Mind Control is now 73", "Gloam rolls"]
OPENED = ["The bell is cracked", "Moth rolls", "The Whisperer rolls"]


class Story:
    def __init__(self):
        self.scenes, self.links, self.posts = {}, {}, {}

    def start(self, title, values, *script):
        Path("scene.json").write_text(json.dumps(values))
        self._play(title, "scene.json", script)

    def follow(self, title, after, changes, *script):
        self._play(title, f"--scene {self.scenes[after]}", [f"next {changes}", *script])

    def _play(self, title, what, script):
        played = vade_json(f"play {what} -c {CAMPAIGN} --seed 1", "\n".join(script))
        self.scenes[title] = played["scene"]

    def at_the_terminal(self):
        self._exorcisms()
        self._possessions()
        self._purifications()
        self._assuaging()
        self._unfinished()

    def _exorcisms(self):
        keep("new")
        self.start(
            "drained",
            {
                "system": "exorcism",
                "calendar": PARIS,
                "exorcist": {"name": MAIRE, "ego": 18, "spd": 3, "overall_levels": 2},
                "possessor": {"name": "Légion", "ego": 20, "spd": 3, "mind_control": 60},
            },
            *("skip", "note The verger has the key", "press 17 12", "fight 4 15 6+4+1", "stay"),
        )
        keep("add", "exorcist sheet=anselm.hdc")
        keep("add", f'exorcist "name={DARCY}" ego=15 spd=3')
        keep("edit", f'"{DARCY}" ego=17 tenacity=1')
        keep("edit", "Légion mind_control=73")
        keep("advance", "by=1y")
        keep("place", "latitude=51.5 longitude=0 timezone=London")
        self.follow(
            "jumped",
            "drained",
            f'exorcist.name="{ANSELM}"',
            *("skip", "press 17 12", "fight 3 18 7", "jump"),
        )
        self.start(
            "exorcised",
            {
                "system": "exorcism",
                "exorcist": {"name": DARCY},
                "possessor": {"name": "Moth", "ego": 8},
                "rulings": {"defender_failure": "adds"},
            },
            *("skip", "press 12 9", "undo", "press 3 18", "note The bell is cracked"),
            *("reveal possessor", "reveal notes"),
        )

    def _possessions(self):
        self.start(
            "possessed",
            {
                "system": "possession",
                "attempts": 3,
                "entity": {"name": "The Whisperer", "alignment": "diabolic"},
                "target": {"name": REYES, "save": 2, "circumstances": ["strong_willed"]},
            },
            *("attempt 5 9", "reveal entity for_good=yes", "attempt 19 2"),
        )
        self.follow(
            "thrown off", "possessed", "target.name=Åsa target.save=1", "attempt 20 1", "throw_off"
        )
        self.start("discarded", {"system": "possession"})
        keep("discard", self.scenes["discarded"])

    def _purifications(self):
        self.start(
            "culled",
            {
                "system": "purification",
                "attacker": {"name": "Serafa", "modifier": 2, "pact": True},
                "possessed": {"name": "Korvus", "modifier": 3, "injury_table": "injuries.csv"},
            },
            *("exchange 15 6 14 1", "exchange 16 5 12 3", "exchange 3 12 16"),
            *("describe who=attacker Torn ear", "exchange 2 18 20"),
            "judge lawful_bearer=yes for_its_sake=no",
        )
        self.follow(
            "purified", "culled", "attacker.name=Tæl", "exchange 17 4 15 4", "exchange 18 9 19"
        )

    def _assuaging(self):
        selenim = {"name": "Ysolde", "core": 15, "pool": 28, "traits": {"fear": 12}}
        self.start(
            "herd",
            {
                "system": "assuaging",
                "selenim": selenim | {"spells": ["create_living_dead"], "casual_magic": 60},
                "victims": HERD,
            },
            *(f"feed {PAT} 40", "spend 30", "advance by=2h 90 80", "feed Zoë 30", "fumble"),
            *("contaminate Zoë points=1", "advance by=2d", "feed Lodger 95"),
        )

    def _unfinished(self):
        """These come after the last advance, which would block their undo."""
        self.start(
            "undone",
            {
                "system": "purification",
                "attacker": {"name": "Nyx", "pact": True},
                "possessed": {"name": "Vexil", "injury_table": ["Black eye", "Chipped fang"]},
            },
            *("exchange 15 6 14 1", "exchange 3 12 16", "exchange 19 2 11 2", "undo", "undo"),
        )
        self.start(
            "dropped",
            {
                "system": "possession",
                "attempts": 4,
                "entity": {"name": "Dürer’s Hound"},
                "target": {"name": "Kit", "hours_awake": 30, "circumstances": ["circle"]},
            },
            *("attempt 20 1", "undo", "attempt 3 11"),
        )
        self.start(
            "waiting",
            {
                "system": "exorcism",
                "exorcist": {"name": MAIRE},
                "possessor": {"name": "Gloam", "ego": 12, "spd": 3},
            },
            *("skip", "press 9 12", "set table.real_dice=exorcist", "fight 8"),
        )
        self.start(
            "unnamed", {"system": "exorcism", "exorcist": {"ego": 14}, "possessor": {"ego": 11}}
        )

    def at_the_table(self):
        with serving() as table:
            self.links = {"gm": table.gm, "spectators": table.players}
            self.links["revoked"] = self._seat(table, "unnamed")
            table.http.post(
                f"{table.gm}seats", data={"revoke": self.links["revoked"].split("/")[2]}
            )
            self.links["unnamed"] = self._seat(table, "unnamed")
            self.links["named"] = self._seat(table, "waiting")
            seat = self.links["unnamed"]
            assert table.send(seat, table.form(seat, "", "initiate")).is_redirect
            address = f"scene/{self.scenes['unnamed']}"
            assert table.send(table.gm, table.form(table.gm, address, "act")).is_redirect

    def _seat(self, table, title):
        address = f"{table.gm}scene/{self.scenes[title]}/seats"
        page = table.http.post(address, data={"side": "exorcist"}, follow_redirects=True).text
        link = re.search(r'id="seat-exorcist".*?class="link" href="(.*?)"', page, re.DOTALL)[1]
        return urlsplit(link).path

    async def on_discord(self):
        async with meeting() as guild:
            gm, ann, bo = guild.gm, guild.ann, guild.bo
            await guild.manager.slash(guild.chapel, "gm add", who=gm)
            await guild.manager.slash(guild.chapel, "gm add", who=guild.keepers)

            sides = {"exorcist": "Ines", "exorcist_ego": 16, "possessor": "Rust"}
            await gm.slash(guild.chapel, "exorcism", **sides, possessor_ego=37)
            await ann.click(card(guild.chapel), label="Play Ines")
            self._keep("stale", "chapel", card(guild.chapel))
            await ann.click(card(guild.chapel), label="Initiate")
            await gm.slash(guild.chapel, "move", move="act")
            self._keep("chapel", "chapel", card(guild.chapel))
            panel = private(await gm.click(card(guild.chapel), label="GM"))
            self._keep("panel", "chapel", panel)

            await gm.slash(guild.cellar, "possession", entity="Damp", target="Odo")
            await bo.click(card(guild.cellar), label="Play Odo")
            await bo.slash(guild.cellar, "dice", real=True)
            await gm.slash(guild.cellar, "move", move="attempt", dice="12")
            self._keep("cellar", "cellar", card(guild.cellar))

            started = await gm.slash(guild.attic, "possession", entity="Dust", target="Una")
            self._keep("attic", "attic", card(guild.attic))
            picker = private(await gm.click(private(started), label="Circumstances"))
            self._keep("picker", "attic", picker)

            duel = {"opponent": bo, "side": "purification.attacker"}
            await ann.slash(guild.arena, "duel", **duel, name="Brisa")
            await bo.click(card(guild.arena), label="Accept")
            self._keep("arena", "arena", card(guild.arena))
            await ann.slash(guild.yard, "duel", **duel, name="Cael", settings="attacker.pact=yes")
            self._keep("challenge", "yard", card(guild.yard))
        first = max(self.scenes.values()) + 1
        self.scenes |= {x: n for n, x in enumerate(("chapel", "cellar", "attic", "arena"), first)}

    def _keep(self, title, channel, message):
        self.posts[title] = {"channel": channel, "id": message.id, "components": rows(message)}

    def play(self):
        self.at_the_terminal()
        self.at_the_table()
        asyncio.run(self.on_discord())
        keep("edit", f'"{DARCY}" overall_levels=3')
        keep("undo")
        return self

    def sequels(self):
        """Ways to go on, each from the campaign as it was recorded."""

        def go_on(title, *script, **more):
            line = f"play -c {CAMPAIGN} --scene {self.scenes[title]} --json"
            return {"run": line, "script": script, **more}

        def begin(file, sets, *script, **more):
            sets = " ".join(f'--set "{each}"' for each in sets)
            return {"run": f"play {file} -c {CAMPAIGN} {sets} --json", "script": script, **more}

        def exorcist(name):
            sets = f'--set "exorcist.name={name}" --set possessor.name=Légion'
            return {"run": f"odds blank-exorcism.toml -c {CAMPAIGN} {sets} --json"}

        no_die_waits = [go_on("waiting", "undo"), go_on("cellar", "undo")]
        return {
            "the waiting dice are answered": [
                go_on("waiting", "16"),
                go_on("cellar", "11"),
            ],
            "a waiting move is dropped and made again": [
                go_on("waiting", "undo"),
                go_on("waiting", "fight 15 10", "press 6 14"),
            ],
            "undone moves are redone": [
                go_on("undone", "redo"),
                go_on("undone", "redo"),
                go_on("undone", "redo", refused=True),
                go_on("undone", "exchange 18 3 19"),
            ],
            "a dropped move stays dropped": [
                go_on("dropped", "redo", refused=True),
                go_on("dropped", "set target.circumstances-=circle", "attempt 12 13"),
            ],
            "old moves are undone": [
                go_on("undone", "undo"),
                go_on("dropped", "undo"),
                go_on("unnamed", "undo"),
                go_on("herd", "undo", "feed Lodger 20"),
                go_on("herd", "undo", "redo"),
            ],
            "an undo that a later scene blocks": [go_on("drained", "undo", refused=True)],
            "an undone edit is redone": [
                exorcist(DARCY),
                {"run": f"campaign undo {CAMPAIGN} --redo"},
                exorcist(DARCY),
            ],
            "Drains fade from their own dates": [
                *no_die_waits,
                {"run": f"campaign edit {CAMPAIGN} Ysolde sheltered=true"},
                {"run": f"campaign edit {CAMPAIGN} Zoë black_moon=0"},
                {"run": f'campaign edit {CAMPAIGN} "{PAT}" black_moon=0'},
                {"run": f'campaign advance {CAMPAIGN} "to=2028-03-01 12:00"'},
                exorcist(MAIRE),
                exorcist(ANSELM),
                {"run": f"campaign advance {CAMPAIGN} by=2d"},
                exorcist(MAIRE),
                exorcist(ANSELM),
            ],
            "the herd is as it was left": [
                go_on("herd", "feed Lodger 20", refused=True),
                go_on("herd", f"feed {PAT} 20", refused=True),
                go_on("herd", "set feeding.victims=Lodger", "spend 1", "fumble"),
            ],
            "time passes in every game": [
                *no_die_waits,
                go_on("herd", "advance to=sunrise"),
                go_on("herd", "feed Lodger 20"),
                go_on("unnamed", "advance by=1d", "skip", "press 8 12"),
                go_on("dropped", "advance by=1d", "attempt 4 4"),
                go_on("undone", "advance by=1d", "exchange 14 2 13 2"),
                go_on("herd", "advance to=full-moon 2"),
            ],
            "contamination fades on its anniversary": [
                *no_die_waits,
                go_on("herd", "set selenim.sheltered=true", "advance to=2028-03-01"),
                go_on("herd", "advance by=3d 1 1"),
            ],
            "known characters start new scenes": [
                begin("blank-exorcism.toml", [f"exorcist.name={ANSELM}", "possessor.name=Moth"]),
                begin("blank-possession.toml", ["target.name=Åsa"], "attempt 9 9"),
                begin("blank-purification.toml", ["attacker.name=Serafa"], refused=True),
                begin(
                    "blank-purification.toml",
                    ["attacker.name=Tæl", "possessed.name=Korvus"],
                    "exchange 10 8 12 3",
                ),
                begin("known-herd.toml", []),
            ],
            "follow-on scenes": [
                go_on("jumped", f'next exorcist.name="{DARCY}"', "skip", "press 7 11"),
                go_on("purified", "next possessed.name=Orrin", "exchange 12 4 11 4"),
            ],
        }


def keep(command, rest=""):
    vade(f"campaign {command} {CAMPAIGN} {rest}")
