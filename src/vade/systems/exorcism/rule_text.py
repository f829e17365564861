"""The rules in brief: what the source says, and then what is ours.

Each gap, such as {goal}, takes a house number or a ruling.
"""

RULES = {
    "X1": "Anyone who knows or is convinced that someone is possessed may try an exorcism, if "
    "they can see them or have mental contact. Exorcism Levels and a faith skill are for "
    "Believers alone.",
    "X2": "Each side makes an EGO Roll: 9 + EGO/5, to the nearest whole number. All five kinds of "
    "skill level add to it, and so do the GM's bonus and named modifiers.",
    "X3": "Roll 3d6 at or under the target; the margin is the target minus the dice. A 3 never "
    "fails and an 18 never succeeds. Our ruling: on every 3d6 roll in this game, a 3 has a margin "
    "of at least 0, and an 18 misses by at least 1.",
    "X4": "A Believer may back their EGO Roll with a Knowledge Skill about their own faith. Our "
    "ruling: it is rolled before each of their EGO Rolls, in attack or defence, and a success "
    "adds half its margin, rounded up and at least 1. That formula is HERO's as we remember it. "
    "For one move, the mover may leave that roll out, or use another skill.",
    "X5": "When the exorcist presses and it defends, and only then, the possessor adds 1 for every "
    "{mind_control_step} points of Mind Control effect on its host, {mind_control_rounding}.",
    "X6": "A Turn is 12 one-second Segments, and a side has as many Phases in it as its SPD, "
    "spaced as on HERO's Speed Chart. When both act in one Segment, {order}. Our ruling: if they "
    "are equal, the exorcist is first.",
    "X7": "Our ruling: play begins with the exorcist's first Phase in or after the starting "
    "Segment of Turn 1. If they have no Phase left in that Turn, it begins in Turn 2.",
    "X8": "The rite takes a whole Turn to initiate: one Phase for each point of SPD, or a single "
    "Phase with Rapid Exorcism. Our ruling: {opening}. Until then, the possessor can only act or "
    "strike. The GM may skip ahead to the first roll.",
    "X9": "Once they start to initiate, the exorcist can do nothing else and is at half DCV, "
    "rounded up, unless they have Tactical Exorcism. A possessor that fights is at half DCV until "
    "its next Phase.",
    "X10": "When the exorcist presses or the possessor fights, both sides roll, and whoever made "
    "the move is the aggressor. An aggressor who fails loses from their tally as much as they "
    "missed by, and the defender gains as much. One who succeeds gains their own margin minus the "
    "defender's. One who succeeds by less than the defender is outdone. Our ruling: "
    "{defender_failure}, and {lost_exchange}.",
    "X11": "Both tallies begin at 0 and can go negative. With Exorcism Equilibrium, a tally never "
    "falls below 0, whatever the cause, though the opponent still gains in full.",
    "X12": "The possessor may spend a Phase on any ordinary action (act), or on an attack "
    "(strike): 3d6 against 11 + OCV - DCV. A hit that hurts is a disruption. Our ruling: every hit "
    "hurts, unless the GM says that only some percentage of them do. Then a d100 is rolled after "
    "each hit, which hurts on that percentage or less. The odds count knock-outs only if the "
    "possessor has been given dice of damage (X24).",
    "X13": "Damage, lost contact or any other upset is a disruption: the exorcist's tally drops by "
    "{disruption} and they spend their next Phase recovering, but the exorcism continues. Our "
    "ruling: each of several disruptions lowers the tally, but they cost only one Phase in all, "
    "and that Phase does not count toward initiating. Disruptions count before the contest opens "
    "too, and a disrupted exorcist defends as usual. The GM can declare one at any time, without "
    "using a Phase, or have someone pass a Phase at no further cost.",
    "X14": "Either side may try to disengage, by an opposed roll with a penalty of "
    "{disengage_penalty}, or of {escape_penalty} for an exorcist with Exorcism Escape. Our ruling: "
    "it works if the mover succeeds with a better margin than the opponent's, and "
    "{failed_disengage}. Any other result changes nothing.",
    "X15": "The first tally to reach {goal}, plus the opponent's Exorcist Tenacity, wins on the "
    "spot, even if it was the opponent's failure that raised it. Our ruling: an exorcist who gives "
    "up or is dragged away abandons it, with no Drain.",
    "X16": "A beaten exorcist takes a {drain_dice}d6 Drain of EGO, with no defence. The possessor "
    "may then jump into them or stay where it is. It must stay if it cannot change host, or if it "
    "uses the Possession Power and the exorcist has Possession Immunity. Our ruling: the GM may "
    "give its Mind Control effect on the new host, or else the old figure stays.",
    "X17": "A Drain is counted in Character Points and is not halved, and all Drains add up. In 6e "
    "each point costs 1 EGO, and in 5e every 2 points do. EGO counts as no less than 0. Later "
    "scenes use the lowered EGO, and points count again as soon as they come back.",
    "X18": "A Drain fades by 5 points a year. Each level of Exorcism Fade shortens that interval, "
    "to a season, a month, a week, a day, 6 hours, an hour and, at 7, 20 minutes. Our ruling: "
    "each Drain runs from its own date. A year, a season and a month are 12, 3 and 1 calendar "
    "months, ending on the last day of a month that is too short.",
    "X19": "Our ruling: the odds assume that each side keeps to the tactic that the scene gives "
    "it. The exorcist either always presses, or plays their best. The possessor always fights (and "
    "acts until the contest opens), always acts, always strikes (which needs an OCV), or plays its "
    "best.",
    "X20": "Our ruling: the stakes say what each ending is worth to the exorcist: unless changed, "
    "1 for exorcised, -1 for failed or knocked out, and 0 for disengaged. The value of a position "
    "is what it is worth on average. In best play, the exorcist aims for the highest value and the "
    "possessor for the lowest, and both know everything. Where moves are equally good, they prefer "
    "to press or fight, then to act, to strike and to disengage.",
    "X21": "Our ruling: a contest can drag on for ever, so the odds call it a stalemate "
    "(undecided, worth 0) once the two tallies add up to less than -20, or when 100 more Turns "
    "have ended after this one. Play itself has no such limit.",
    "X22": "Our ruling: up to 5 allies who exorcise, and 10 bystanders, share the Speed Chart. "
    "Those who tie in a Segment go in this order: the exorcist, the allies as listed, then the "
    "possessor. An ally who has not begun may initiate or act, has full DCV and cannot be "
    "disrupted; a bystander only acts. Once an ally starts to initiate, they have a contest of "
    "their own. The possessor gets no extra Phases, so it fights, strikes or disengages from one "
    "of them at a time, and the GM's moves are aimed at one too. "
    "If nobody is named, that is the first exorcist who is not out.",
    "X23": "Our ruling: anyone's win ends the scene as exorcised. Someone who has failed, "
    "disengaged, abandoned or been knocked out is out, and has no more Phases. A failure brings "
    "its Drain and the possessor's choice at once, and a jump ends the scene as failed. Otherwise "
    "it goes on until every exorcist is out, and ends as the last of them did.",
    "X24": "If the possessor has dice of damage, a strike that hits rolls that many d6. Its victim "
    "loses STUN equal to the total minus their defence. At 0 STUN or less they are knocked out. "
    "Our ruling: only a hit that costs STUN hurts, and the GM records any other loss. Either is a "
    "disruption, except for an ally who has not begun. A knock-out brings no Drain. BODY, END and "
    "Killing Attacks are left to the table.",
    "X25": "When a Turn ends and the scene goes on, everyone who is not out regains their REC in "
    "STUN, up to their full STUN.",
    "X26": "Our ruling: the odds of a party assume that every exorcist initiates at once and then "
    "presses. The possessor uses its tactic on the first who is not out, and jumps at its first "
    "chance unless its tactic is to stay. Bystanders change nothing, and best play is refused "
    "while more than one exorcist is in. A contest whose tallies add up to less than -20 stands "
    "still, and holds the possessor's attention, while the others go on.",
    "X27": "Our ruling: up to 20 foes, such as cultists, share the Speed Chart, and go after the "
    "possessor in a tie. A foe can only act: the table resolves it, and the GM records any hurt or "
    "disruption. While any foe stands, vade plays nobody's act by itself, and a skip stops at each "
    "foe's Phase. A foe can be hurt, and is out at 0 STUN or less. So can the host's body, if it "
    "is given STUN, but at 0 the contest goes on, and the GM may pass the possessor's Phases. Foes "
    "who are not out take Recoveries, and the host always does. Foes change no odds. A plain roll "
    "of d6s also shows its BODY as Normal Damage: 0 for each 1, 2 for each 6, and otherwise 1.",
}
