"""The ready-made characters, and our own injury table."""

import re
import tomllib
from itertools import pairwise

import pytest
from helpers import ROOT, Game, draft, vade, vade_json

from vade import systems
from vade.app.reports.bestiary_report import against_example
from vade.core.errors import BadInput
from vade.core.moves import Set
from vade.core.schema.fields import specs
from vade.inputs import bestiary, scene_files, typed_lines
from vade.solver.odds import odds

# The outcomes that are bad for the players.
DANGER = {
    "exorcism": ("failed",),
    "possession": ("possessed",),
    "purification": ("attacker_culled",),
    "assuaging": ("failure", "fumble"),
}
RANKS = ["feeble", "weak", "middling", "strong", "dire", "dreadful"]
each_game = pytest.mark.parametrize("game", DANGER)


def overridden(scene, line):
    return scene_files.overridden(draft(scene), typed_lines.read_changes(line)).scene()


@each_game
def test_the_ranks_are_in_order_of_danger(game):
    system = systems.find(game)
    entries = bestiary.entries(system)
    ranks = [entry.rank for entry in entries]
    assert (ranks[0], ranks[-1], len(ranks) in (5, 6)) == ("feeble", "dreadful", True)
    assert ranks == sorted(set(ranks), key=RANKS.index)
    found = [odds(against_example(system, entry)).outcomes for entry in entries]
    dangers = [sum(each.get(key, 0) for key in DANGER[game]) for each in found]
    assert all(worse > milder + 0.01 for milder, worse in pairwise(dangers))


@each_game
def test_an_entry_has_its_name_and_no_situation(game):
    system = systems.find(game)
    for entry in bestiary.entries(system):
        known = specs(system.sides[entry.side].role)
        assert entry.fields["name"] == entry.name
        assert [key for key in entry.fields if known[key].situation] == []


def test_fields_beside_an_entry_win():
    possessor = {"EGO": 9, "Bestiary": "gristlejack"}
    scene = draft({"system": "exorcism", "exorcist": {"ego": 10}, "possessor": possessor}).scene()
    changed = overridden("exorcism", "possessor.ego=9 possessor.bestiary=Gristlejack")
    for it in (scene.possessor, changed.possessor):
        assert (it.name, it.ego, it.spd, it.ocv) == ("Gristlejack", 9, 4, 6)


def test_nothing_is_left_of_the_sheet_of_whoever_stood_there():
    before = {"name": "Old", "ego": 9, "ocv": 4, "tenacity": 3, "alias": "It", "notes": "Lies"}
    before |= {"host": "Pip", "drains": [{"points": 4}]}
    scene = {"system": "exorcism", "exorcist": {"ego": 10}, "possessor": before}
    fresh = draft(scene | {"possessor": {"bestiary": "Widow Ashlace"}}).scene()
    typed = fresh.possessor.but(alias="It", notes="Lies", host="Pip")  # which are of no sheet
    assert overridden(scene, 'possessor.bestiary="Widow Ashlace"').possessor == typed
    assert (fresh.possessor.ocv, fresh.possessor.tenacity) == (None, 0)


@pytest.mark.parametrize(
    ("line", "place", "size"),
    [
        ('victims.bestiary+="Old Fennimore" "victims.Old Fennimore.distance=7"', 4, 5),
        ("""'victims+={bestiary="Old Fennimore", distance=7}'""", 4, 5),
        ('victims.Odile.bestiary="Old Fennimore" victims.Odile.distance=7', 1, 4),
    ],
)
def test_an_entry_joins_a_herd(line, place, size):
    herd = overridden("assuaging", line).victims
    him = herd[place]
    assert (him.name, him.solar_ka, him.full, him.distance) == ("Old Fennimore", 6, 6, 7)
    assert len(herd) == size


def test_one_entry_makes_several_victims():
    rows = [{"bestiary": "Old Fennimore", "name": name} for name in ("Al", "Bo")]
    herd = draft({"system": "assuaging", "selenim": {"core": 9}, "victims": rows}).scene().victims
    assert [(who.name, who.emotion) for who in herd] == [("Al", "fear"), ("Bo", "fear")]


@pytest.mark.parametrize(
    ("game", "line", "message"),
    [
        ("exorcism", "possessor.bestiary=Gristle", "Did you mean Gristlejack?"),
        ("exorcism", "possessor.bestiary=", "is not in the bestiary"),
        ("exorcism", "exorcist.bestiary=Gristlejack", "It has them for: possessor"),
        ("exorcism", "possessor.bestiary+=Gristlejack", "takes no +="),
        ("assuaging", 'victims.bestiary="Old Fennimore"', "victims.bestiary+=ENTRY"),
        ("assuaging", 'victims.Portr.bestiary="Old Fennimore"', "Did you mean Porter?"),
    ],
)
def test_a_wrong_entry_is_refused(game, line, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        overridden(game, line)


def test_set_next_and_add_bring_an_entry_in(tmp_path):
    file = tmp_path / "c.vade"
    script = 'set possessor.bestiary="Nib the Fidget"\n'
    played = vade_json("play", "exorcism", "-c", file, script=script)
    assert played["facts"]["possessor_roll"] == 11  # EGO 8
    played = vade_json("play", "-c", file, script="next possessor.bestiary=Gristlejack\n")
    assert (played["scene"], played["facts"]["possessor_roll"]) == (2, 14)  # EGO 23
    for side, name in (("entity", "Pennywhistle Tam"), ("victim", "Old Fennimore")):
        added = vade("campaign", "add", file, side, f"bestiary={name}")
        assert f"{name} joins the campaign" in added.stdout


def test_an_entry_that_the_campaign_knows_keeps_its_own_alias():
    game = Game("exorcism")

    def alias_after(line):
        changes = typed_lines.read_changes(line)
        changes, _ = scene_files.with_files(game.position.system, changes)
        game.campaign.play(game.number, Set.of(changes))
        return game.scene.possessor.alias

    assert alias_after("possessor.bestiary=Gristlejack possessor.alias=It") == "It"
    assert alias_after('possessor.bestiary="Widow Ashlace"') is None
    assert alias_after("possessor.bestiary=Gristlejack") == "It"


def test_the_command_shows_each_entry_with_its_odds():
    shown = vade("bestiary", "possession", COLUMNS="200").stdout
    # Might -4 against Reyes's +9 needs a lead of 14 on the dice: 21 ways in 400, three times.
    assert re.search(rf"Under the Door\W+feeble\W+{1 - (379 / 400) ** 3:.1%}", shown)
    assert "has no bestiary" in vade("bestiary", "seance").stdout
    assert "Did you mean exorcism" in vade("bestiary", "exorcsim", status=2).stderr


def test_our_injury_table_is_labelled_as_ours():
    (page,) = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/preparing.md").read_text("utf-8"))
    game = Game(tomllib.loads(page))
    assert game.log().count("injury table is vade's own") == 1
    assert game.play("exchange 1 20 11 20").scene.attacker.injuries == ("Horn split to the root",)
    assert game.play("set attacker.modifier=1").log().count("vade's own") == 1
    played = vade_json("play", "purification", script="set possessed.injury_table=VADE\n")
    assert "Korvus's injury table is vade's own" in str(played["log"])
