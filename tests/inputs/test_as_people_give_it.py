"""Names, dice, posts and files as people give them, with the right result of each (T12, U5)."""

import json
from collections import Counter

import pytest
from helpers import CASES, Game, assert_sound
from systems.tables import assuaging, possession, purification, refuse_move, refused, rolled, victim

from vade import systems
from vade.app.reports.handouts import cards_in
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.core.dice.rolls import D66, Die, how_to_type, read_faces
from vade.core.moves import RollDice
from vade.core.spreadsheets.text import decode
from vade.core.views.visibility import GM
from vade.inputs import scene_files, typed_lines
from vade.systems.assuaging import importers as herds
from vade.systems.purification import importers as injury_tables
from vade.systems.purification.rules.injuries import from_rows

INPUTS = CASES / "inputs"
INJURE = "exchange 15 6 14"


def script(name):
    return (INPUTS / name).read_text("utf-8").splitlines()


def with_herd(name):
    draft = scene_files.overridden(
        scene_files.example("assuaging"),
        typed_lines.read_changes(f"victims={name}"),
        scene_files.folder(INPUTS),
    )
    campaign = Campaign(seed=0)
    return Game.at(campaign, campaign.start(draft).scene)


def last(game):
    return game.campaign.last(game.number)


# Names


@pytest.mark.parametrize(
    ("herd", "line", "whom", "typed", "chance"),
    [
        ("numbered-name.csv", "feed Guard 2", "Guard 2", [], 97),
        ("hash-name.csv", "feed Guard #3 40", "Guard #3", [40], 102),
        ("plain-letters.csv", "feed Zoe Briere 40", "Zoë Brière", [40], 87),
        ("emotion-stop.csv", "feed Warden 40", "Warden", [40], 82),
    ],
)
def test_a_feeding_on_a_herd(herd, line, whom, typed, chance):
    game = with_herd(herd).play(line)
    assert last(game).args["victims"] == [whom]
    assert [roll.total for roll in last(game).rolls if roll.typed] == typed
    assert f"against {chance} " in game.log()


def test_one_of_a_crowd():
    game = Game("assuaging").play(*script("crowd-name.txt"))
    assert last(game).args["victims"] == ["Guard 2"]
    assert "40 (typed) against 92 " in game.log()


NAMES = ["Guard", "Guard 2", "Guard 2 1", "Guard #3", "Bay #x", "47", 'Al "Fish" Ng', "Dr. No 5"]


@pytest.mark.parametrize(
    ("line", "args", "dice"),
    [
        ("feed guard  2  40", {"victims": "Guard 2"}, ["40"]),
        ("feed Guard 2 1 40", {"victims": "Guard 2 1"}, ["40"]),
        ("feed Guard 3", {"victims": "Guard"}, ["3"]),
        ("feed Guard 20", {"victims": "Guard"}, ["20"]),
        ('feed "Guard" 2', {"victims": "Guard"}, ["2"]),
        ("feed victims=Guard 2 40", {"victims": "Guard 2"}, ["40"]),
        ("feed Guard 2, Guard #3 40", {"victims": "Guard 2, Guard #3"}, ["40"]),
        ("feed Guard,Guard 2", {"victims": "Guard,Guard 2"}, []),
        ("feed Bay #x 40 # Guard 2's turn", {"victims": "Bay #x"}, ["40"]),
        ("feed Guard #4 40", {"victims": "Guard #4"}, ["40"]),
        ("feed Guard #second try", {"victims": "Guard"}, []),
        ("feed 47 40", {"victims": "47"}, ["40"]),
        ("feed Al “Fish” Ng 9", {"victims": 'Al "Fish" Ng'}, ["9"]),
        ("feed Dr. No 5", {"victims": "Dr. No 5"}, []),
        (
            "meet Guard 7 emotion=fear, count=2",
            {"victims": "Guard 7", "emotion": "fear", "count": "2"},
            [],
        ),
    ],
)
def test_the_longest_name_wins(line, args, dice):
    cast = scene_files.draft(assuaging(*map(victim, NAMES))).scene().cast()
    assert typed_lines.parse(systems.find("assuaging"), line, cast=cast)[1:] == (args, dice)


def test_a_name_stays_whole_in_a_change():
    game = Game(assuaging(*map(victim, NAMES)))
    game.play("set victims.Guard #3.distance=2 feeding.victims=Guard #3 # from now on")
    assert game.scene.feeding.victims == ("Guard #3",)
    assert [who.name for who in game.scene.victims if who.distance] == ["Guard #3"]


def test_a_name_needs_its_accents_only_if_two_would_fit():
    game = Game(assuaging(*map(victim, ["Zoë", "Zoé", "René", "Rene", "Søren"])))
    refuse_move(game, "feed Zoe", "could be Zoë or Zoé")
    game.play("leave Rene, Soren")
    assert [who.name for who in game.scene.victims] == ["Zoë", "Zoé", "René"]


def test_names_are_read_alike_in_every_game():
    game = Game(possession({"name": "Moine"}, others=[{"name": "Moine 2"}, {"name": "Éloi"}]))
    assert last(game.play("attempt Moine 2 1 20")).args == {"at": "Moine 2"}
    assert last(game.play("undo", "attempt Eloi 1 20")).args == {"at": "Éloi"}


def test_a_number_in_an_injury_is_no_die():
    game = Game(purification()).play(INJURE, "describe who=possessed Lost 2 teeth")
    assert game.scene.possessed.injuries == ("Lost 2 teeth",)


# Posts


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (*script("speech-quotes.txt"), '"Stay back," she says. "Mine."'),
        ('say "Stay back."', "Stay back."),
        ("say “Stay back.”", "Stay back."),
        ("say text='It's mine'", "It's mine"),
        ("say 'Run,' he says. 'Now.'", "'Run,' he says. 'Now.'"),
        ('say "Room #3" # is locked', '"Room #3" # is locked'),
    ],
)
def test_a_post_loses_its_quotation_marks_only_if_it_is_one_quoted_string(line, text):
    assert Game(purification()).play(line).log().endswith(f"The GM: {text}")


# Dice


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (f"{script('roll-space.txt')[0]} 11", "3d6: 11"),
        (f"{script('roll-letter.txt')[0]} 6+1+4", "3d6: (6+1+4) = 11"),
        (f"{script('roll-half.txt')[0]} 7 3", "2½d6: 7 + 3 = 10"),
        (f"{script('roll-keep.txt')[0]} 7+15", "2d20kh1: (15, kept from 7, 15) = 15"),
        (f"{script('roll-times.txt')[0]} 7", "d10×10: 7 × 10 = 70"),
        (f"{script('roll-d66.txt')[0]} 35", "d66: 35"),
        (f"{script('roll-label.txt')[0]} 11", "d20+2 for horror check: 11 + 2 = 13"),
        (*script("typed-percentile.txt"), "d100: 73"),
        (*script("typed-zero.txt"), "d10: 10"),
        ("roll 3D6 11", "3d6: 11"),
        ("roll 3к6 11", "3d6: 11"),
        ("roll 2.5d6 7 3", "2½d6: 7 + 3 = 10"),
        ("roll 2 1/2d6+1 7 3", "2½d6+1: 7 + 3 + 1 = 11"),
        ("roll ½d6 3", "½d6: 3"),
        ("roll 1/2d6 3", "½d6: 3"),
        ("roll d20-1½d6 9 4 2", "d20-1½d6: 9 - 4 - 2 = 3"),
        ("roll 4d6k3 6 1 5 4", "4d6kh3: (6+5+4, kept from 6, 1, 5, 4) = 15"),
        ("roll 4d6k3 3", "4d6kh3: 3"),
        ("roll 2d20kl1+5 15+7", "2d20kl1+5: (7, kept from 15, 7) + 5 = 12"),
        ("roll 2d20kh1+d4 15 3", "2d20kh1+d4: 15 + 3 = 18"),
        ("roll 3d6*5 1+2+3", "3d6×5: (1+2+3) × 5 = 30"),
        ("roll 1d10 x 10 + 5 0", "d10×10+5: 10 × 10 + 5 = 105"),
        ("roll d66 3 5", "d66: 35"),
        ("roll 1D66 3+5", "d66: 35"),
        ("roll 3 d6 for 4 guards 11", "3d6 for 4 guards: 11"),
        ("roll 3d6 for perception 11 # quietly", "3d6 for perception: 11"),
        ('roll d20 "door 12" 3', "d20 for door 12: 3"),
        ("roll what=d20 11", "d20: 11"),
    ],
)
def test_dice_as_players_write_them(line, told):
    assert Game(purification()).play(line).log().endswith(f"The GM rolls {told} (typed).")


def test_a_form_takes_the_same_dice():
    game = Game(purification())
    game.campaign.play(game.number, RollDice(what="2 W6 + 1 for luck"), ["7"])
    assert game.log().endswith("rolls 2d6+1 for luck: 7 + 1 = 8 (typed).")


@pytest.mark.parametrize(
    ("what", "totals"),
    [
        ("d66", {10 * tens + units for tens in range(1, 7) for units in range(1, 7)}),
        ("½d6", {1, 2, 3}),
        ("3d2k1", {1, 2}),
    ],
)
def test_what_vade_rolls(what, totals):
    game, seen = Game(purification()), set()
    for _ in range(10):
        game.play(f"roll {'+'.join([what] * 30)}")
        seen |= {roll.total for roll in game.campaign.log(game.number)[-1].rolls}
    assert seen == totals


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"roll {dice}", "is no dice") for dice in (
            "d6!", "4d6dl1", "4d6 drop lowest", "d20 plus 3", "d20 with advantage", "2d6 1d4",
            "d20 + str", "21/2d6", "½d10", "2d6k3", "2d6k0", "d20 2 guards", "(2d6+6)*5", "d6+1*5",
        )),
        ("roll d20 in secret", "Everyone would see"),
        ("roll 51d66", "limit is 100"),
        ("roll d66 37", "two digits"),
        ("roll d66 7", "two digits"),
        ("roll ½d6 4", "from 1 to 3"),
        ("roll 2d20kh1 22", "from 1 to 20"),
    ],
)  # fmt: skip
def test_dice_that_could_be_misread_are_refused(line, cause):
    refuse_move(Game(purification()), line, cause)


@pytest.mark.parametrize(
    ("typed", "die", "faces"),
    [
        ("90+0", Die(100), (90,)),
        ("00+0", Die(100), (100,)),
        ("00+7", Die(100), (7,)),
        ("0+4", Die(10, 2), (10, 4)),
        ("0", Die(10, 2), None),
        ("0", Die(20), None),
        ("7+3", Die(100), None),
        ("70+10", Die(100), None),
    ],
)
def test_a_typed_zero(typed, die, faces):
    if faces:
        assert read_faces(typed, die) == faces
    else:
        with refused("cannot show"):
            read_faces(typed, die)


def test_a_rule_takes_percentile_dice_too():
    assert last(Game(assuaging()).play("feed 70+3")).rolls[0].total == 73


def test_what_to_type_for_a_die():
    assert how_to_type("d20") == "A number from 1 to 20."
    assert how_to_type("3d6") == "The total, from 3 to 18, or the faces, such as 6+5+4."
    assert how_to_type(str(D66)) == "Two d6 as tens and units, such as 35."
    assert how_to_type(str(Die(66))) == "A number from 1 to 66."


# Herds


def herd_of(text):
    return herds.read(text.encode(), "h.csv").fields["victims"]


def test_a_unit_in_a_cell():
    assert with_herd("unit-in-cell.csv").scene.victims[0].distance == 3
    given = herd_of('Name,Distance\nA,3m\nB,"2,5 metres"\nC,4 meters.')
    assert [float(who["distance"]) for who in given] == [3, 2.5, 4]
    for other in ("10 ft", "3 km", "3 mm"):
        with refused(f'Row 2, distance: "{other}"'):
            herd_of(f"Name,Distance\nA,{other}")


@pytest.mark.parametrize("blank", ["n/a", "N/A", "NA", "n.a."])
def test_a_cell_that_does_not_apply(blank):
    header = "Name,Solar-Ka,Emotion,Intensity,Distance,Willing,Contaminated since,Notes"
    assert herd_of(f"{header}\nAl Jr.,9.{f',{blank}' * 6}") == [{"name": "Al Jr.", "solar_ka": 9}]
    with refused("Row 2, solar_ka"):
        herd_of(f"Name,Solar-Ka\nAl,{blank}")


@pytest.mark.parametrize(
    ("emotion", "line"),
    [
        ("fear.", "say In the scene file"),
        ("joy", "set victims.Ann.emotion=fear."),
        ("joy", "persuade Ann emotion=fear. persuasion=90 20"),
        ("joy", "dream Ann emotion=fear! casual_magic=90 20"),
        ("joy", "meet Bob solar_ka=9 emotion=fear."),
    ],
)
def test_an_emotion_loses_its_full_stop(emotion, line):
    ann = victim("Ann", emotion=emotion, dreaming=True)
    scene = Game(assuaging(ann, her={"traits": {"fear": 12}})).play(line).scene
    assert scene.selenim.trait(scene.victims[-1].emotion) == 12


def test_a_dash_is_no_emotion_and_no_answer():
    assert herd_of("Name,Emotion\nAl,-") == [{"name": "Al"}]
    with refused("Row 2, visible"):
        herd_of("Name,Visible\nAl,-")


# Injury tables


def imported(source, name="t.csv"):
    if (path := INPUTS / source[:50]).is_file():
        return injury_tables.read(path.read_bytes(), source)
    return injury_tables.read(source.encode(), name)


def table(source, name="t.csv"):
    """Its dice, and how many of their totals each injury has."""
    die, injuries = from_rows(imported(source, name).fields["injury_table"])
    return str(die), list(Counter(injuries.values()).values())


def foundry(*results, formula="1d3"):
    return json.dumps({"formula": formula, "results": results})


@pytest.mark.parametrize(
    ("source", "dice", "totals"),
    [
        ("table-2d6.csv", "2d6", [1, 3, 3, 3, 1]),
        ("bell-title.md", "2d6", [1] * 11),
        ("table-d66.csv", "d66", [12, 12, 12]),
        ("table-weights.csv", "d10", [6, 3, 1]),
        ("table-foundry.json", "d6", [4, 2]),
        ("2-6 Bruise\n7-12 Gash", "2d6", [5, 6]),
        ("11-36 Bruise\n41-66 Gash", "d66", [18, 18]),
        ("Injuries (3d6)\n10 or less Bruise\n11+ Gash", "3d6", [8, 8]),
        ("2W10;Wunde\n2-10;Bruise\n11-20;Gash", "2d10", [9, 10]),
        ("2d2\nBruise\nGash\nBurn", "2d2", [1, 1, 1]),
        ("d66,Injury\n1-60,Bruise\n61-66,Gash", "1d66", [60, 6]),
        ("Weight,Injury\n2,Bruise\n0,Burn\n1,Gash", "d3", [2, 1]),
        ("#,Injury,Chance\n1,Bruise,75%\n2,Gash,25%", "d100", [75, 25]),
        ("Roll,Injury,Weight\n1-2,Bruise,2\n3,Gash,1", "d3", [2, 1]),
        (
            foundry({"text": "A", "range": [2, 6]}, {"text": "B", "range": [7, 8]}, formula="2d4"),
            "2d4",
            [5, 2],
        ),
        (foundry({"text": "A", "weight": 2}, {"text": "B"}, formula=""), "d3", [2, 1]),
    ],
)
def test_the_dice_that_a_table_is_written_for(source, dice, totals):
    assert table(source) == (dice, totals)
    kept = "\n".join(imported(source).fields["injury_table"])
    assert table(kept, "pasted.txt") == (dice, totals)  # as when its box in a form is edited


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("brace-weights.txt", "Row 1, .* has a weight in its text"),
        ("Bruise (6)\nCut (3)", "Row 1, .* a roll or a weight"),
        ("Bruise: 6\nCut: 3", "Row 1, .* a roll or a weight"),
        ("2-10 Bruise\n11-20 Gash", "Row 1, .* name the dice"),
        ("2d6,Injury\n1-6,Bruise\n7-12,Gash", "Row 2, .* 2d6 cannot show"),
        ("2d6,Injury\n2-6,Bruise\n7-11,Gash", "Row 3, .* roll of 12"),
        ("d66,Injury\n11-16,Bruise\n31-66,Gash", "Row 3, .* no row has the roll 21"),
        ("# 2d6\nBruise\nGash", "names 2d6, but the rows make d2"),
        ("Injury,Weight\nBruise,0.5\nGash,1", "Row 2, .* whole number"),
        ("Injury,Weight\nBruise,\nGash,1", "Row 2, .* no weight"),
        ("Injury,Weight\nBruise,1000\nGash,1", "add up to 1,001"),
        ("Injury,Chance\nBruise,50%\nGash,20%", "add up to 70%"),
        ("Injury,Infection chance\nBruise,10\nGash,90", "may give weights"),
        ("Roll,Injury,Weight\n1,Bruise,6\n2,Gash,1", "disagree"),
        (foundry({"text": "A", "range": [1, 2]}), "formula, .* names d3, but the rows make d2"),
        (foundry({"text": "A", "range": [1, 3]}, formula="1d3+@mod"), "formula, .* not plain"),
        ('{"system": "purification"}', "not a Foundry roll table"),
        ('{"results": [', "not JSON"),
    ],
)
def test_a_table_that_does_not_fit_its_dice_is_refused(source, cause):
    with refused(cause):
        imported(source)


def test_foundrys_markup_is_left_out():
    words = "<p>Cut &amp; <b>bleed</b>s</p><p>[[/r 1d4]] turns, @UUID[Item.x]{Prone}</p>"
    source = foundry({"name": "", "description": words, "range": [1, 1]}, formula="d1")
    assert imported(source).fields["injury_table"] == ["Cut & bleeds 1d4 turns, Prone"]


def test_a_star_between_numbers_is_no_emphasis():
    rows = imported("markdown-star.md").fields["injury_table"]
    assert rows[0] == "Stunned 1d4*10 minutes, limps 1d6*2 days"


def test_a_file_that_is_not_utf8_is_said_to_be_so():
    said = "not UTF-8, and is read as Windows-1252. If letters come out wrong, save it as UTF-8"
    scene = 'system = "purification"\nattacker.name = "Zoë"'
    assert said in imported("code-page.csv").notes[-1]
    assert said in herds.read("Name\nZoë".encode("cp1252"), "h.csv").notes[-1]
    assert said in scene_files.read_scene(scene.encode("cp1252"), "s.toml").notes[0][1]
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert not scene_files.read_scene(scene.encode(encoding), "s.toml").notes


def fight(name):
    return Game(purification((), imported(name).fields))


@pytest.mark.parametrize(
    ("name", "typed", "die", "injury"),
    [
        ("table-2d6.csv", "2", "2d6", "Lost eye"),
        ("table-2d6.csv", "6+6", "2d6", "Snapped horn"),
        ("bell-title.md", "7", "2d6", "Bruises"),
        ("table-d66.csv", "31", "d66", "Sprained ankle"),
        ("table-d66.csv", "2 6", "d66", "Winded"),
        ("table-d66.csv", "5+1", "d66", "Broken nose"),
        ("table-weights.csv", "0", "d10", "Break"),
        ("table-foundry.json", "5", "d6", "Split lip"),
    ],
)
def test_an_injury_is_rolled_on_its_tables_dice(name, typed, die, injury):
    game = fight(name).play(f"{INJURE} {typed}")
    assert (rolled(game)[-1], game.scene.possessed.injuries) == (die, (injury,))
    game.play("undo").play(INJURE, ask=["possessed"])
    assert last(game).wanted.die == die
    assert game.answer(*typed.split()).scene.possessed.injuries == (injury,)


def test_a_d66_can_be_mended_counted_and_audited(tmp_path):
    game = fight("table-d66.csv").play(f"{INJURE} 31", "mend 31 5+1")
    assert game.scene.possessed.injuries == ("Broken nose",)
    game.play(INJURE, "roll 4d6k3+d66")
    tallies = [each for each in audit.dice_report(game.campaign) if each.die == "d66"]
    assert [(sum(each.seen.values()), len(each.expected)) for each in tallies] == [(2, 36)] * 2
    assert_sound(game.campaign, tmp_path)


def test_a_typed_total_of_kept_dice_is_left_out_of_the_dice_report():
    game = fight("table-d66.csv").play("roll 4d6k3 15", "roll 4d6 15")
    assert [each.die for each in audit.dice_report(game.campaign)] == ["4d6"]


def test_a_table_takes_its_dice_along_and_a_new_one_leaves_them_behind():
    game = fight("table-2d6.csv").next().play(INJURE)
    assert rolled(game)[-1] == "2d6"
    refuse_move(game, "set possessed.injury_table+=Cut", "one injury for each roll from 2 to 12")
    game.play(f"set possessed.injury_table={','.join('ABCDEFGHIJK')}", INJURE)
    assert rolled(game)[-1] == "d11"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("table-weights.csv", "Roll d10. 1-6: Bruise; 7-9: Cut; 10: Break"),
        ("table-d66.csv", "Roll d66. 11-26: Winded; 31-46: Sprained ankle; 51-66: Broken nose"),
    ],
)
def test_a_card_gives_a_tables_dice_and_rolls(name, printed):
    card = cards_in(fight(name).position, GM)[2]
    assert [fact.value for fact in card.details] == [printed]


@pytest.mark.parametrize(
    ("rows", "die"),
    [
        (["d66", "11-36 Bruise", "41-66 Gash"], "d66"),
        (["2d2", "Bruise", "Gash", "Burn"], "2d2"),
        ([f"{roll} Cut" for roll in range(2, 13)], "2d6"),
    ],
)
def test_a_list_in_a_scene_may_be_for_several_dice(rows, die):
    assert rolled(Game(purification((), {"injury_table": rows})).play(INJURE))[-1] == die


def test_a_list_of_66_is_still_one_die():
    game = Game(purification((), {"injury_table": [f"Cut {n}" for n in range(1, 67)]}))
    game.play(INJURE, ask=["possessed"]).answer("7")
    assert game.scene.possessed.injuries == ("Cut 7",)


@pytest.mark.parametrize("text", ["Ã©", "Zoë", "ÉÉÉ’ß×€“", "# coding: latin-1\né", "a\x1b\x07é"])
def test_however_odd_its_letters_a_file_is_read_as_it_was_saved(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode(text.encode(encoding)) == (text, [])
    assert decode(b"\xef\xbb\xbf" + f"{text} é".encode("cp1252"))[0] == f"{text} é"
