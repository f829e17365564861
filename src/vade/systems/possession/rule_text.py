"""The rules in brief: what the source says, and then what is ours.

Each gap, such as {die}, takes a house number or a ruling.
"""

RULES = {
    "P1": "The entity has to be in energy form, or act through an essence fragment, and be beside "
    "its target. Only a living person or animal can be possessed.",
    "P2": "It can make one attempt in each melee round of 15 seconds.",
    "P3": "Entity and target each roll a d{die}, in that order. The target adds their save and "
    "everything from P5 to P9, without limit. The entity needs the higher total: a tie goes to "
    "the target. Our ruling: {natural_20}.",
    "P4": "Possession is immediate, and gives the entity complete control of the body. Our "
    "ruling: the target has resisted once every attempt has failed, or when the GM has the entity "
    "withdraw. Until it has withdrawn, the GM can give it one more round. Their modifier carries "
    "over between rounds unless the GM changes it.",
    "P5": "Each circumstance on the list helps or hinders the target, by its own figure. Our "
    "ruling: a circumstance counts once, and only if the GM ticks it. vade never assumes one "
    "because of another, or because of age or sex.",
    "P6": "Principled and scrupulous are good; unprincipled and anarchist are selfish; miscreant, "
    "aberrant and diabolic are evil. Our ruling: when both alignments are given, vade compares "
    "their groups. Two of one group have the same alignment, good and evil are opposite, and any "
    "other pair is neither. Ticking that circumstance as well adds nothing.",
    "P7": "Going without sleep costs 1 at 12 hours, 2 at 24, 3 at 48 and 4 at 80. For other "
    "exhaustion the GM sets the penalty. Our ruling: hours that fall between the source's bands "
    "belong to the lower band, and only the worse of sleeplessness and exhaustion applies.",
    "P8": "A target who is down to half their hit points, by wounds or torture, is at -3, or at "
    "-4 below a quarter. The GM rates a debilitating illness from -2 to -4. Our ruling: "
    "{wounds_and_illness}.",
    "P9": "A target worn down by rituals, drugs or spells is at -3 after days of it, -4 after "
    "weeks, -5 after months and -6 after years. Or count -1 for each of the entity's "
    "will-controlling spells that they failed to resist in the past 72 hours. Our ruling: "
    "{softening}.",
    "P10": "Our ruling: a scene may not contradict itself. Nobody can be both alone and in "
    "company, or of both the same and the opposite alignment, and a ticked alignment must agree "
    "with P6.",
    "P11": "Our ruling: a scene may list up to 20 others whom the entity could take. Its "
    "surroundings are circumstances that count for everyone, once each, and P10 covers them too. "
    "Each round's attempt is on one person: whoever the GM picks. If the GM picks nobody, the "
    "entity's tactic decides: it tries either the target, or the weakest, who is the first of "
    "those with the lowest modifier. The odds follow the tactic. The first success ends the scene.",
    "P12": "A failed save against one of the entity's will-controlling spells counts for 72 hours, "
    "and one against horror frightens for 24. Our ruling: the GM dates such a save, and it "
    "wears off by the campaign's clock. Figures that the GM typed do not age. An entity in energy "
    "form has one body, so the GM is warned if it already holds a host, and may free them. A "
    "fragment can hold several.",
}
