"""Hero Designer files: real ones, and small ones written here."""

import pytest
from helpers import Game, sample
from systems.tables import FIFTH, SIXTH, moves, refused, xml

from vade.inputs import scene_files
from vade.inputs.typed_lines import read_changes
from vade.systems.exorcism.importers import read

FIGURES = ("name", "edition", "ego", "dex", "spd", "dcv")


def sheet(*args, **more):
    return read(xml(*args, **more).encode(), "file.hdc")


def figures(imported):
    return tuple(imported.fields[key] for key in FIGURES)


def toughness(imported):
    return tuple(imported.fields[key] for key in ("stun", "defence", "rec"))


def power(tag, levels, more="", inside="", primary="Yes"):
    return f'<{tag} LEVELS="{levels}" AFFECTS_PRIMARY="{primary}" {more}>{inside}</{tag}>'


@pytest.mark.parametrize(
    ("file", "expected", "overall"),
    [
        ("6e_darci", ("Darci", "6e", 13, 13, 4, 4), 0),
        ("6e_henkle_le", ("Henkle", "6e", 14, 15, 3, 4), 0),
        ("5e_simple_ego16", ("5e superhero simple", "5e", 16, 12, 4, 4), 0),
        ("5e_assembled_powers", ("TEST 5e Maneuvers", "5e", 11, 20, 3, 7), 0),
        ("6e_unnamed_no_decl", ("6e_unnamed_no_decl", "6e", 12, 13, 3, 4), 0),
        ("6e_overall_level", ("6e TEST CSLs", "6e", 10, 10, 2, 3), 1),
    ],
)
def test_real_sheets(file, expected, overall):
    path = sample("hdc", f"{file}.hdc")
    imported = read(path.read_bytes(), path.name)
    assert figures(imported) == expected
    levels = {key: n for key, n in imported.fields.items() if key.endswith("_levels") and n}
    assert levels == ({"overall_levels": overall} if overall else {})


@pytest.mark.parametrize(
    ("file", "expected"), [("6e_darci", (26, 4, 9)), ("5e_simple_ego16", (27, 2, 5))]
)
def test_stun_pd_and_rec_of_real_sheets(file, expected):
    assert toughness(read(sample("hdc", f"{file}.hdc").read_bytes(), file)) == expected


def test_in_5e_each_fraction_is_rounded_by_itself():
    bought = '<STR LEVELS="3"/><CON LEVELS="3"/><BODY LEVELS="1"/><PD LEVELS="1"/>'
    assert toughness(sheet("", FIFTH, bought)) == (11 + 7 + 7, 3 + 1, 3 + 3)
    assert toughness(sheet("", SIXTH, bought)) == (20, 3, 4)
    unfigured = power("STR", 10, inside='<MODIFIER XMLID="NOFIGURED"/>') + power("STUN", 5)
    assert toughness(sheet(f"<POWERS>{unfigured}</POWERS>", FIFTH)) == (25, 2, 4)


def test_armour_is_offered_and_not_added():
    coat = '<POWER XMLID="FORCEFIELD" NAME="Coat" PDLEVELS="3"/><POWER XMLID="ARMOR" EDLEVELS="2"/>'
    imported = sheet(f"<EQUIPMENT>{coat}</EQUIPMENT>")
    assert imported.fields["defence"] == 2
    assert imported.notes == ["Armour that you could add to defence: Coat, +3 PD."]


def test_stun_past_the_limit_is_noted_and_keeps_nobody_out():
    imported = sheet(bought='<STUN LEVELS="300"/>')
    assert imported.fields["stun"] == 200
    assert "STUN of 320" in imported.notes[0]


def test_an_ally_and_a_possessor_can_have_sheets():
    def opener(name):
        return xml(bought='<STUN LEVELS="7"/>', ego=len(name), name=name[:3].title()).encode()

    values = {"system": "exorcism", "exorcist": {"ego": 9}, "possessor": {"sheet": "imp.hdc"}}
    values["allies"] = [{"name": "Eve", "ego": 5}, {"sheet": "tom.hdc", "rec": 1}]
    draft = scene_files.draft(values, opener)

    def allies(line=""):
        scene = scene_files.overridden(draft, read_changes(line), opener).scene()
        return [(ally.name, ally.ego, ally.stun, ally.rec) for ally in scene.allies]

    eve, tom = ("Eve", 5, 20, 4), ("Tom", 17, 27, 1)
    assert allies() == [eve, tom]
    assert allies("allies.sheet=bobby.hdc") == [eve, tom, ("Bob", 19, 27, 4)]
    assert allies("allies.Eve.sheet=bobby.hdc allies.Eve.rec=2") == [("Eve", 19, 27, 2), tom]
    with refused("not a Hero Designer") as caught:
        scene_files.draft(values | {"possessor": {"ego": 9}}, lambda name: b"words")
    assert "allies.2" in str(caught.value)


def test_a_real_vehicle_is_refused():
    with refused("no EGO, so it is a vehicle"):
        read(sample("hdc", "6e_vehicle_no_ego.hdc").read_bytes(), "chariot.hdc")


def test_an_exorcism_with_a_real_sheet_is_played_to_its_end():
    path = sample("hdc", "6e_darci.hdc")
    scene = {"system": "exorcism", "exorcist": {"sheet": path.name}, "possessor": {"ego": 12}}
    draft = scene_files.draft(scene, scene_files.folder(path.parent))
    assert any("equipment: +1 DCV" in note for _, note in draft.notes)
    game = Game(draft.values)
    assert game.facts["exorcist_roll"] == 12
    assert 0.5 < game.odds.outcomes["exorcised"] < 1
    while not game.turn.outcome:
        game.play(game.turn.obvious.verb() if "stay" not in moves(game) else "stay")
    assert max(game.state["exorcist_tally"], game.state["possessor_tally"]) >= 10
    assert game.log().count("Darci goes on initiating") == 2


def test_fields_beside_a_sheet_override_it():
    scene = {"system": "exorcism", "possessor": {"ego": 9}}
    scene["exorcist"] = {"sheet": "ann.hdc", "spd": 5}
    exorcist = scene_files.draft(scene, lambda name: xml(ego=8).encode()).scene().exorcist
    assert (exorcist.name, exorcist.ego, exorcist.spd) == ("Ann", 18, 5)


@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-8", "utf-8", "\ufeff"),
        ("ISO-8859-1", "latin-1", ""),
    ],
)
def test_every_encoding_that_it_saves(declared, codec, mark):
    text = f'{mark}<?xml version="1.0" encoding="{declared}"?>\r\n{xml(name="Zoë &amp; Co")}'
    assert read(text.encode(codec), "file.hdc").fields["name"] == "Zoë & Co"


def test_a_name_is_cleaned_cut_or_taken_from_the_file():
    names = [sheet(name=name).fields["name"] for name in ("", "A&#10;B", "x" * 201)]
    assert names == ["file", "A B", "x" * 200]


@pytest.mark.parametrize(
    ("root", "body", "edition"),
    [
        (FIFTH, "", "5e"),
        ("", "", "5e"),
        ("", f"<BASIC_CONFIGURATION {SIXTH}/>", "6e"),
        ("", '<TEMPLATE extends="builtIn.Superheroic6E.hdt"/>', "6e"),
    ],
)
def test_the_edition_is_that_of_the_template(root, body, edition):
    assert sheet(body, root).fields["edition"] == edition


def test_sixth_edition_characteristics_are_offsets():
    bought = '<DEX LEVELS="13"/><SPD LEVELS="2"/><DCV LEVELS="-1"/><INT LEVELS=""/>'
    assert figures(sheet(bought=bought, ego=-2))[2:] == (8, 23, 4, 2)


@pytest.mark.parametrize(("dex", "spd", "dcv"), [(9, 2, 3), (13, 3, 4), (14, 3, 5), (20, 4, 7)])
def test_fifth_edition_spd_and_dcv_follow_dex(dex, spd, dcv):
    bought = f'<DEX LEVELS="{dex - 10}"/><SPD LEVELS="1"/>'
    assert figures(sheet(root=FIFTH, bought=bought))[3:] == (dex, spd, dcv)


@pytest.mark.parametrize(("modifier", "spd"), [("OAF", 3), ("NOFIGURED", 2)])
def test_fifth_edition_dex_as_a_power(modifier, spd):
    inside = f'<MODIFIER XMLID="{modifier}"/>'
    powers = f"<POWERS>{power('DEX', 10, inside=inside)}{power('EGO', 20, inside=inside)}</POWERS>"
    assert figures(sheet(powers, FIFTH))[3:] == (20, spd, 7)


def test_only_powers_that_are_always_there_add_and_the_others_are_noted():
    powers = [
        power("EGO", 1),
        f'<POWER XMLID="COMPOUNDPOWER">{power("EGO", 2)}{power("STR", 9)}</POWER>',
        power("EGO", 4, 'NAME="Trance"', primary="No"),
        '<VPP ID="7"/>',
        power("EGO", 8, 'PARENTID="7"'),
        '<MULTIPOWER ID="8"/>',
        power("EGO", 16, 'PARENTID="8"'),
    ]
    gear = (
        power("DCV", 1) + power("STR", 5) + '<SKILL XMLID="SKILL_LEVELS" ALIAS="Lens" LEVELS="2"/>'
    )
    gear += '<TALENT XMLID="CUSTOMTALENT" ALIAS="Rapid Exorcism" LEVELS="3"/>'
    imported = sheet(f"<POWERS>{''.join(powers)}</POWERS><EQUIPMENT>{gear}</EQUIPMENT>")
    assert (figures(imported)[2:], imported.fields["rapid"]) == ((29, 10, 2, 3), False)
    assert imported.notes == [
        "Not counted, as it does not add to the primary figure: +4 EGO (Trance).",
        "Not counted, as it is in a Variable Power Pool: +8 EGO.",
        "Not counted, as it is equipment: +1 DCV.",
        "Not counted, as it is equipment: +2 Lens.",
        "Not counted, as it is equipment: +3 Rapid Exorcism.",
    ]


@pytest.mark.parametrize(
    ("option", "text", "field"),
    [
        ("OVERALL", "", "overall_levels"),
        ("NONCOMBAT", "", "noncombat_levels"),
        ("GROUP", 'OPTION_ALIAS="with all EGO Skills"', "all_ego_levels"),
        ("SIMILAR", 'NAME="Ego-based rolls"', "all_ego_levels"),
        ("GROUP", 'OPTION_ALIAS="with any category of Negotiation"', None),
        ("CHARACTERISTIC", 'OPTION_ALIAS="with EGO Rolls"', "ego_roll_levels"),
        ("CHARACTERISTIC", 'OPTION_ALIAS="with EGO Rolls" NAME="Exorcism"', "exorcism_levels"),
        ("CHARACTERISTIC", 'OPTION_ALIAS="with DEX Rolls"', None),
        ("RELATED", 'OPTION_ALIAS="with EGO Rolls"', None),
    ],
)
def test_skill_levels(option, text, field):
    level = f'<SKILL XMLID="SKILL_LEVELS" LEVELS="1" OPTIONID="{option}" {text}/>'
    combat = '<SKILL XMLID="COMBAT_LEVELS" LEVELS="5" OPTIONID="OVERALL"/>'
    imported = sheet(f"<SKILLS>{level * 2}{combat}</SKILLS>")
    counted = {key: n for key, n in imported.fields.items() if key.endswith("_levels") and n}
    assert counted == ({field: 2} if field else {})
    assert imported.fields["believer"] == (field == "exorcism_levels")
    assert len(imported.notes) == (0 if field else 2)


@pytest.mark.parametrize(
    ("title", "field", "value"),
    [
        ('ALIAS="Exorcism Escape"', "escape", True),
        ('ALIAS="Custom Talent" NAME="exorcism  equilibrium"', "equilibrium", True),
        ('NAME="Rapid Exorcism"', "rapid", True),
        ('NAME="Tactical Exorcism"', "tactical", True),
        ('NAME="Possession Immunity"', "immunity", True),
        ('NAME="Exorcist Tenacity"', "tenacity", 6),
        ('NAME="Exorcism Fade (3 levels)"', "fade", 6),
    ],
)
def test_talents(title, field, value):
    talent = f'<TALENT XMLID="CUSTOMTALENT" LEVELS="3" {title}/>'
    other = '<TALENT XMLID="CUSTOMTALENT" LEVELS="3" NAME="Luck"/><PERK NAME="Rapid Exorcism"/>'
    assert sheet(f"<TALENTS>{talent * 2}{other}</TALENTS>").fields == sheet().fields | {
        field: value
    }


@pytest.mark.parametrize(
    ("attributes", "offer"),
    [
        ('INPUT="Scripture" NAME="x" LEVELS="2" CHARACTERISTIC="GENERAL"', "Scripture, 13-"),
        ('NAME="Saints" ALIAS="KS" LEVELS="1" CHARACTERISTIC="INT"', "Saints, 14-"),
        ('ALIAS="KS: Rites" FAMILIARITY="Yes"', "KS: Rites, 8-"),
        ('INPUT="Hymns" PROFICIENCY="Yes" FAMILIARITY="No"', "Hymns, 10-"),
    ],
)
@pytest.mark.parametrize("intelligence", [18, 22])
def test_knowledge_skills_are_offered_and_never_chosen(attributes, offer, intelligence):
    skill = f'<SKILLS><SKILL XMLID="KNOWLEDGE_SKILL" {attributes}/></SKILLS>'
    imported = sheet(skill, bought=f'<INT LEVELS="{intelligence - 10}"/>')
    assert imported.notes == [f"Could be the faith skill of a Believer: {offer}."]
    assert imported.fields["faith_skill"] is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("ego = 18", "not a Hero Designer character"),
        (xml()[:-9], "not a Hero Designer character"),
        ('<?xml version="1.0" encoding="klingon"?><a/>', "not a Hero Designer character"),
        ("<PREFAB/>", r"a prefab \(.hdp\)"),
        ("<html/>", 'XML that holds "html"'),
        ('<!DOCTYPE a [<!ENTITY e "Ann">]>' + xml(name="&e;"), "XML entities"),
        (xml(ego="1.5"), 'EGO has LEVELS of "1.5"'),
    ],
)
def test_what_is_no_sheet_is_refused_with_the_cause(text, cause):
    with refused(cause):
        read(text.encode(), "file.hdc")


@pytest.mark.parametrize(
    ("body", "most", "over", "cause"),
    [
        (lambda n: "<a>" * (n - 1) + "</a>" * (n - 1), 50, 100_000, "nest 50 deep"),
        (lambda n: "<a/>" * (n - 4), 100_000, 1_000_000, "100,000 elements"),
        (lambda n: " " * (n - len(xml())), 10_000_000, 30_000_000, "10 MB"),
    ],
    ids=["depth", "elements", "bytes"],
)
def test_limits(body, most, over, cause):
    assert sheet(body(most)).fields["ego"] == 10
    for size in (most + 1, over):
        with refused(cause):
            sheet(body(size))


@pytest.mark.parametrize(("count", "last"), [(100, "Not counted"), (105, "And 5 more")])
def test_notes_past_a_hundred_are_counted(count, last):
    notes = sheet(f"<EQUIPMENT>{power('EGO', 1) * count}</EQUIPMENT>").notes
    assert (len(notes), notes[-1].startswith(last)) == (min(count, 101), True)
