"""No page shows a path, a key or terminal syntax unless it was asked for."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from faces.web.driving import Table
from helpers import jargon_in

from vade import systems

NOT_PAGES = re.compile(r"keys=|events|export|backup|transcript|portrait|\.toml|/file")
ADDRESSES = re.compile(r"https://\S+|(?:[A-Z]:\\|(?<!\S)/)\S+")  # of a site, or of a folder
SPOKEN = ("placeholder", "title", "aria-label", "alt")


def said_on(soup):
    """All that a page shows or reads out, but for its links."""
    for unsaid in soup.select("script, style, .link"):
        unsaid.decompose()
    yield from soup.stripped_strings
    yield from (tag[key] for key in SPOKEN for tag in soup.select(f"[{key}]"))


def walk(server, home):
    """Each kind of page that a link leads to, with what it says."""
    waiting, seen = [home], set()
    while waiting:
        address = waiting.pop()
        answer = server.http.get(address, follow_redirects=True)
        if "text/html" not in answer.headers["content-type"]:
            continue
        soup = BeautifulSoup(answer.text, "html.parser")
        for link in soup.select("a[href]"):
            target = urljoin(home, link["href"]).partition("#")[0]
            kind = re.sub(r"(characters?/\w+/).*", r"\1", urlsplit(target).path)
            if target.startswith(home) and kind not in seen and not NOT_PAGES.search(target):
                seen.add(kind)
                waiting.append(target)
        yield address.removeprefix(home), list(said_on(soup))


@pytest.mark.soak
def test_every_page_of_the_gm_and_of_a_player_is_in_words(tmp_path):
    with Table(tmp_path / "table.vade") as server:
        numbers = [server.game(name) for name in systems.names()]
        player = server.seat(numbers[0], "selenim")
        pages = [
            page for home in (server.gm, server.players, player) for page in walk(server, home)
        ]
    assert len(pages) > 30
    said = {(path, ADDRESSES.sub("", text)) for path, texts in pages for text in texts}
    found = {(path, text) for path, text in said if jargon_in(text)}
    assert sorted(found) == []
