"""A GM's first visit in Firefox: an example, a move, another's move arriving, and a switch."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

VADE = [sys.executable, "-m", "vade"]
PATIENCE = 90  # seconds
SETTLED = "#live[data-connected]:not([aria-busy])"


def start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(process.terminate)
    return process


def open_firefox(stack, profile):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        sys.exit("Firefox is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile.mkdir()
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    start(stack, command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    firefox = Marionette("127.0.0.1", port=port)
    firefox.raise_for_port(timeout=PATIENCE)
    firefox.start_session()
    return firefox


def play(firefox, link, campaign):
    passing = (errors.NoSuchElementException, errors.StaleElementException)
    wait = Wait(firefox, PATIENCE, ignored_exceptions=passing)

    def find(selector):
        return wait.until(
            lambda _: firefox.find_element(By.CSS_SELECTOR, selector), message=selector
        )

    def shows(text):
        wait.until(lambda _: text in firefox.find_element(By.TAG_NAME, "main").text, message=text)

    firefox.navigate(link)
    find('form[action="example/possession"] .primary').click()
    find(SETTLED)
    find(".obvious .go").click()
    shows("rolls d20")
    subprocess.run(
        [*VADE, "play", "-c", campaign],
        input=b"say From the terminal",
        check=True,
        stdout=subprocess.DEVNULL,
    )
    shows("From the terminal")
    firefox.navigate(f"{link}seats")
    find("#spectators .qr")
    firefox.navigate(f"{link}campaigns")
    find("#begin-name").send_keys("Another")
    find("[value=begin]").click()
    shows("What comes to the table tonight?")


with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
    os.environ["XDG_DATA_HOME"], campaign = folder, Path(folder, "c.vade")
    command = [*VADE, "serve", "-c", campaign, "--port", "0"]
    link = start(stack, command, stdout=subprocess.PIPE, text=True).stdout.readline().split()[1]
    play(open_firefox(stack, Path(folder, "profile")), link, campaign)
print("vade works in Firefox.")
