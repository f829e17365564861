"""Programs written against a release go on working."""

import asyncio
from pathlib import Path

import pytest
from release import surface
from release.command import RELEASES, attempt, differences, each_recorded, last_recorded_by, replay
from release.guild import meeting

import vade

GAMES = each_recorded("surface", "games")
PROGRAMS = [(each, name) for each in RELEASES for name in last_recorded_by(each, "programs")]


def test_every_command_takes_what_it_did(described):
    commands, faults = surface.commands(), {}
    for line, then in described["commands"].items():
        assert line in commands
        now = commands[line]
        for name, option in then["options"].items():
            faults[line, name] = surface.narrowed(option, now["options"].get(name))
        arguments = dict(enumerate(now["arguments"]))
        for place, argument in enumerate(then["arguments"]):
            faults[line, place] = surface.narrowed(argument, arguments.pop(place, None))
        added = arguments | {x: o for x, o in now["options"].items() if x not in then["options"]}
        faults[line, "newly required"] = [name for name in added if added[name]["required"]]
    assert not {where: fault for where, fault in faults.items() if fault}


def test_every_slash_command_takes_what_it_did(described):
    async def synced():
        async with meeting() as guild:
            return surface.slash_commands(await guild.commands())

    commands, faults = asyncio.run(synced()), {}
    for name, then in described["slash"].items():
        assert name in commands
        now = commands[name]
        faults |= {(name, key): surface.narrowed(then[key], now.get(key)) for key in then}
        faults[name, "newly required"] = [x for x in now if x not in then and now[x]["required"]]
    assert not {where: fault for where, fault in faults.items() if fault}


@pytest.mark.parametrize(("release", "game"), GAMES)
def test_every_field_has_its_default_and_takes_its_values(release, game):
    for path, field in last_recorded_by(release, "games", game, "fields").items():
        if "default" in field:
            assert not differences(field["default"], surface.read_default(game, path), path)
        for given, read in field["takes"]:
            assert not differences(read, surface.read_given(game, path, given), path)


@pytest.mark.parametrize(("release", "game"), GAMES)
def test_every_short_path_reaches_the_same_field(release, game):
    for short, aim in last_recorded_by(release, "games", game, "short").items():
        brief, whole = (f"{path}={aim['value']}" for path in (short, aim["path"]))
        meant = surface.after_set(game, whole)
        assert meant, whole
        assert surface.after_set(game, brief) == meant, brief
        assert surface.after_override(game, brief) == surface.after_override(game, whole), brief


@pytest.mark.parametrize(("release", "program"), PROGRAMS)
def test_programs_get_the_same_answers(described, program):
    assert not replay(described["programs"][program])


def test_an_error_goes_to_standard_error():
    status, out, errors = attempt("odds exorcism.toml --set exorcist.ego=many --json")
    assert (status, out) == (2, "")
    assert "exorcist.ego" in errors


def test_the_library_gives_the_commands_odds(described):
    for step in described["programs"]["odds"][:4]:
        then, file = step["gives"]["printed"], step["run"].split()[1]
        odds = vade.odds(vade.load(Path(file)))
        assert odds.value == pytest.approx(then.get("value"), abs=1e-9)
        for key in ("outcomes", "means", "facts"):
            assert not differences(then[key], dict(getattr(odds, key)), key)


@pytest.mark.parametrize(("release", "game"), GAMES)
def test_the_library_loads_an_example_that_cannot_be_changed(game):
    scene = vade.load(game)
    with pytest.raises((AttributeError, TypeError, ValueError)):
        scene.calendar.latitude = 0


def test_the_library_raises_its_own_error():
    with pytest.raises(vade.VadeError):
        vade.load("blank-exorcism.toml")
