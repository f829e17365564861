"""One character's STUN: losing it, being knocked out, and Recoveries (X24, X25, X27)."""

from typing import NamedTuple

from vade.systems.exorcism.fields import Exorcist, Foe, Out, Possessor


class Stun(NamedTuple):
    """What becomes of the STUN that someone has `lost`. Play and the odds both go through here."""

    full: int
    rec: int

    def ending(self, lost: int) -> Out | None:
        """At 0 STUN or less they are knocked out (X24)."""
        return "knocked_out" if lost >= self.full else None

    def after_turn(self, lost: int) -> int:
        """A Recovery gives back their REC, up to their full STUN (X25)."""
        return max(0, lost - self.rec)


def stun_of(who: Exorcist | Foe) -> Stun:
    return Stun(who.stun, who.rec)


def stun_left(who: Exorcist | Foe) -> int:
    return who.stun - who.stun_lost


def host_stun_left(possessor: Possessor) -> int | None:
    """That of the body that it is in, if the GM keeps count of it (X27)."""
    return None if possessor.host_stun is None else possessor.host_stun - possessor.host_stun_lost
