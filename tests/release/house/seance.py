from typing import ClassVar

from vade.house import Character, Die, Model, Move, Scene, System, Term, Turn, field


class Medium(Character):
    side = "medium"
    gift: int = field(1, "Gift", "Added to each call", low=0, high=10)


class Spirit(Character):
    side = "spirit"
    spite: int = field(0, "Spite", "Added to each reply", low=0, high=10)


class State(Model):
    rapport: int = field(0, "Rapport", low=-3, high=3)


class Seance(Scene):
    medium: Medium = field(Medium, "Medium")
    spirit: Spirit = field(Spirit, "Spirit")
    state: State = field(State, "Under way", rare=True)


class Call(Move):
    """Both roll d6, and the rapport moves one step towards the winner."""


class SeanceSystem(System[Seance]):
    name, title, summary = "seance", "Seance", "A medium coaxes a spirit to speak."
    example = 'system = "seance"\nmedium.name = "Madame Ora"\nspirit.name = "The Knocker"\n'
    scene, moves, gm_sides = Seance, (Call,), ("spirit",)
    outcomes: ClassVar = {"answered": "Answered", "silent": "Silent"}
    rules: ClassVar = {"S1": "Each call moves the rapport by 1. It ends at 3 or -3."}

    def turn(self, scene):
        if outcome := {3: "answered", -3: "silent"}.get(scene.state.rapport):
            return Turn("The candles are out", {}, outcome=outcome)
        return Turn("The circle waits", {Call: ("medium",)}, "medium", obvious=Call)

    def play(self, scene, move, table):
        call = table.roll(Die(6), scene.medium.roller, "to call", "S1") + scene.medium.gift
        table.explain(added=[Term("gift", scene.medium.gift)])
        reply = table.roll(Die(6), scene.spirit.roller, "to refuse", "S1") + scene.spirit.spite
        table.explain(added=[Term("spite", scene.spirit.spite)])
        rapport = scene.state.rapport + (1 if call > reply else -1)
        table.tell("S1", f"The rapport is {rapport}.")
        return scene.but(state=State(rapport=rapport))


system = SeanceSystem()
