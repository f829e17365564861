"""Telling of every change to a record, in the scene that made it and in each running one (T6)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from vade.campaign.people.holds import Hold, Holds
from vade.campaign.people.persons import People, Person, scene_of
from vade.campaign.people.sheets import Sheets
from vade.campaign.people.wording import change_in_words
from vade.campaign.scenes import scenes
from vade.campaign.storage.keys import HOLDS, PEOPLE, SHEETS, game_of_sheet
from vade.campaign.storage.world import World
from vade.core.phrases import Mention, Phrase
from vade.core.scene import Character
from vade.core.schema.fields import Spec, specs
from vade.core.time.place import Place
from vade.core.time.routines import ROUTINE
from vade.core.views.log import Effect, Lines
from vade.core.views.visibility import GM_ONLY

MOST_LINES = 30  # for one scene: a whole herd may be read in afresh
MOST_SCENES = 10  # the latest: scenes that were left unfinished pile up for ever


class News(NamedTuple):
    """A change to some people's records. `about` is whose players may read it, if anyone's.

    If a game's move made it, the game has `told` it already. It has told of new `orders` too, but
    a GM who is at another scene must hear of those.
    """

    text: Phrase
    whose: frozenset[str]
    about: str = GM_ONLY
    told: bool = False
    orders: bool = False

    def is_of(self, cast: set[str]) -> bool:
        """Whether it is of one of these people, or of a one-off."""
        return any(id in cast or scene_of(id) for id in self.whose)


def of(world: World) -> list[News]:
    """All that this world has changed in the records that there were before."""
    found: list[News] = []
    if not (calendar := scenes.calendar(world)):
        return found
    for key, doc in list(world.written.items()):
        if not key.startswith((SHEETS, PEOPLE, HOLDS)) or doc == (old := world.original(key)):
            continue
        if key.startswith(HOLDS):
            found.append(_of_hold(world, Hold(**(doc or old or {})), is_new=bool(doc)))
        elif doc and old and key.startswith(SHEETS):
            found += _of_sheet(world, key, calendar.place)
        elif doc and old:
            id = key.removeprefix(PEOPLE)
            found += _of_person(Person(id, **old), Person(id, **doc), calendar.place)
    return found


def _of_sheet(world: World, key: str, place: Place) -> Iterator[News]:
    old, new = world.original(key) or {}, world.document(key) or {}
    sheets = Sheets(world, game_of_sheet(key))
    person = sheets.people.filed_as(sheets.game, new["name"])
    roles = {field: role for role in sheets.roles(new) for field in specs(role)}
    for field, role in roles.items():
        spec = specs(role)[field]
        if field not in old or old[field] == new.get(field) or spec.hidden:
            continue
        about = GM_ONLY if _may_tell_a_cause(spec) else person.id
        for text in change_in_words(spec, old[field], new.get(field), place, whose=person.mention):
            told = spec.lasting or spec.kind == "bool"
            yield News(text, frozenset([person.id]), about, told, orders=field == ROUTINE)


def _may_tell_a_cause(spec: Spec) -> bool:
    """A plain figure does not. A text does, or a mark such as having thrown off a possession."""
    if spec.kind == "bool":
        return spec.lasting
    return spec.kind not in ("int", "float", "choice", "choices", "ratings")


def _of_person(old: Person, new: Person, place: Place) -> Iterator[News]:
    who, whose = new.mention, frozenset([new.id])
    for field in ("alias", "notes"):
        values = getattr(old, field), getattr(new, field)
        for text in change_in_words(specs(Character)[field], *values, place, whose=who):
            yield News(text, whose)
    if old.dead != new.dead:
        text = Phrase("{} is dead." if new.dead else "{} is alive again.", who)
        yield News(text, whose, told=True)
    if old.retired != new.retired:
        text = Phrase("{} is retired." if new.retired else "{} comes out of retirement.", who)
        yield News(text, whose)


def _of_hold(world: World, hold: Hold, is_new: bool) -> News:
    holds = Holds(People.of(world), [hold])
    host, holder = (Mention("", holds.name(hold, end), named=True) for end in ("host", "holder"))
    template = "{} is now possessed by {}." if is_new else "{} is no longer possessed by {}."
    whose = frozenset([holds.end(hold, "host"), holds.end(hold, "holder")])
    return News(Phrase(template, host, holder), whose, told=True)


def as_lines(news: list[News], rule: str, *, secretly: bool = False) -> Lines:
    told = [
        Effect(rule, each.text, (GM_ONLY if secretly else each.about,)).line()
        for each in news[:MOST_LINES]
    ]
    if rest := news[MOST_LINES:]:
        told.append(Effect(rule, f"And {len(rest):,} more changes.", (GM_ONLY,)).line())
    return told


def as_notices(lines: Lines) -> Lines:
    return [replace(each, item=replace(each.item, kind="notice")) for each in lines]


def elsewhere(world: World, number: int, news: list[News]) -> dict[int, Lines]:
    """For each other running scene, the news of its people. A hidden scene's is for the GM."""
    found, whose = dict[int, Lines](), {id for each in news for id in each.whose}
    for other in reversed(scenes.running(world) if news else ()):
        if len(found) == MOST_SCENES:
            break
        cast = scenes.among_cast(world, other, whose) if other != number else set()
        if theirs := [each for each in news if each.whose & cast]:
            secretly = scenes.is_hidden(world, number)
            found[other] = as_notices(as_lines(theirs, "T6", secretly=secretly))
    return found


def at_the_gms_table(world: World, number: int, news: list[News]) -> dict[int, Lines]:
    """What a player has changed in an earlier scene, for the latest, which the GM is looking at."""
    latest = scenes.numbers(world)[-1]
    if latest == number or scenes.why_closed(world, latest):
        return {}
    where = News(
        Phrase("A player did this in scene {}, where Undo takes it back.", number), frozenset()
    )
    return {latest: as_notices(as_lines([*news, where], "T6", secretly=True))}
