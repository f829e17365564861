"""A real `vade serve`, used as a browser without scripts would use it."""

import subprocess
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import urlsplit

import httpx
from release.command import CAMPAIGN, VADE, environment


@contextmanager
def serving(campaign=CAMPAIGN):
    command = [*VADE, "serve", "--campaign", campaign, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as server:
        try:
            printed = dict(server.stdout.readline().strip().split(": ") for _ in range(2))
            gm, players = urlsplit(printed["GM"]), urlsplit(printed["Players"])
            with httpx.Client(base_url=f"http://{gm.netloc}", timeout=60, trust_env=False) as http:
                yield Table(http, gm.path, players.path)
        finally:
            server.kill()


class Table:
    """Links are paths, `/t/TOKEN/`, since the port changes."""

    def __init__(self, http, gm, players):
        self.http, self.gm, self.players = http, gm, players

    def get(self, link, address=""):
        return self.http.get(link + address, follow_redirects=True)

    def form(self, link, address, verb):
        """The address and hidden fields of a page's form for a move, or None if it has none.

        This alone relies on the markup, which may change.
        """
        forms = _Forms(self.get(link, address).text).forms
        return next((form for form in forms if form[0].endswith(f"/{verb}")), None)

    def send(self, link, form, **typed):
        address, hidden = form
        return self.http.post(link + address, data=hidden | typed)


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.forms.append((given.get("action", ""), {}))
        elif tag == "input" and given.get("type") == "hidden":
            self.forms[-1][1][given["name"]] = given.get("value", "")
