"""Everything that vade refuses, in words meant for the person at the table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from vade.core.phrases import PLAIN, Phrase, Text, Wording
from vade.core.text import clean


class VadeError(Exception):
    """A refusal that changed nothing.

    `field` is the path of the value at fault. `about` names the secrets that the message gives
    away, and `otherwise` is what someone who may not know them is told.
    """

    def __init__(
        self,
        message: Text,
        *,
        field: str | None = None,
        about: tuple[str, ...] = (),
        otherwise: Text = "That cannot be done now. The GM can see why.",
    ) -> None:
        self.phrase = Phrase.of(message).as_sentence() if isinstance(message, Phrase) else message
        self.field = clean(field) if field else None
        self.where = ""
        self.about = about
        self.otherwise = otherwise
        super().__init__(self.message)

    @property
    def message(self) -> str:
        return self.worded(PLAIN)

    def worded(self, wording: Wording) -> str:
        return clean(wording.refusal(Phrase.of(self.phrase).worded(wording)))

    def __reduce__(self) -> tuple[object, ...]:
        """Subclasses take other arguments, so a copy in another process is made without them."""
        return type(self).__new__, (type(self), self.message), vars(self)

    def __str__(self) -> str:
        return ": ".join(part for part in (self.where, self.field, self.message) if part)

    @property
    def faults(self) -> Sequence["VadeError"]:
        """Each thing that is wrong, for a face that can show several at once."""
        return (self,)


class BadInput(VadeError):
    """A file, value or line that cannot be understood."""


class Missing(BadInput):
    """A move lacks the argument named by `field`, so a face may ask for it."""


class BadFields(BadInput):
    """All the faults of one form. Where only one can be shown, it is the first."""

    def __init__(self, faults: Sequence[VadeError]) -> None:
        super().__init__(faults[0].phrase, field=faults[0].field)
        self._faults = tuple(faults)

    @property
    def faults(self) -> Sequence[VadeError]:
        return self._faults


class IllegalMove(VadeError):
    """A well-formed move that the rules or the seats forbid now."""


class Conflict(VadeError):
    """Someone else moved first."""


class TooLarge(VadeError):
    """A request past a stated limit."""


class FileTooLarge(TooLarge):
    """A file with more bytes than its kind may have."""

    def __init__(self, largest: int) -> None:
        super().__init__(f"The file is over the limit of {largest // 10**6} MB.")


class RuleFault(VadeError):
    """A house rule is missing, has a mistake, or no longer fits what was played under it."""


class CampaignError(VadeError):
    """The campaign file cannot be read or written."""


@contextmanager
def located(where: str = "", *, under: str = "") -> Iterator[None]:
    """Give errors the file or line `where` they arose, or the path that their field is `under`."""
    try:
        yield
    except VadeError as error:
        error.where = ": ".join(part for part in (clean(where), error.where) if part)
        error.field = ".".join(part for part in (under, error.field) if part) or None
        raise
