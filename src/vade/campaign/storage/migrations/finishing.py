"""What an old campaign lacks, which one last entry adds."""

from contextlib import suppress

from vade import systems
from vade.campaign.people import seating
from vade.campaign.people.persons import People
from vade.campaign.people.sheets import HOME
from vade.campaign.scenes import finished, scenes
from vade.campaign.secrets import revealing
from vade.campaign.secrets.secrecy import Secrets, name_of
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.campaign.storage.keys import EVERYONE, FINALS, OPENED, SHEETS, scene_key
from vade.campaign.storage.migrations.old import ALIASES, OldWorld, game_of
from vade.campaign.storage.migrations.people import WhoIsWho
from vade.campaign.storage.migrations.seats import Held
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.errors import CampaignError, RuleFault
from vade.core.features import HasRoutines
from vade.core.scene import Scene
from vade.core.time.routines import ROUTINE


def add_what_is_lacking(
    store: Store, world: World, today: OldWorld, who: WhoIsWho, seats: list[Held]
) -> None:
    people = People.of(world)
    for number in sorted({*scenes.numbers(world)} - {*world.numbers(FINALS)}):
        with suppress(CampaignError, RuleFault):  # its house rule may not be installed just now
            finished.keep(world, number, scenes.load(world, number))
    for number in scenes.numbers(world):
        with suppress(CampaignError, RuleFault):
            _keep_hosts_in_view(world, number)
    for id in (who.id_of.get(seat.sheet or "") for seat in seats if "user" in seat.by):
        if id and people.by_id(id):  # format 1 did not note that they have a player
            seating.give(world, id, to_players=True)
    for sheet, id in who.id_of.items():
        person = people.by_id(id)
        if person and person.alias and not today.get(ALIASES + sheet):
            _keep_known_by_name(world, SHEETS + sheet, id)
        _keep_home(store, world, game_of(sheet), SHEETS + sheet)


def journal_the_rest(store: Store, world: World, so_far: World, last: Entry) -> None:
    """The entry is the same however often one campaign is converted."""
    if changes := world.diff():
        upgrade = Entry(
            scene=NO_SCENE, kind="upgrade", at=last.at, stamp=last.stamp + 1, verb="upgrade"
        )
        store.append(upgrade.but(standing="aside", changes=changes))
    so_far.take(world)
    for key, doc in so_far.documents().items():
        store.put_document(key, doc)


def _keep_known_by_name(world: World, sheet: str, id: str) -> None:
    """Players met them here by name. The alias that they had in another game must not show."""
    for number in scenes.scenes_of(world, sheet):
        _open(world, number, name_of(id))


def _keep_hosts_in_view(world: World, number: int) -> None:
    """Players read whom a holder had named on its card, wherever that was open to them."""
    secrets = Secrets.of(world, number, scenes.load(world, number))
    for hold in secrets.unseen_holds():
        if hold.seen_in == NO_SCENE and secrets.holds.end(hold, "holder") in secrets.topics():
            _open(world, number, hold.topic)


def _open(world: World, number: int, topic: str) -> None:
    opened = (world.document(scene_key(number, OPENED)) or {}).get(EVERYONE, [])
    revealing.open_here(world, number, EVERYONE, [*opened, topic])


def _keep_home(store: Store, world: World, game: str, key: str) -> None:
    """A routine was followed in its owner's latest scene. The journal says where it was given."""
    sheet = world.document(key) or {}
    system = systems.find(game) if systems.is_shipped(game) else None
    if not (isinstance(system, HasRoutines) and sheet.get(ROUTINE)):
        return
    usual = scenes.home_of(world, system, sheet)
    if usual and (home := _old_home(store, world, system, key)) != usual:
        world.put(key, sheet | {HOME: home})


def _old_home(store: Store, world: World, system: HasRoutines[Scene], key: str) -> int:
    theirs = scenes.scenes_of(world, key, system.routine_side)
    entries = store.entries(standing="live", newest_first=True, holding=ROUTINE)
    change = next((entry for entry in entries if _changes_routine(entry, key)), None)
    home = theirs[0]
    for number in theirs:
        start = next(store.entries(number))
        if change and start.id <= change.id:
            home = change.scene if change.scene in theirs else number
        elif _took_over(world, system, start, home):
            home = number
    return home


def _changes_routine(entry: Entry, key: str) -> bool:
    _, after = entry.changes.get(key, (None, None))
    return any(field.strip("/").partition("/")[0] == ROUTINE for field in after or ())


def _took_over(world: World, system: HasRoutines[Scene], start: Entry, home: int) -> bool:
    """A follow-on was not marked as one. It had the old scene's seating and its living cast.

    A scene file seldom gives any seating, and a form always does.
    """
    values, people = start.args["values"], People.of(world)
    if "table" not in values:
        return ROUTINE in values.get(system.routine_side, {})
    key = scene_key(start.scene)
    cast = scenes.cast_keys(World.of({key: start.changes[key][1]}), start.scene)
    missing = scenes.cast_keys(world, home) - cast
    filed = ((world.document(each) or {})["name"] for each in missing)
    return all(people.filed_as(system.name, each).dead for each in filed)
