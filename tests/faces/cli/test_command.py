"""The real command: through pipes, at a terminal, and in the four stories of a GM's first weeks."""

import json
import os
import re
import shlex
import subprocess

import pytest
import seeded_dice
from click.testing import CliRunner
from helpers import VADE, cases, environment, sample, vade, vade_json
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from vade import systems
from vade.app.playing.play import How
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.faces import cli
from vade.faces.cli.playing import prompt
from vade.faces.cli.playing.terminal import Terminal
from vade.inputs.scene_files import example

SCRIPTED = [
    case
    for case in cases("exorcism", "possession", "purification", "calendar")
    if "script" in case.values[0]
]


@pytest.mark.soak
@pytest.mark.parametrize("case", SCRIPTED)
def test_a_scripted_case_split_over_three_runs(case, tmp_path):
    (scene := tmp_path / "scene.json").write_text(json.dumps(case["scene"]))
    script, third = case["script"], -(-len(case["script"]) // 3)
    for run in range(3):
        args = [
            "play",
            *[str(scene)] * (run == 0),
            "--campaign",
            str(tmp_path / "c.vade"),
            "--json",
        ]
        done = CliRunner().invoke(
            cli.vade, args, "\n".join(script[run * third :][:third]), catch_exceptions=False
        )
    got = json.loads(done.stdout)
    assert (got["outcome"], {key: got["state"][key] for key in case["state"]}) == (
        case["outcome"],
        case["state"],
    )


@pytest.mark.soak
@pytest.mark.parametrize("name", systems.names())
def test_each_game_reads_well_through_a_plain_pipe(name, tmp_path):
    (scene := tmp_path / "scene.toml").write_text(vade("new", name).stdout)
    obvious = systems.find(name).turn(example(name).scene()).obvious.verb()
    script = f"help\nodds\nstatus\n{obvious}{' Porter' * (name == 'assuaging')}\nlog\nundo\nredo\n"
    for command in (["odds", scene], ["rules", name], ["play", scene, "--seed", 1]):
        text = vade(*command, script=script, PYTHONIOENCODING="ascii").stdout
        assert 0 < max(map(len, text.splitlines())) <= 80
        assert not re.search(r"\x1b|\?\?", text)
    assert not (tmp_path / "data").exists()  # a script with no campaign saves nothing


def test_an_error_under_json_prints_nothing_and_names_its_line():
    done = vade(
        "play",
        "exorcism",
        "--json",
        script="\ufeff# setting up\r\n\r\nskip\r\npress 19\r\n",
        status=2,
    )
    assert done.stdout == ""
    assert (
        done.stderr == 'vade: line 4: dice: 3d6 cannot show "19". '
        "Give a number from 3 to 18, or 3 faces such as 6+6+6.\n"
    )


def test_a_name_reaches_the_terminal_as_text(tmp_path):
    scene = {
        "system": "possession",
        "entity": {"name": "\x1b[2J\x9b\u202e[bold red]X :smile:"},
        "\x1b]0;a\x07": 1,
    }
    (path := tmp_path / "scene.json").write_text(json.dumps(scene))
    refusal = vade("play", path, status=2).stderr
    path.write_text(json.dumps({key: scene[key] for key in ("system", "entity")}))
    shown = vade("play", path, script="attempt\n").stdout
    assert "[bold red]X :smile:" in shown
    assert not re.search("[\x1b\x9b\x07\u202e]", refusal + shown)


def test_asking_for_odds_that_there_are_none_of_is_no_error():
    script = "feed Porter 50\nodds feed Porter\nodds feed Odile\n"
    shown = " ".join(vade("play", "assuaging", script=script).stdout.split())
    assert "Porter is recovering (A3). She can try again from Sun 31 Jan 2027" in shown
    assert "Her chance on Odile" in shown


def test_a_seed_repeats_a_game_and_no_seed_does_not():
    def dice(*seed):
        played = vade_json(
            "play",
            "possession",
            "--set",
            "attempts=20",
            "--set",
            "save=40",
            *seed,
            script="attempt\n" * 20,
            **{seeded_dice.SEED_FILE: ""},
        )
        return [line["total"] for move in played["log"] for line in move["lines"]]

    assert dice("--seed", 7) == dice("--seed", 7)
    assert dice() != dice()


def sit(name, keys, capsys, real_dice=False):
    with (
        Campaign(seed=0) as campaign,
        create_pipe_input() as pipe,
        create_app_session(pipe, DummyOutput()),
    ):
        terminal = Terminal(
            Session(campaign),
            campaign.start(example(name)).scene,
            How(real_dice=real_dice),
            quiet=False,
        )
        pipe.send_text(keys + "quit\r")
        prompt.run(terminal, resumed=False)
        return terminal.as_json(), " ".join(capsys.readouterr().out.split())


def test_at_the_prompt_enter_is_obvious_errors_pass_and_dice_are_asked_for(capsys):
    played, shown = sit("exorcism", "\rfight\rskip\r\r19\r17\r\r", capsys, real_dice=True)
    assert "Open now: act" in shown
    assert "cannot show" in shown
    assert "press: 17 (typed) against 15" in shown
    assert "fight (best)" in shown
    assert played["state"]["exorcist_tally"] == -2


def test_the_prompt_asks_for_what_a_move_lacks(capsys):
    played, shown = sit("assuaging", "\rOdile\rspend\r2\r", capsys)
    assert re.search("feeds? on Odile", shown)
    assert "spends 2" in shown
    assert played["state"]["victims"][1]["solar_ka"] == 10


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fe", ["feed"]),
        ("feed ra", ["rapacious="]),
        ("feed o", ["Odile"]),
        ("feed victims=Odile,p", ["Porter"]),
        ("set rulings.dr", ["rulings.drain="]),
        ("set rulings.drain=c", ["chawe"]),
    ],
)
def test_tab_completes(typed, offered):
    with Campaign() as campaign:
        terminal = Terminal(
            Session(campaign),
            campaign.start(example("assuaging")).scene,
            How(real_dice=False),
            quiet=True,
        )
        found = prompt.LineCompleter(terminal).get_completions(Document(typed), CompleteEvent())
        assert [completion.text for completion in found] == offered


def test_a_game_at_a_real_terminal_is_saved_and_resumed(tmp_path):
    pty = pytest.importorskip("pty")

    def at_terminal(keys, *args):
        ours, theirs = pty.openpty()
        with subprocess.Popen(
            [*VADE, *args], stdin=theirs, stdout=subprocess.PIPE, env=environment(TERM="dumb")
        ) as process:
            os.write(ours, keys.encode())
            shown = process.communicate(timeout=120)[0].decode()
        os.close(ours), os.close(theirs)
        assert process.returncode == 0
        return shown

    assert "Saved. To go on" in at_terminal("skip\npress 17 12\nquit\n", "demo")
    assert '"exorcist_tally": -2' in at_terminal("quit\n", "play", "--json")


# The four stories, each as a GM types it.


@pytest.fixture
def run(tmp_path):
    def run(command, script=""):
        return " ".join(vade(*shlex.split(command), script=script, cwd=tmp_path).stdout.split())

    return run


def test_import_tune_lose_with_real_dice_and_try_again_a_year_later(run, tmp_path):
    (tmp_path / "darci.hdc").write_bytes(sample("hdc", "6e_darci.hdc").read_bytes())
    (tmp_path / "rite.toml").write_text(
        'system = "exorcism"\nexorcist.sheet = "darci.hdc"\n'
        '[possessor]\nname = "Daemon"\nego = 11\nspd = 3\n'
    )
    assert "Darci" in run("sheet darci.hdc")
    tuned = json.loads(run("tune rite.toml --field possessor.mind_control --chance 60% --json"))
    assert tuned["chance"] == pytest.approx(0.6, abs=0.05)
    script = "skip\npress\n7\n12\nundo\npress\n17\n12\nfight 3 15\n11\nstay\n"
    shown = run(
        f"play rite.toml --set mind_control={tuned['value']} --dice table -c game.vade", script
    )
    assert "Darci rolls 3d6 to press:" in shown
    assert "EGO falls from 13 to 2" in shown
    assert "EGO is 7" in run("campaign advance game.vade by=1y")
    assert "for EGO 7" in run("play -c game.vade", "next\nskip\npress\n")


def test_a_ward_breaks_between_two_rounds(run):
    script = "attempt 18 8\nset target.circumstances-=circle\nattempt 18 8\n"
    played = json.loads(run("play possession --json", script))
    assert (played["outcome"], played["state"], played["facts"]) == (
        "possessed",
        {"attempts": 2},
        {"modifier": 5},
    )


def test_a_spreadsheets_injuries_reach_a_forum(run, tmp_path):
    (tmp_path / "injuries.csv").write_bytes(
        "Korvus;\r\n;\r\nRoll;Injury\r\n1-3;Côte fêlée\r\n4;Torn ear\r\n".encode("cp1252")
    )
    run(
        "play purification --set possessed.injury_table=injuries.csv -c game.vade",
        "exchange 19 2 15 3\nexchange 19 2 19\n",
    )
    post = run("campaign transcript game.vade --players --format bbcode")
    assert post.startswith("[b]Scene 1. Purification: Serafa and Korvus[/b]")
    assert "Korvus is injured: Côte fêlée" in post
    assert "Korvus is purified" in post
    assert "Korvus rolls" not in post


def test_six_months_with_a_herd_of_twelve(run, tmp_path):
    rows = "".join(f"V{number},12,fear,6\n" for number in range(1, 13))
    (tmp_path / "herd.csv").write_text(f"Name,Solar-Ka,Emotion,Intensity\n{rows}")
    script = """
        feed V1 100
        feed V2 50\nfeed V3 50\nfeed V4 50\nfeed V5 50\nfeed V6 2 3
        advance by=2mo 1 2
        spend 27
        advance by=1w 90 80 4
        feed V7 50
        leave_khaiba 1+2
        advance to=2027-07-04 1 1 1 1
    """
    shown = run("play assuaging --set victims=herd.csv -c game.vade", script)
    for news in ("and fumbles", "overflows by 9", "enters Khaiba", "leaves Khaiba"):
        assert news in shown
    state = json.loads(run("play -c game.vade --json"))["state"]
    assert (state["now"], state["pool"], state["khaiba"], state["in_khaiba"]) == (
        "2027-07-04T00:00",
        2,
        1,
        False,
    )
    assert [(v["solar_ka"], v["black_moon"]) for v in state["victims"][:7:5]] == [(12, 6), (12, 3)]
    assert "Contamination 6" in run("campaign show game.vade")


@pytest.mark.parametrize("group", [(), ("campaign",)])
def test_a_list_of_commands_loads_no_game(group):
    imported = vade(*group, "--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "vade.faces.cli" in imported and "pydantic" not in imported
    assert "vade.systems" not in imported


def test_the_odds_of_a_possession_load_no_campaign_and_no_numpy():
    imported = vade("odds", "possession", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "vade.solver.odds" in imported
    assert "vade.campaign" not in imported and "numpy" not in imported


def test_a_forecast_takes_every_field_of_its_games_plan():
    said = vade("forecast", "--help").stdout
    for key in systems.find("assuaging").plan.model_fields:
        assert f"--{key.replace('_', '-')} N" in said
