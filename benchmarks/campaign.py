"""How a campaign's cost grows with its journal, its herd and the span of an advance."""

from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from vade.app.screens.logs import log
from vade.app.screens.seat_view import screen
from vade.campaign.campaign import Campaign
from vade.core.views.visibility import GM
from vade.inputs import scene_files, typed_lines


def play(campaign, number, line):
    position = campaign.position(number)
    move, args, dice = typed_lines.parse(position.system, line)
    return campaign.play(number, typed_lines.make_move(move, args), dice, follows=position.head)


def journal(folder):
    """Open the file, make a move, and build what the GM then sees."""
    paths = {entries: folder / f"{entries}.vade" for entries in (100, 100_000)}
    for entries, path in paths.items():
        with Campaign(path, create=True) as campaign, campaign.store.transaction(write=True):
            number = campaign.start(scene_files.example("purification")).scene
            for _ in range(entries - 1):
                play(campaign, number, "exchange 2 3")
        print(f"{entries:,} entries: {path.stat().st_size / entries:,.0f} bytes an entry")
    times = {entries: [] for entries in paths}
    for _ in range(50):
        for entries, path in paths.items():
            started = perf_counter()
            with Campaign(path) as campaign:
                play(campaign, campaign.latest(), "exchange 2 3")
                position = campaign.position(campaign.latest())
                screen(position, GM), log(campaign.log(position.number, 20), position.sight(GM))
            times[entries].append(perf_counter() - started)
    few, many = (1e3 * median(each) for each in times.values())
    print(f"Open and move: {few:.1f} ms at 100, {many:.1f} ms at 100,000: {many / few:.2f} times")


def herd(hurt):
    """1,000 victims. If `hurt`, each is 1 to 17 short of Solar-Ka, and half are contaminated."""
    random = Random(1)
    victims = [
        {"name": f"Victim {number}", "solar_ka": 18, "max_solar_ka": 18, "emotion": "fear"}
        for number in range(1000)
    ]
    for number, victim in enumerate(victims if hurt else ()):
        victim["solar_ka"] = random.randint(1, 17)
        victim["black_moon"] = number % 2 * random.randint(1, victim["solar_ka"])
    selenim = {"name": "Ysolde", "core": 100, "sheltered": True}
    return scene_files.draft({"system": "assuaging", "selenim": selenim, "victims": victims})


def growth(folder):
    with Campaign(path := folder / "herd.vade", create=True, seed=1) as campaign:
        number, sizes, times = campaign.start(herd(hurt=False)).scene, [], []
        for victim in range(200):
            sizes += [path.stat().st_size] * (victim % 100 == 0)
            started = perf_counter()
            play(campaign, number, f'feed "Victim {victim}"')
            times.append(perf_counter() - started)
    first, second = (sizes[1] - sizes[0]) / 100, (path.stat().st_size - sizes[1]) / 100
    print(
        f"A herd of 1,000: {sizes[0] / 1e6:.1f} MB, then {first:,.0f} bytes a feeding for 100, "
        f"and {second:,.0f} for the next 100; {1e3 * median(times):.0f} ms a feeding"
    )


def advance(folder):
    for years in (10, 100):
        with Campaign(folder / f"{years}-years.vade", create=True, seed=1) as campaign:
            number, started = campaign.start(herd(hurt=True)).scene, perf_counter()
            play(campaign, number, f"advance by={years}y")
            print(f"Advance {years} years with 1,000 victims: {perf_counter() - started:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in (advance, growth, journal):
            part(Path(scratch))
