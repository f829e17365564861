"""Stirring and sensing emotions: persuasion, dowsing and dream sending (A14, A15)."""

from collections.abc import Sequence

from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.moves import this_move
from vade.core.phrases import FieldName, Phrase, typed_or
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Dowse, Dream, Persuade
from vade.systems.assuaging.rules import herd, impressions, khaiba
from vade.systems.assuaging.rules.chance import roll_intensity, trait_term
from vade.systems.assuaging.rules.obstacles import Obstacle, out_of_reach
from vade.systems.assuaging.rules.percentile import SUCCESSES, Check, check


def persuade(scene: Assuaging, move: Persuade, table: Table) -> Assuaging:
    """She rolls Persuasion, or another skill, plus her trait in the emotion aimed at (A14)."""
    her, victim = scene.selenim, herd.one(scene, move.victims)
    _check_aim(victim, move)
    if move.skill is None:
        skill = _skill(field_name(Selenim, "persuasion"), her.persuasion, move.persuasion)
        scene = scene.but(selenim=her.but(persuasion=skill.value))
    else:
        skill = Term("skill", move.skill)
    emotion = move.emotion if move.emotion else victim.emotion
    terms = (skill, trait_term(her, emotion), this_move(move.bonus))
    about = () if move.emotion else (victim.part,)  # the sums then name their own emotion
    test = Check(her.roller, "to persuade", "A14", terms, scene.rulings.criticals, about)
    if check(test, table) not in SUCCESSES:
        table.tell("A14", Phrase("{} is unmoved.", victim))
        return scene
    return _stirred(scene, victim, move, table)


def _check_aim(victim: Victim, move: Persuade) -> None:
    """She must aim at an emotion, at a higher Intensity, or at both (A14)."""
    if move.emotion is None and move.intensity is None:
        aims = typed_or("emotion=NAME, intensity=N", "an emotion, an Intensity")
        raise Missing(Phrase("Say what she aims at: {} or both.", aims), field="emotion")
    if move.intensity is None or victim.intensity == "random":
        return
    if move.intensity > victim.intensity:
        return
    if move.intensity == victim.intensity and move.emotion and not victim.feels(move.emotion):
        return  # another emotion, as strong as the last
    message = Phrase("{} is at {}. Name a higher Intensity (A14).", victim, victim.intensity)
    raise IllegalMove(message, field="intensity", about=(victim.part,))


def _stirred(scene: Assuaging, victim: Victim, move: Persuade, table: Table) -> Assuaging:
    """The victim takes the emotion that she aimed at, and any Intensity that the GM named (A14)."""
    stirred = Phrase("{} is stirred.", victim)
    if move.emotion:
        victim = victim.but(emotion=move.emotion)
        scene = impressions.after_sensing(scene, victim, move.emotion)
    news = Phrase("{} now feels {}.", victim, move.emotion or "it more strongly")
    table.tell("A14", news, about=(SELENIM,), otherwise=stirred)
    if move.intensity is not None:  # which is told as any change to a record is (T6)
        victim = victim.but(intensity=move.intensity)
    return scene.with_victims(victim)


def dowse(scene: Assuaging, move: Dowse, table: Table) -> Assuaging:
    """She perceives a mortal's emotion, and its Intensity if she has a trait in it (A15)."""
    victim = herd.one(scene, move.victims)
    if victim.kind != "mortal":
        raise Obstacle("A15", "no mortal", "so dowsing shows nothing").refusal(scene, victim)
    scene, works = _cast(scene, move, victim, "to dowse", [], table)
    if not works:
        return scene
    seen = Phrase("She perceives {} in {}", victim.emotion or "no clear emotion", victim)
    intensity = None
    if scene.selenim.trait(victim.emotion) > 0:
        rated = victim.intensity
        intensity = roll_intensity((victim.part,), table) if rated == "random" else rated
        victim = victim.but(intensity=intensity)  # what she learns must stay true
        seen = Phrase("{}, at Intensity {}", seen, intensity)
    news = Phrase("{}. It comes to her as colour or, by Tenebrae, as music.", seen)
    table.tell("A15", news, about=(SELENIM,))
    return impressions.after_sensing(scene, victim, victim.emotion, intensity).with_victims(victim)


def dream(scene: Assuaging, move: Dream, table: Table) -> Assuaging:
    """She gives a dreamer an emotion, and her trait in it adds to the roll (A15)."""
    victim = herd.one(scene, move.victims)
    if not victim.dreaming:
        raise Obstacle("A15", "not dreaming", "and must be asleep or drugged").refusal(
            scene, victim
        )
    trait = trait_term(scene.selenim, move.emotion)
    scene, works = _cast(scene, move, victim, "to send a dream", [trait], table)
    if not works:
        return scene
    news = Phrase("{} dreams, and now feels {}.", victim, move.emotion)
    table.tell("A15", news, about=(SELENIM,))
    scene = impressions.after_sensing(scene, victim, move.emotion)
    return scene.with_victims(victim.but(emotion=move.emotion))


def _cast(
    scene: Assuaging,
    move: Dowse | Dream,
    victim: Victim,
    why: str,
    added: Sequence[Term],
    table: Table,
) -> tuple[Assuaging, bool]:
    """Roll her Casual Magic, and say whether it works. In Khaiba it always does (A15, A23)."""
    her = scene.selenim
    if too_far := out_of_reach(scene, victim):
        raise too_far.refusal(scene, victim)
    if her.in_khaiba:
        table.tell("A23", "In Khaiba she needs no roll.")
        return scene, True
    skill = _skill(field_name(Selenim, "casual_magic"), her.casual_magic, move.casual_magic)
    her = her.but(casual_magic=skill.value)
    terms = (skill, *added, this_move(move.bonus))
    grade = check(Check(her.roller, why, "A15", terms, scene.rulings.criticals), table)
    if grade not in SUCCESSES:
        table.tell("A15", Phrase("Her magic does not reach {}.", victim))
    if grade == "fumble":
        her = khaiba.after_fumble(her, table)
    return scene.but(selenim=her), grade in SUCCESSES


def _skill(name: FieldName, known: int | None, given: int | None) -> Term:
    """Her chance with a skill: as her sheet has it or, the first time, as the move gives it."""
    key, label = name
    if known is None:
        if given is None:
            how = typed_or(f"Give it as {key}=N.", "Give it with this move.")
            question = Phrase("What is her percent chance with {}? {}", label, how)
            raise Missing(question, field=key)
        return Term(label, given)
    if given is not None and given != known:
        message = f"Her {label} is {known}. The GM can change it: set selenim.{key}={given}"
        raise BadInput(message, field=key, about=(SELENIM,))
    return Term(label, known)
