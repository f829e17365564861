"""The selects in which a GM ticks any of a field's choices."""

from math import ceil
from typing import Any

from discord import ui

from vade.core.schema.fields import Spec, leaves
from vade.core.text import listed, sentence
from vade.faces.discord import figures
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.controls import MOST_OPTIONS, Row, select_option
from vade.faces.discord.markup import clip, escape
from vade.faces.discord.messages import Post


def list_fields(here: ChannelScene) -> list[tuple[str, Spec]]:
    """The fields that take any of a list of choices, by path."""
    fields = leaves(here.system.scene)
    return [(path, spec) for path, spec in fields if spec.kind == "choices" and not spec.hidden]


def list_at(here: ChannelScene, which: str) -> figures.Figure:
    """By its place, or by its number among `list_fields`, which posted buttons rely on."""
    return figures.at(here, list_fields(here)[int(which)][0] if which.isdigit() else which)


def pages(spec: Spec) -> list[list[str]]:
    """The choices, shared evenly between as few selects as will hold them."""
    words = [str(choice) for choice in spec.choices[: 4 * MOST_OPTIONS]]
    each = ceil(len(words) / ceil(len(words) / MOST_OPTIONS))
    return [words[at : at + each] for at in range(0, len(words), each)]


def picker(here: ChannelScene, which: str) -> Post:
    _, spec, title, value = list_at(here, which)
    ticked, rows = list(map(str, value or ())), list[Row]()
    for page, words in enumerate(pages(spec)):
        labels = [sentence(word.replace("_", " ")) for word in words]
        menu = ui.Select[Any](
            custom_id=here.control("pick", f"{which}.{page}").id,
            placeholder=clip(f"{labels[0]} … {labels[-1]}", 150),
            required=False,
            min_values=0,
            max_values=len(words),
            options=[
                select_option(label, word, str(spec.meanings.get(word, "")), word in ticked)
                for label, word in zip(labels, words, strict=True)
            ],
        )
        rows.append([menu])
    now = listed([word.replace("_", " ") for word in ticked], most=40) or "none"
    text = f"**{escape(title, 300)}**: {escape(now)}\n-# Each change is saved as you make it."
    return Post(text, rows=[*rows, [here.control("gm").button("Done", "primary")]])
