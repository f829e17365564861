"""Stirring and sensing emotions: persuasion, dowsing and dream sending (A14, A15)."""

from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.moves import this_move
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.text import fold
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Dowse, Dream, Persuade
from vade.systems.assuaging.rules import herd
from vade.systems.assuaging.rules.feeding import roll_intensity
from vade.systems.assuaging.rules.percentile import GOOD, Check, check
from vade.systems.assuaging.rules.points import khaiba_point


def _skill(scene: Assuaging, key: str, given: int | None) -> tuple[Assuaging, Term]:
    """Her chance with a skill, which is asked for once and then remembered."""
    known, label = getattr(scene.selenim, key), specs(Selenim)[key].label
    if known is None and given is None:
        raise Missing(f"What is her percent chance with {label}? Give it as {key}=N.", field=key)
    if known is not None and given not in (None, known):
        message = f"Her {label} is {known}. The GM can change it: set selenim.{key}={given}"
        raise BadInput(message, field=key, about=(SELENIM,))
    chance = given if known is None else known
    return scene.but(selenim=scene.selenim.but(**{key: chance})), Term(label, chance or 0)


def persuade(scene: Assuaging, move: Persuade, table: Table) -> Assuaging:
    victim = herd.one(scene, move.victims)
    if move.emotion is None and move.intensity is None:
        raise Missing("Say what she aims at: emotion=NAME, intensity=N or both.", field="emotion")
    if move.intensity is not None and victim.intensity != "random":
        turns = move.emotion and fold(move.emotion) != fold(victim.emotion or "")
        if move.intensity < victim.intensity or (move.intensity == victim.intensity and not turns):
            message = f"{victim.name} is at {victim.intensity}. Name a higher Intensity (A14)."
            raise IllegalMove(message, field="intensity", about=(VICTIMS,))
    skill = Term("skill", move.skill or 0)
    if move.skill is None:
        scene, skill = _skill(scene, "persuasion", move.persuasion)
    her, emotion = scene.selenim, move.emotion or victim.emotion
    terms = skill, Term(f"trait in {emotion}", her.trait(emotion)), this_move(move.bonus)
    about = () if move.emotion else (VICTIMS,)
    if (
        check(Check(her.roller, "to persuade", "A14", terms, scene.rulings.criticals, about), table)
        not in GOOD
    ):
        table.tell("A14", f"{victim.name} is unmoved.")
        return scene
    intensity = victim.intensity if move.intensity is None else move.intensity
    strength = "" if intensity == "random" else f", at Intensity {intensity}"
    text = f"{victim.name} now feels {emotion or 'more strongly'}{strength}."
    table.tell("A14", text, about=(VICTIMS,), otherwise=f"{victim.name} is stirred.")
    return scene.with_victims(victim.but(emotion=emotion, intensity=intensity))


def _cast(
    scene: Assuaging, move: Dowse | Dream, victim: Victim, trait: Term, table: Table
) -> tuple[Assuaging, bool]:
    """Whether her Casual Magic works. In Khaiba it always does (A23)."""
    if too_far := herd.out_of_reach(scene.selenim, victim):
        raise too_far.refusal(scene, victim)
    if scene.selenim.in_khaiba:
        table.tell("A23", "In Khaiba she needs no roll.")
        return scene, True
    scene, skill = _skill(scene, "casual_magic", move.casual_magic)
    her, why = scene.selenim, "to dowse" if isinstance(move, Dowse) else "to send a dream"
    terms = skill, trait, this_move(move.bonus)
    grade = check(Check(her.roller, why, "A15", terms, scene.rulings.criticals), table)
    if grade not in GOOD:
        table.tell("A15", f"Her magic does not reach {victim.name}.")
    return scene.but(selenim=khaiba_point(her, table) if grade == "fumble" else her), grade in GOOD


def dowse(scene: Assuaging, move: Dowse, table: Table) -> Assuaging:
    victim = herd.one(scene, move.victims)
    if victim.kind != "mortal":
        raise herd.Bar("A15", "no mortal, so dowsing shows nothing").refusal(scene, victim)
    scene, works = _cast(scene, move, victim, Term("", 0), table)
    if not works:
        return scene
    seen = f"She perceives {victim.emotion or 'no clear emotion'} in {victim.name}"
    if scene.selenim.trait(victim.emotion):
        if victim.intensity == "random":  # what she learns must stay true
            victim = victim.but(intensity=roll_intensity(table))
        seen += f", at Intensity {victim.intensity}"
    table.tell("A15", f"{seen}, as colour or, by Tenebrae, as music.", about=(SELENIM,))
    return scene.with_victims(victim)


def dream(scene: Assuaging, move: Dream, table: Table) -> Assuaging:
    victim = herd.one(scene, move.victims)
    if not victim.dreaming:
        raise herd.Bar("A15", "not dreaming, and must be asleep or drugged").refusal(scene, victim)
    trait = Term(f"trait in {move.emotion}", scene.selenim.trait(move.emotion))
    scene, works = _cast(scene, move, victim, trait, table)
    if not works:
        return scene
    table.tell("A15", f"{victim.name} dreams, and now feels {move.emotion}.", about=(SELENIM,))
    return scene.with_victims(victim.but(emotion=move.emotion))
