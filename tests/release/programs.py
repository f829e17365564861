"""What programs ask of the command. Each list is run in order, in a folder of its own.

A step that is `refused` must exit with status 2.
"""


def run(line, *script, **more):
    return {"run": line, "script": script, **more}


def moves(game, sets, *script):
    """A step for each line, so that the figures are checked after every move."""
    sets = " ".join(f"--set {each}" for each in sets.split())
    line = f"play {game}.toml {sets} --json"
    return [run(line, *script[:end]) for end in range(1, len(script) + 1)]


GAMES = ("exorcism", "possession", "purification", "assuaging")
BELIEVERS = "exorcist.believer=true possessor.believer=true possessor.ocv=5"
SPELLS = "selenim.spells=rapacious_assuaging,create_living_dead,share_pool"

MOVES = {
    "exorcism": [
        *moves(
            "exorcism",
            BELIEVERS,
            *("initiate", "act", "pass", "strike bonus=1 5", "recover", "skip"),
            "press bonus=1 against=2 faith=12 8 9 13",
            "fight bonus=2 against=1 faith=11 10 12 14",
            "disrupt",
            "abandon",
        ),
        *moves(
            "exorcism", BELIEVERS, "skip", "press 9 9", "disengage bonus=4 against=1 faith=off 4 16"
        ),
        *moves("exorcism", "", "skip", "press 17 12", "fight 4 15 6+4+1", "stay", "undo", "jump"),
        *moves("exorcism", "", "skip", "press 17 12", "fight 4 15 11", "jump mind_control=20"),
        *moves(
            "exorcism",
            "possessor.ocv=5",
            "join name=Tom ego=12 spd=3 bystander=no overall_levels=1 dex=11 dcv=4 stun=25"
            " defence=3 rec=5",
            *("hurt stun=3 at=Tom", "skip", "press 9 12", "pass", "fight at=exorcist 10 10"),
            *("pass", "pass", "strike at=Tom 18", "disrupt at=Tom", "abandon at=Tom"),
            "disengage at=exorcist 12 12",
        ),
        *moves(
            "exorcism",
            "",
            *("join name=Cultist foe=yes stun=20", "hurt stun=25 at=Cultist"),
            "heal stun=10 at=Cultist",
        ),
    ],
    "possession": [
        *moves("possession", "", "attempt bonus=3 against=1 9 5", "withdraw"),
        *moves("possession", "", "set target.circumstances-=circle", "attempt 20 1", "throw_off"),
        *moves(
            "possession",
            "",
            *("fail save=spell at=target", "attempt at=target 20 1", "throw_off at=target"),
        ),
        *moves("possession", "entity.hosts=Kit", "free"),
        *moves("possession", "attempts=1", "attempt 3 9", "one_more_round"),
        *moves("possession", "", "say Hush", "roll 2d6+1 7", "attempt 3 9", "mend 3 20"),
        *moves(
            "possession",
            "",
            *("note text=quiet", "reveal what=odds for_good=yes", "reveal odds hide=yes"),
            *("attempt 2 2", "undo", "redo", "odds", "odds attempts=2", "status", "log", "help"),
            *("next target.name=Kit target.circumstances=warned target.hours_awake=0", "quit"),
        ),
    ],
    "purification": [
        *moves(
            "purification",
            "possessed.injury_table=injuries.csv",
            "exchange bonus=2 against=1 12 6 14 3",
            'describe who=possessed text="Torn ear"',
            "exchange 2 18 20",
            "judge lawful_bearer=yes for_its_sake=no",
        ),
        *moves("purification", "", "flee who=possessed", "undo", "submit"),
    ],
    "assuaging": [
        *moves(
            "assuaging",
            f"{SPELLS} selenim.persuasion=none selenim.casual_magic=none",
            "feed victims=Porter bonus=5 rapacious=yes 40",
            "persuade victims=Cabbie bonus=5 emotion=desire intensity=5 persuasion=60 30",
            "persuade Odile intensity=6 skill=70 65",
            "dowse victims=Odile bonus=1 casual_magic=70 20",
            "dream victims=Lodger bonus=1 emotion=fear casual_magic=70 20",
            "feed Odile,Cabbie 30 2",
            "spend points=2",
            "contaminate victims=Lodger points=2",
            "meet victims=Guest solar_ka=8 count=2 emotion=joy intensity=2 distance=4 stranger=yes"
            " willing=no dreaming=no visible=yes kind=mortal max_solar_ka=9 black_moon=1 chawe=7",
            "meet Morwen solar_ka=12 kind=selenim",
            "share victims=Morwen points=1",
            "leave victims=Morwen",
            "drain victims=Lodger points=1 restores=no",
            *("hibernate", "wake", "hibernate"),
            "sacrifice victims=Lodger bonus=5 points=2 worshipper=14 wakes=yes restores=yes 10",
            *("fumble", "advance by=1w", "advance to=full-moon 2"),
        ),
        *moves(
            "assuaging", "selenim.pool=0 selenim.khaiba=30", "advance by=3h 5", "leave_khaiba 9"
        ),
        run("play assuaging.toml -c herds.vade", "routine at=22:00 feed_below=20 tries=2 spend=1"),
        run("play assuaging.toml -c herds.vade --json", "use_herd", "routine stop=yes"),
    ],
}

PROGRAMS = {
    **{f"the moves of {game}": steps for game, steps in MOVES.items()},
    "odds": [
        *(run(f"odds {game}.toml --json") for game in GAMES),
        run("odds exorcism.toml --set exorcist.sheet=anselm.hdc --set ocv=5 --json"),
        run("odds assuaging.toml --set victims=herd.csv --set feeding.victims=Zoë --json"),
        run("odds assuaging.toml --set victims.Cabbie.distance=900 --json"),
    ],
    "a die is asked for": [
        run("play possession.toml --dice table --seed 3 --json", "attempt"),
        run("play possession.toml --dice table --json", "attempt", "20", "1"),
        run("play possession.toml --dice table --json", "attempt", "1", "roll"),
    ],
    "the clock is set by its short path": [run("play assuaging.toml --set now=2030-05-06 --json")],
    "sheet": [run("sheet anselm.hdc --json")],
    "sweep": [
        run("sweep possession.toml --vary target.save=0..4:2 --vary attempts=1,2 --json"),
        run("sweep purification.toml --vary rulings.effect_on --outcome purified --json"),
        run("sweep possession.toml --vary hours_awake=11..12 --json"),
    ],
    "tune": [
        run("tune possession.toml --field target.save --chance 60% --json"),
        run("tune possession.toml --field save --chance 90% --outcome resisted --json"),
    ],
    "matters": [
        run("matters purification.toml --outcome attacker_culled --json"),
        run("matters exorcism.toml --set exorcist.spd=1 --set possessor.spd=1 --json"),
    ],
    "length": [run("length possession.toml --json")],
    "house numbers": [
        run("odds purification.toml --set house.culled_from=21 --json"),
        run("tune purification.toml --field house.purified_from --length 5 --json"),
    ],
    # These are exact: a seed's sample is not promised.
    "forecast": [
        run("forecast assuaging.toml --weeks 3 --spend 2 --feed-below 0 --json"),
        run("forecast assuaging.toml --weeks 1 --feed-below 0 --tries 2 --herd 6 --json"),
        run("forecast assuaging.toml --weeks 1 --runs 20 --seed 5 --smallest hunger=90% --json"),
    ],
    "a campaign's upkeep": [
        run("campaign new new.vade"),
        run("campaign add new.vade exorcist name=Agnes ego=18"),
        run("campaign edit new.vade Agnes spd=3 --side exorcist"),
        run("play possession.toml --campaign new.vade --json", "attempt 3 11"),
        run("campaign dice new.vade --json"),
        run("campaign audit new.vade --json"),
        run("length --campaign new.vade --json"),
        run("campaign backup new.vade copy.vade"),
        run("campaign export copy.vade --output new.json"),
        run("campaign import new.json restored.vade"),
        run("play --campaign restored.vade --scene 1 --json", "attempt 20 1"),
    ],
    "text for people": [
        run("--version"),
        run("new possession"),
        run("rules"),
        run("rules exorcism X14"),
        run("demo possession", "quit"),
        run("play exorcism.toml --set exorcist.spd=1 --set possessor.spd=1", "map"),
        run("sweep possession.toml --vary attempts=1..2 --csv --svg chart.svg"),
    ],
    "errors": [
        run("odds nowhere.toml --json", refused=True),
        run("odds exorcism.toml --set exorcist.ego=many --json", refused=True),
        run("play possession.toml --json", "attempt 21 1", refused=True),
        run("play exorcism.toml --json", "jump", refused=True),
    ],
}
