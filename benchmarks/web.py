"""How soon a move reaches 200 pages, what it sends the GM, and what a page takes to load.

Run: python benchmarks/web.py [PYTHON]
With the Python of another installation of vade, the two tables take turns, side by side.
"""

import asyncio
import os
import platform
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urljoin, urlsplit

import httpx

VIEWERS, MOVES, PAUSE = 200, 40, 0.3
# Dice whose margins tie, so that the contest never ends.
ROUND = [("press", "12 13"), ("fight", "10 12")]
# Moves in the other games' examples.
OTHERS = {
    "possession": [("attempt", {"dice": "1 20"})],
    "purification": [("exchange", {"dice": "18 2 3"}), ("exchange", {"dice": "2 18 3"})],
    "assuaging": [("feed", {"victims": "Porter"}), ("advance", {"to": "tomorrow", "anyway": 1})],
}
NAMES = ("", "The other vade: ")
SWEEP = "plan?of=exorcism&tool=sweep&x=exorcist.tenacity&xs=0..20&y=possessor.ego&ys=11..30"


@contextmanager
def serving(python):
    with TemporaryDirectory() as folder:
        options = ["serve", "--campaign", str(Path(folder, "bench.vade")), "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        with subprocess.Popen([python, "-m", "vade", *options], cwd=folder, **pipes) as server:
            try:
                yield [server.stdout.readline().split()[1] for _ in range(2)]
            finally:
                server.kill()


class Viewer(asyncio.Protocol):
    """A bare socket, so that two hundred of them take little from the server's machine."""

    received, seen = b"", None

    @classmethod
    async def of(cls, link):
        url, loop = urlsplit(link), asyncio.get_running_loop()
        socket, viewer = await loop.create_connection(cls, url.hostname, url.port)
        socket.write(f"GET {url.path}events HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
        await viewer.has_seen()
        return viewer

    def data_received(self, data):
        self.received += data
        is_whole = self.received.endswith(b"\r\n\r\n\r\n")  # an event, and its chunk
        if self.seen and not self.seen.done() and is_whole and b"entry-" in self.received:
            self.seen.set_result(None)

    def has_seen(self):
        """Waits for an event that has something of the log."""
        self.seen = asyncio.get_running_loop().create_future()
        self.data_received(b"")
        return self.seen


class Table:
    def __init__(self, name, http, gm, players):
        self.name, self.http, self.gm, self.players = name, http, gm, players
        self.scene, self.viewers, self.took, self.sent = 0, [], [], []

    async def start(self, game):
        self.scene, self.took, self.sent = self.scene + 1, [], []
        await self.http.post(f"{self.gm}example/{game}")
        await asyncio.sleep(1)

    async def fill(self):
        await self.http.post(self.gm + "seats", data={"side": "exorcist"})
        await self.http.post(self.gm + "scene/1/move/skip")
        seats = await self.http.get(self.gm + "seats")
        self.seat = re.search(r'class="link" href="(.*?)"', seats.text)[1]
        for link in [self.gm, self.seat, *[self.players] * (VIEWERS - 2)]:
            self.viewers.append(await Viewer.of(link))
            await asyncio.sleep(0.01)  # one address may ask only so fast

    async def move(self, verb, form):
        """Note how long until the last viewer has it, and all that the GM is sent of it."""
        for viewer in self.viewers:
            viewer.received = b""
        began, address = perf_counter(), f"{self.gm}scene/{self.scene}/move/{verb}"
        made = await self.http.post(address, data=form, headers={"X-Live": "1"})
        assert made.status_code == 204, made.text
        # The seated player stays with the exorcism.
        viewers = self.viewers if self.scene == 1 else self.viewers[:1]
        await asyncio.wait_for(asyncio.gather(*(each.has_seen() for each in viewers)), 30)
        self.took.append(1000 * (perf_counter() - began))
        for _ in range(10):  # for the GM's second drawing, with the odds so far, if it is to come
            await asyncio.sleep(PAUSE)
            events = self.viewers[0].received.split(b"\r\n\r\n")
            if sum(b"data:" in event for event in events) > 1:
                break
        self.sent.append(len(self.viewers[0].received))

    def times(self):
        slow = quantiles(self.took, n=20)[-1]
        return f"median {median(self.took):.0f} ms, 95th percentile {slow:.0f} ms"

    def sizes(self):
        first, *later = (size / 1000 for size in self.sent)
        rest = (
            f", then a median of {median(later):.1f} and at most {max(later):.1f}" if later else ""
        )
        return f"{first:.1f} kB for the first{rest} (mark 10)"

    async def weight(self, link):
        """The page, and all that it or its scripts load. Its stream is one more request."""
        answers, urls = [], [link]
        for url in urls:  # grows as it goes
            answers.append(await self.http.get(url))
            named = re.findall(r'"((?:/static|\.)/[\w./]+)"', answers[-1].text)
            urls += {urljoin(url, name) for name in named} - set(urls)
        sent = sum(answer.num_bytes_downloaded for answer in answers) / 1000
        plain = sum(len(answer.content) for answer in answers) / 1000
        again = sum("immutable" not in answer.headers["cache-control"] for answer in answers)
        requests = f"{len(urls) + 1} requests, and {again + 1} the next time (mark 3)"
        return f"{sent:.0f} kB as sent, {plain:.0f} kB unpacked, {requests}"

    async def sweep_for_ever(self, done):
        while True:
            done.append((await self.http.get(self.gm + SWEEP)).is_success)


async def contest(tables):
    for table in tables:
        table.took, table.sent = [], []
    for verb, dice in islice(cycle(ROUND), MOVES):
        for table in tables:
            await table.move(verb, {"dice": dice})


async def measure(links):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        tables = [Table(name, http, *each) for name, each in zip(NAMES, links, strict=False)]
        for table in tables:
            await table.start("exorcism")
            await table.fill()
        await contest(tables)
        for table in tables:
            print(f"{table.name}a move to {VIEWERS} pages: {table.times()}")
            print(f"{table.name}sent to the GM for a move of exorcism: {table.sizes()}")
            print(f"{table.name}the GM's page, with a full log: {await table.weight(table.gm)}")
            print(f"{table.name}a player's: {await table.weight(table.seat)}")
        ours, *other = tables
        for table in other:
            ratio = median(table.took) / median(ours.took)
            print(f"A move arrives {ratio:.1f} times as fast (mark 2, against 722860a)")
        sweeping = asyncio.create_task(ours.sweep_for_ever(done := []))
        await contest([ours])
        sweeping.cancel()
        print(f"a move during {sum(done)} sweeps of 420 points: {ours.times()}")
        for game, moves in OTHERS.items():
            await ours.start(game)
            for verb, form in moves:
                await ours.move(verb, form)
            print(f"sent to the GM for a move of {game}: {ours.sizes()}")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with ExitStack() as servers:
        pythons = [sys.executable, *sys.argv[1:2]]
        asyncio.run(measure([servers.enter_context(serving(python)) for python in pythons]))
