"""All that the bot has to say in answer to one request."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from vade.faces.discord.context import Context
from vade.faces.discord.messages import Form, Post

Step = Callable[[Context], "Reply"]  # the work that answers a request


@dataclass(frozen=True)
class Reply:
    """`card` becomes the channel's one live card: in place if it has no text, else as a new post.
    The text of one that `is_filler` is added to the last post.

    `update` replaces the message that was clicked. `panel` does so only if that one is private,
    and so does a `page`, which stands in the panel's place until the GM goes back.
    A GM's panel is kept fresh, and `panel_of` is then its scene. `ping` is posted last.
    `elsewhere` has a step for each channel whose players are affected, to be taken there.
    `then` is more to do once this is sent, and `then_solves` says that it may be slow.
    """

    card: Post | None = None
    is_filler: bool = False
    public: Post | None = None
    ping: Post | None = None
    private: Post | None = None
    panel: Post | None = None
    panel_of: int | None = None
    page: Post | None = None
    update: Post | None = None
    form: Form | None = None
    elsewhere: Mapping[int, Step] = field(default_factory=dict)
    then: Step | None = None
    then_solves: bool = False


def private_reply(text: str) -> Reply:
    return Reply(private=Post(text))
