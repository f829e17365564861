"""A second campaign that a release records, with what later formats added. `story` is the first.

It has people in several games, aliases, renames, portraits, prep, hidden scenes, house numbers,
foes, posts and whispers.
"""

import asyncio
import re
from urllib.parse import urlsplit

from PIL import Image
from release.command import CAMPAIGN, vade
from release.guild import card, meeting
from release.story import Story, keep
from release.table import serving

LOSES = ("skip", "press 17 12", "fight 3 18 11")
WHISPER = "The cultist has the key."
POST = "Is it Mormo?\n\nShe *listens*."
PRAGUE = "--date '1926-10-31 21:30' --city Prague"


def duel(exorcist, possessor, **more):
    return {"system": "exorcism", "exorcist": exorcist, "possessor": possessor, **more}


def haunting(entity, target, **more):
    return {"system": "possession", "attempts": 5, "entity": entity, "target": target, **more}


def fight(attacker, possessed):
    return {"system": "purification", "attacker": attacker, "possessed": possessed}


class Chronicle(Story):
    def at_the_terminal(self):
        keep("new", PRAGUE)
        self._the_same_people()
        self._house_numbers()
        self._a_party()
        self._a_routine()
        self._kept_for_later()
        self._unfinished()

    def _the_same_people(self):
        agnes = {"name": "Agnes", "ego": 18, "spd": 3, "notes": "Fears bells"}
        mormo = {"name": "Mormo", "alias": "The Voice", "ego": 20, "spd": 3, "mind_control": 60}
        cursed = agnes | {"modifiers": {"mormo's curse": -1}}
        talk = ("say MORMO laughs.", "roll d66 41", "roll 2d6 secret=yes 7")
        self.start("jumped", duel(cursed, mormo), *talk, *LOSES, "mend 11 9", "jump")
        warned = {"name": "Agnes", "save": 2, "circumstances": ["strong_willed", "warned"]}
        self.start(
            "resisted",
            haunting({"name": "Mormo", "form": "fragment"}, warned),
            *("fail save=spell", "attempt 3 9", "withdraw"),
        )
        self.start(
            "hidden",
            haunting({"name": "Mormo", "form": "fragment"}, {"name": "Wren"}),
            *("reveal scene hide=yes", "attempt 20 1"),
        )
        self.start("seen", haunting({"name": "Damp"}, {"name": "Odo"}), "attempt 19 2")
        self.start("after the gap", haunting({"name": "Dust"}, {"name": "Wren"}), "attempt 2 9")
        keep("add", "exorcist name=Tom ego=13 bonus=1")
        keep("rename", "Tom 'Brother Tom'")
        keep("add", "exorcist name=Tom ego=9")
        keep("add", "exorcist name=Hermit ego=25")
        keep("retire", "Hermit")
        Image.new("RGB", (40, 40), "navy").save("navy.png")
        keep("portrait", "Agnes navy.png --game exorcism")

    def _house_numbers(self):
        keep("house", "purification culled_from=21 purified_from=11")
        keep("house", "possession circumstances.circle=10")
        self.start("spared", fight({"name": "Korvus"}, {"name": "Vexil"}), "exchange 2 18 10")

    def _a_party(self):
        allies = [{"name": "Korvus", "ego": 12}, {"name": "Brother Tom"}]
        zepar = {"name": "Zepar", "alias": "The Guest", "ego": 15, "ocv": 5, "damage": 4}
        foes = [{"name": "Cultist", "spd": 2, "stun": 20}]
        self.start(
            "party",
            duel({"name": "Ines", "ego": 16}, zepar, allies=allies, foes=foes),
            *("skip", "hurt stun=5 at=Korvus", "hurt stun=8 at=Cultist", "heal stun=2 at=Korvus"),
            *("reveal names", f"whisper to=Ines {WHISPER}"),
        )
        Image.new("RGB", (40, 40), "maroon").save("maroon.png")
        keep("portrait", "Ines maroon.png")
        self.start("Reyes haunted", haunting({"name": "Dust"}, {"name": "Reyes"}), "attempt 5 15")
        self.start("Reyes fights", fight({"name": "Reyes"}, {"name": "Vexil"}), "exchange 9 9")

    def _a_routine(self):
        herd = [
            {"name": "Odile", "solar_ka": 11, "emotion": "fear", "intensity": 4},
            {"name": "Porter", "solar_ka": 9, "emotion": "grief", "intensity": 2, "distance": 7},
        ]
        ysolde = {"name": "Ysolde", "core": 15, "pool": 9, "routine": {"feed_below": 20}}
        values = {"system": "assuaging", "selenim": ysolde, "victims": herd}
        self.start("herd", values, "advance by=1d 40")
        stranger = {"name": "Stranger", "solar_ka": 14, "intensity": 3}
        side = {"system": "assuaging", "selenim": {"name": "Ysolde"}, "victims": [stranger]}
        self.start("side scene", side, "advance by=1d 30")

    def _kept_for_later(self):
        sets = "--set exorcist.name=Agnes --set exorcist.spd=4 --set possessor.name=Newt"
        vade(f"prep add {CAMPAIGN} 'The crypt' blank-exorcism.toml {sets} --set possessor.ego=14")

    def _unfinished(self):
        self.start(
            "undone",
            duel({"name": "Agnes"}, {"name": "Gloam", "ego": 12, "spd": 3}),
            *("skip", "set exorcist.tenacity=1", "press 9 12", "fight 10 10", "undo"),
        )

    def at_the_table(self):
        with serving() as table:
            self.links = {"gm": table.gm, "spectators": table.players}
            self.links["Agnes"] = self._seat(table, "undone", "exorcist")
            self.links["Reyes haunted"] = self._seat(table, "Reyes haunted", "target")
            self.links["Reyes fights"] = self._seat(table, "Reyes fights", "attacker")
            self.links["Wren"] = self._seat(table, "after the gap", "target")
            # Players do not count the hidden scene.
            seat, address = self.links["Agnes"], f"scene/{self.scenes['undone'] - 1}"
            said = table.send(seat, table.form(seat, address, "say"), text=POST)
            assert said.is_redirect
            address = f"scene/{self.scenes['Reyes fights']}"
            assert table.send(table.gm, table.form(table.gm, address, "exchange")).is_redirect

    def _seat(self, table, title, side):
        address = f"{table.gm}scene/{self.scenes[title]}/seats"
        page = table.http.post(address, data={"side": side}, follow_redirects=True).text
        link = re.search(rf'id="seat-{side}".*?class="link" href="(.*?)"', page, re.DOTALL)[1]
        return urlsplit(link).path

    async def on_discord(self):
        async with meeting() as guild:
            await guild.manager.slash(guild.chapel, "gm add", who=guild.gm)
            await guild.gm.slash(guild.chapel, "scene", number=self.scenes["party"])
            await guild.ann.click(card(guild.chapel), label="Play Brother Tom")
            await guild.ann.slash(guild.chapel, "say", text="I am here.")
            self._keep("chapel", "chapel", card(guild.chapel))

    def play(self):
        self.at_the_terminal()
        self.at_the_table()
        asyncio.run(self.on_discord())
        return self

    def sequels(self):
        def go_on(title, *script):
            line = f"play -c {CAMPAIGN} --scene {self.scenes[title]} --json"
            return {"run": line, "script": script}

        def odds(name):
            sets = f'--set "exorcist.name={name}" --set possessor.name=Gloam'
            return {"run": f"odds blank-exorcism.toml -c {CAMPAIGN} {sets} --json"}

        return {
            "the records are as they were": [odds("Agnes"), odds("Brother Tom"), odds("Tom")],
            "an undone move is redone": [go_on("undone", "redo")],
            "old moves are undone": [
                go_on("undone", "undo"),
                go_on("undone", "undo"),
                odds("Agnes"),
            ],
            "a waiting exchange is made again": [go_on("Reyes fights", "undo", "exchange 12 3 15")],
            "a foe is knocked out": [go_on("party", "hurt stun=12 at=Cultist")],
            "the house numbers hold": [
                go_on("spared", "exchange 12 3 11"),
                {"run": f"odds possession.toml -c {CAMPAIGN} --json"},
            ],
            "a prepared scene starts": [
                {"run": f"play -c {CAMPAIGN} --prepared 'The crypt' --json", "script": ["skip"]}
            ],
        }
