"""The answer to one request. News of play is no part of it, and goes by the outbox."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vade.faces.discord.context import Context
from vade.faces.discord.messages import Form, Post

Step = Callable[[Context], "Reply"]  # the work that answers a request


@dataclass(frozen=True)
class Reply:
    """`update` replaces the message that was clicked. `panel` does so only if that one is private.

    A panel is kept fresh if `panel_of` has its scene's mark. `then` is more to do once this is
    sent. It may solve, unless `then_writes`.
    """

    private: Post | None = None
    public: Sequence[Post] = ()
    update: Post | None = None
    panel: Post | None = None
    panel_of: int | None = None
    form: Form | None = None
    then: Step | None = None
    then_writes: bool = False


def private_reply(text: str) -> Reply:
    return Reply(private=Post(text))
