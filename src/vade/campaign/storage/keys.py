"""The keys of a campaign's documents, and of the settings that it must know itself."""

import re

from vade.core.text import stored_key

CLOCK = "clock"

# Of a scene, by its number.
SCENES = "scene/"
SITUATIONS = "situation/"  # how things stand with its people (T6)
FINALS = "final/"  # its figures when it ended
HIDDEN = "hidden/"  # that it is hidden, or was when it was discarded (T15)
OPENED = "opened/"  # what has been revealed there of single people, or to single seats
FOLLOWED = "followed/"  # that it never ends, but a next scene has taken its place (T10)
MARKS = "mark/"  # what players' links and buttons call it, since its number counts hidden scenes
OWN_NUMBERS = "own/"  # which of its house numbers and rulings are not the campaign's (T17)
OF_SCENE = (MARKS, SCENES, SITUATIONS, FINALS, HIDDEN, OPENED, FOLLOWED, OWN_NUMBERS)

# Of a person, by their id.
PEOPLE, PORTRAITS = "person/", "portrait/"
SEATS = "seat/"  # whether a player or the GM runs them
REVEALED = "revealed/"  # what is open to their player for good, or to EVERYONE
EVERYONE = "everyone"

# Of a person in one game, by the game and the name that they are filed under there.
SHEETS = "sheet/"
STARTS = "starts/"  # the situation in which their scenes start

HOLDS, PREPARED = "hold/", "prepared/"
RULESETS = "ruleset/"  # a game's house numbers and rulings, by its name

ANY_KEY = re.compile(
    rf"{CLOCK}|({'|'.join(OF_SCENE)})[1-9][0-9]{{0,5}}|({SHEETS}|{STARTS})\w+/.+"
    rf"|({PEOPLE}|{PORTRAITS}|{SEATS}|{REVEALED}|{HOLDS}|{PREPARED}|{RULESETS}).+"
)

HOUSE_RULES, SEAT_HOLDERS, BEST_PLAY = "house rule/", "seats", "best play"
ADMISSION = (SEAT_HOLDERS, "discord/staff/")  # who may come in


def scene_key(number: int, kind: str = SCENES) -> str:
    return f"{kind}{number}"


def game_of_sheet(key: str) -> str:
    return key.split("/")[1]


def sheet_key(game: str, filed: str, kind: str = SHEETS) -> str:
    return f"{kind}{game}/{stored_key(filed)}"
