"""A house rule that uses all of the documented `vade.house`. Never edit it to suit a release."""

from typing import ClassVar, Literal

from vade.house import (
    BadInput,
    Card,
    Character,
    Die,
    Fact,
    Grid,
    IllegalMove,
    Meter,
    Model,
    Move,
    Rulings,
    Scene,
    System,
    Table,
    Term,
    Turn,
    field,
    public,
    secret,
)

DAWN = 2


class Lamp(Model):
    oil: float = field(0.5, "Oil", low=0, high=1)
    lit: bool = field(True, "Lit")


class Watcher(Character):
    side = "watcher"
    nerve: int = field(..., "Nerve", "Added to each watch", low=0, high=5)
    motto: str | None = field(None, "Motto", longest=20, rare=True)
    charms: tuple[Literal["salt", "iron"], ...] = field((), "Charms")
    keepsakes: tuple[str, ...] = field((), "Keepsakes", longest=3)
    lamp: Lamp = field(Lamp, "Lamp")
    scars: int = field(0, "Scars", low=0, high=99, lasting=True)


class Haunt(Character):
    side = "haunt"
    dread: int = field(7, "Dread", low=2, high=12)
    mood: Literal["sullen", "raging"] = field("sullen", "Mood")


class VigilRulings(Rulings):
    ties: Literal["watcher", "haunt"] = field("watcher", "Ties", "V1: who wins one")


class State(Model):
    hours: int = field(0, "Hours", low=0, high=DAWN)
    broken: bool = field(False, "Broken")


class Vigil(Scene):
    watcher: Watcher = field(..., "Watcher")
    haunt: Haunt = field(Haunt, "Haunt")
    rulings: VigilRulings = field(VigilRulings, "Rulings", rare=True)
    state: State = field(State, "Under way", rare=True)


class KeepWatch(Move):
    """Roll 2d6 against the haunt's Dread."""

    help_given: int = field(0, "Help", low=0, high=5, gm=True)


class Doze(Move):
    """The GM lets an hour pass."""


def holds(watcher: Watcher, dread: int, help_given: int, wins_ties: bool, table: Table) -> bool:
    added = [Term("nerve", watcher.nerve), Term("help", help_given)]
    margin = table.roll(Die(6, 2), watcher.roller, "to stay calm", "V1") - dread
    margin += watcher.nerve + help_given
    held = margin > 0 or (margin == 0 and wins_ties)
    table.explain(
        target=[Term("dread", dread)],
        added=added,
        margin=margin,
        verdict="calm" if held else "shaken",
        about=("haunt",),
    )
    return held


class VigilSystem(System[Vigil]):
    name, title, summary = "vigil", "Vigil", "A watcher sits up with a haunt until dawn."
    source, unit, duel = "A house rule", "hour", True
    example = 'system = "vigil"\nwatcher = {name = "Wren", nerve = 1}\nhaunt.name = "Grey Lady"\n'
    scene, moves, gm_sides = Vigil, (KeepWatch, Doze), ("haunt",)
    outcomes: ClassVar = {"dawn": "Dawn", "broken": "Broken"}
    rules: ClassVar = {"V1": "Each hour, 2d6 plus Nerve must reach the Dread."}

    def ready(self, scene, before, table):
        if not scene.watcher.lamp.lit:
            raise BadInput("A vigil needs a lit lamp.")
        if before and before.haunt.mood != scene.haunt.mood:
            table.tell("V1", "The air changes.")
        return scene

    def turn(self, scene):
        if scene.state.broken or scene.state.hours == DAWN:
            return Turn("It is over", {}, outcome="broken" if scene.state.broken else "dawn")
        moves = {KeepWatch: ("watcher",), Doze: ()}
        return Turn(prompt="The clock ticks", moves=moves, side="watcher", obvious=KeepWatch)

    def play(self, scene, move, table):
        watcher, later = scene.watcher, scene.state.but(hours=scene.state.hours + 1)
        if isinstance(move, Doze):
            if scene.haunt.mood == "raging":
                raise IllegalMove("Nobody could sleep through that.")
            return scene.but(state=later)
        wins_ties = scene.rulings.ties == "watcher"
        if table.settle(holds, watcher, scene.haunt.dread, move.help_given, wins_ties):
            text = f"{watcher.called} outlasts a {scene.haunt.mood} haunt."
            table.tell("V1", text, about=("haunt",), otherwise="An hour passes.")
            return scene.but(state=later)
        return scene.but(
            watcher=watcher.but(scars=watcher.scars + 1), state=scene.state.but(broken=True)
        )

    def view(self, scene):
        yield public(Meter("Hours kept", scene.state.hours, DAWN))
        yield public(Fact("Lamp", "burning low"))
        yield public(Grid("Carried", ("Charm",), [(each,) for each in scene.watcher.charms]))
        temper = [Fact("Temper", f"quite {scene.haunt.mood}")]
        yield secret(Card(scene.haunt.called, "The haunt", temper), "haunt")

    def state(self, scene):
        return {"hours": scene.state.hours, "scars": scene.watcher.scars}

    def facts(self, scene):
        return {"needs": scene.haunt.dread - scene.watcher.nerve}


system = VigilSystem()
