"""The rules in brief: what the source says, and then what is ours.

Each gap, such as {attack_die}, takes a house number or a ruling.
"""

RULES = {
    "U1": "Purifying takes an Angelic Pact of the right kind. An attacker without one can end the "
    "possession only by killing the host, so they cannot mean to purify, and the possessed cannot "
    "submit to them.",
    "U2": "In an exchange both roll a d{attack_die} and add their modifier, the attacker first. "
    "Whoever is higher lands an attack. Our ruling: nothing comes of a tie.",
    "U3": "A strong win rolls a plain d{effect_die} for the effect, and a weak one has none. The "
    "mark of a strong win is {effect_from}. Our ruling: {effect_on}.",
    "U4": "The effect is no wound on {band_0}, an injury on {band_1}, purification on {band_2} and "
    "a culling (a death) on {band_3}. For anyone who does not mean to purify, purification is an "
    "injury too. The source warns that the attempt can be fatal. Our ruling: that warning means "
    "the roll that culls, and a purifier's low rolls leave no wound either.",
    "U5": "An injury is rolled on the loser's injury table. Our ruling: the source's tables were "
    "not published with it, so you bring your own or ask for vade's. It is rolled with the dice "
    "that it is written for: one die, several added (2d6), or d66. Weights make one die of as many "
    "sides as they add up to, and a plain list one with a side for each row. With no table the "
    "injury is only counted, and the GM may describe it. Injuries alter no roll unless the GM "
    "changes a modifier.",
    "U6": "The fight ends only when the possessed is purified, submits (and is purified) or is "
    "culled, when the attacker is culled, or when either or both flee. Our ruling: it takes no "
    "roll to submit or to flee.",
    "U7": "After a culling the law asks two questions, which the GM answers. If the dead troll "
    "bore a ritual or a pact, and had not broken the law by using it unjustly, the killing was "
    "illegal, though not a culling offence. If it was done for the sake of such a ritual or pact, "
    "everyone involved is treated as a murderer: arrested, with lethal force if need be, and "
    "jailed.",
    "U8": "Our ruling: the odds assume a fight to the end, unless the tactics have a side flee, "
    "or the possessed submit, after 1 to 50 injuries. The possessed cannot plan on both, and "
    "submitting needs a pact.",
    "U9": "Our ruling: when no exchange could ever have an effect, the fight can never end. The "
    "odds then show a stalemate (undecided), and give no averages.",
}
