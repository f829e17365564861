"""The GM's view of a campaign, and the reports on it, as shapes."""

import json
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from vade import systems
from vade.app import people
from vade.app.reports.odds_report import label
from vade.app.session import Position, Session
from vade.campaign import audit as checks
from vade.campaign.audit import Audit, Tally
from vade.campaign.people.casting import by_path
from vade.campaign.scenes import scenes as stored_scenes
from vade.core.phrases import listing
from vade.core.schema.fields import specs
from vade.core.text import counted, listed
from vade.core.time.cities import place_name
from vade.core.views.shapes import Fact, Grid, Remark, Shape, Stop, Timeline

MOST_DUES = 12


def clock(session: Session) -> Fact:
    calendar = session.campaign.calendar()
    return Fact("Now", f"{calendar.place.say(calendar.now)}, in {place_name(calendar.coordinates)}")


def characters(session: Session) -> Grid:
    rows = [
        (
            known.name,
            ", ".join(dict.fromkeys(member.system.title for member in known.roles)),
            ", ".join(member.character.side for member in known.roles),
            "; ".join(known.standing) or "-",
        )
        for known in people.everyone(session)
        if known.roles
    ]
    return Grid("Characters", ("Name", "Game", "Side", "Conditions"), rows)


def person(known: people.Known) -> Iterator[Shape]:
    """How they stand, and then each of their sheets."""
    if known.standing:
        yield Fact(known.name, ". ".join(known.standing))
    if known.namesake:
        yield Remark(f"{known.namesake.name} may be the same person. If so, you can join the two.")
    for member in known.roles:
        who, fields = member.character, specs(type(member.character))
        figures = who.model_dump(mode="json", exclude_defaults=True)
        rows = [
            (key, json.dumps(value, ensure_ascii=False))
            for key, value in figures.items()
            if not fields[key].hidden
        ]
        role = member.system.sides[who.side].one.lower()
        yield Grid(f"{who.title}: {role} in {member.system.title}", ("Field", "Value"), rows)


class ListedScene(NamedTuple):
    """`number` is as the reader counts, and `address` is what their link calls the scene."""

    number: int
    address: int
    title: str
    stands: str


def scenes(
    session: Session, in_full: Callable[[list[int]], Sequence[int]] = list
) -> list[ListedScene]:
    """Those that the session's seat knows of, the first first.

    Only those that `in_full` picks from their numbers are loaded. The rest go by their game.
    """
    seat = session.seat
    with session.campaign.snapshot() as copy, copy.reading() as world:
        visibility = copy.visibility()
        numbers = [n for n in stored_scenes.numbers(world) if visibility.knows(seat, n)]
        wanted = set(in_full(numbers))

        def listed_as(number: int) -> ListedScene:
            shown = visibility.number_for(seat, number)
            if why := stored_scenes.why_closed(world, number):
                reason = why.message if seat.gm else str(why.otherwise)
                return ListedScene(shown, shown, reason, "closed")
            address = number if seat.gm else stored_scenes.mark_of(world, number)
            if number not in wanted:
                game = systems.find(stored_scenes.scene_doc(world, number)["system"])
                return ListedScene(shown, address, game.title, "")
            position = copy.position(number)
            return ListedScene(shown, address, position.title_for(seat), _stands(position))

        return list(map(listed_as, numbers))


def count_scenes(session: Session) -> tuple[int, int]:
    """How many can be played, and how many are closed for want of their house rule."""
    return len(session.as_gm().scenes()), len(session.as_gm().closed_scenes())


def _stands(position: Position) -> str:
    turn = position.system.turn(position.scene)
    ended = turn.outcome and (turn.verdict or label(position.system, turn.outcome))
    running = "waiting for a die" if position.waiting else "running"
    return (ended or running) + ", hidden" * position.hidden


def scenes_grid(session: Session) -> Grid:
    rows = [(str(each.number), each.title, each.stands) for each in scenes(session)]
    return Grid("Scenes", ("No.", "Scene", "Stands"), rows)


def prepared(session: Session) -> Grid:
    rows = []
    for each in session.as_gm().prepared():
        draft = each.draft
        names = [who.get("name") for who in by_path(draft.system, draft.values).values()]
        rows.append((each.title, draft.system.title, listed(list(filter(None, names)), most=4)))
    return Grid("Prepared scenes", ("Title", "Game", "With"), rows)


def due(session: Session) -> Timeline:
    campaign = session.as_gm()
    say = campaign.calendar().place.say
    stops = [
        Stop(say(each.when), f"{each.what}: {listing(each.names)}")
        for each in campaign.upcoming()[:MOST_DUES]
    ]
    return Timeline("Due next", stops)


def everything(session: Session) -> list[Shape]:
    kept = [grid for grid in [prepared(session)] if grid.rows]
    return [clock(session), characters(session), scenes_grid(session), *kept, due(session)]


def audit(session: Session) -> Audit:
    return checks.audit(session.as_gm())


def audit_shapes(found: Audit) -> Iterator[Shape]:
    entries = counted(found.replayed, "entry", "entries")
    if found.findings:
        text = f"Replayed {entries}, and changed nothing. These would now go otherwise."
        yield Remark(text, warning=True)
        rows = [(str(x.entry), str(x.scene), x.move, x.difference) for x in found.findings]
        yield Grid("Differences", ("Entry", "Scene", "Move", "Now"), rows)
    else:
        which = "every game's move" if found.changed else "every one"
        yield Remark(f"Replayed {entries}: today's rules settle {which} as it was settled.")
    if found.changed:
        changes = counted(found.changed, "start or change", "starts or changes")
        yield Remark(
            f"{changes} of the GM's followed an earlier release's rules for records, and stand."
        )


def dice(session: Session) -> list[Tally]:
    return checks.dice_report(session.as_gm())


def dice_shapes(tallies: Sequence[Tally]) -> Iterator[Shape]:
    if not tallies:
        yield Remark("No dice have been rolled yet.")
    for tally in tallies:
        faces = list(tally.seen)
        width = ceil(len(faces) / 10) if len(faces) > 20 else 1  # a d100 reads better in tens
        groups = [faces[at : at + width] for at in range(0, len(faces), width)]
        rows = [
            (
                f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0]),
                str(sum(tally.seen[face] for face in group)),
                f"{sum(tally.expected[face] for face in group):.1f}",
            )
            for group in groups
        ]
        source = "typed" if tally.typed else "rolled by vade"
        title = f"{tally.die}, {source}: {counted(sum(tally.seen.values()), 'roll')}"
        yield Grid(title, ("Shows", "Seen", "Expected"), rows)
