"""The rules in brief: what the source says, and then what is ours.

Each gap, such as {group_die}, takes a house number or a ruling.
"""

RULES = {
    "A1": "The GM gives the victim's emotion an Intensity from 0 to 7, or rolls 1d8-1. As a "
    "guide, a coma is 0, deep sleep or a bad film 1-2, dreaming or desire 3, winning the lottery "
    "4-5, and a zealot before a miracle 5-7.",
    "A2": "The victim has to be in her sight, and no more than {range_per_core} metres away for "
    "each point of her Core. Our ruling: a hibernating Selenim cannot feed.",
    "A3": "She gets one try at a victim in each astrological day, however it turns out, and none "
    "at a victim who is still recovering Solar-Ka.",
    "A4": "Her chance is the Resistance Table's: 50, plus 5 for each point by which her Core "
    "exceeds the victim's present Solar-Ka, or minus 5 for each point by which it falls short. "
    "Add her trait in the emotion. Take off {stranger_penalty} for a stranger. If the victim is "
    "over {free_distance} metres away, also take off 1 for {distance}.",
    "A5": "With a victim who knows and is willing, the Resistance Table is not used: {willing}. "
    "Our ruling: trait, stranger and distance still apply to a roll.",
    "A6": "A d100 at or under her chance succeeds. A critical is up to {criticals}. Our ruling: "
    "the rest follows current BRP. 01 is always a critical. With a chance of up to 20, she "
    "fumbles on 96 or more. That becomes 97 for a chance of up to 40, 98 up to 60, and 99 up to "
    "80. A 100 always fumbles.",
    "A7": "A success drains as many points as the Intensity, and a critical 1d{critical_die} "
    "more. A failure does nothing. On a fumble the Intensity goes the other way, from her Pool "
    "into the victim. Our ruling: she cannot lose more than she holds, and what no victim can "
    "take is gone.",
    "A8": "Feeding leaves a victim at least 1 Solar-Ka. Her Pool gains one point for each point "
    "that she really took.",
    "A9": "Her Pool cannot exceed {pool_multiple} times {pool}. What does not fit flows into the "
    "victim, as contamination.",
    "A10": "A victim can carry as many black moon points as they have Solar-Ka, and each takes "
    "the place of a point of Ch'awe that they cannot then spend. Our ruling: the limit is their "
    "Solar-Ka after the drain, and all points over it vanish, even old ones.",
    "A11": "She can feed on a group of mortals who share an emotion, with one roll against the "
    "highest Solar-Ka, for an extra 1d{group_die} points. Our ruling: she must be able to feed on "
    "each of them. Use the greatest distance and the lowest Intensity, with one d8 for all that "
    "are random; one stranger brings the penalty, and A5 needs all to be willing. Points that are "
    "drained, fumbled or overflow are dealt round the group one at a time, starting with the "
    "first named and skipping anyone at their limit.",
    "A12": "Nephilim, Selenim and Ar-Kaim give her nothing, though a fumble gives a Nephilim a "
    "Black Moon POT. The GM decides whether the try jolts an Immortal out of Shouit. Our ruling: "
    "she still rolls, and every result is a failure but that fumble, whose POT is kept as "
    "ordinary contamination. An Immortal cannot be in a group.",
    "A13": "Ghosts and black summonings cannot be fed on. If a powerful summoning siphons her "
    "Pool, record that as points spent.",
    "A14": "To persuade, she rolls d100 against her Persuasion, or another skill that fits, plus "
    "her trait in the emotion that she aims at. Success gives the victim that emotion, a higher "
    "Intensity of the GM's choosing, or both. Our ruling: the roll is graded as in A6.",
    "A15": "To dowse, she rolls Casual Magic and perceives the emotion of a mortal in her range, "
    "as colour or, by Tenebrae, as music; those that she prefers are clearer. To send a dream, "
    "she rolls Casual Magic plus her trait, and a dreamer in her range takes on the emotion. Our "
    "ruling: dowsing an emotion in which she has a trait also tells her its Intensity.",
    "A16": "The spell Rapacious Assuaging lets her feed on the recovering, who give just 1 point, "
    "and drain a victim to 0, which kills. Those whom it drains flare with an illness like "
    "schizophrenia. She takes on some of their skills, wishes and memories, and risks dementia. "
    "Our ruling: it is still one try a day, and each victim drained adds 1 to her stolen "
    "memories.",
    "A17": "Solar-Ka sacrificed to her in blood fills her Pool point for point with no roll of "
    "hers, and may wake her. The worshipper must first overcome an unwilling victim, Solar-Ka "
    "against Solar-Ka on the Resistance Table. Our ruling: that roll is graded as in A6, a "
    "sacrifice can kill, and what her Pool cannot hold is lost. The GM records other losses with "
    "a drain; Sundays restore either kind unless the GM says otherwise.",
    "A18": "Only a spell lets her give points away: Create Living Dead (the Malediction of Lilith) "
    "to contaminate a mortal, or another to share with a Selenim. Her other magic is paid from her "
    "Pool in place of Ch'awe. She can never pay more than she holds.",
    "A19": "An astrological day lasts from sunrise to sunrise. Our ruling: these are the real "
    "sunrises at the scene's place, and a date that has none starts at 06:00.",
    "A20": "Every living victim who is recovering gets back {weekly_recovery} Solar-Ka, up to "
    "their full figure, as astrological Sunday begins.",
    "A21": "Entropy takes 1d{entropy_die} from her Pool at each full moon, unless she is "
    "sheltered or hibernating. The source lets a group do without it, and here {entropy}. Our "
    "ruling: it falls at the local midnight closest to the full moon, stops at 0, and is not "
    "rolled for an empty Pool.",
    "A22": "Contamination fades by 1d4 points a year. Our ruling: it does so on each anniversary "
    "of the moment when the victim went from no points to some, and later points do not change "
    "that date. For 29 February, other years use the 28th.",
    "A23": "Each magical fumble adds 1 to her Khaiba total. So does each full hour awake with an "
    "empty Pool, and then a d100 at or under the total puts her in Khaiba: an ethereal beast that "
    "only wants to feed, and that dowses and sends dreams without rolling. Our ruling: the clock "
    "stops at that moment. In Khaiba the hourly points and rolls cease, while entropy and fumbles "
    "go on. Only the GM can end it, which takes 2d10 off the total.",
    "A24": "An optional rule of the source's, which the GM can choose as a ruling: her Pool is a "
    "store of Ch'awe that never refills on its own. It goes by the sum of her CON and Meta "
    "modifier, in place of her Core.",
    "A25": "An optional rule of the source's, which the GM can choose as a ruling: she still "
    "rolls against Solar-Ka, but takes Ch'awe, and a victim with none left is fatigued or "
    "unconscious. In place of A21 she loses 1 point each midnight, or 2 at a full or new moon. "
    "Our ruling: lost Ch'awe returns at 1 an hour and does not count as recovering, rapacious "
    "feeding and sacrifice still take Solar-Ka, and A21's exemptions hold. Here feeding takes "
    "{drain}.",
    "A26": "Our ruling: a Selenim with a routine feeds while time passes, unless she hibernates. "
    "It happens each day at the routine's hour, after anything else that is due. On a Saturday she "
    "first pays her weekly spend. Then, while her Pool is under the routine's level and she has "
    "tries left, she makes an ordinary feeding. Of the mortals of her herd whom she can feed on, "
    "she picks the one whom she has the best chance against. Her herd is that of the scene in "
    "which her routine was last given or changed, or of a scene that follows on from it. If her "
    "player changes it, or the GM does on her own page, it is that of her latest scene. Selenim "
    "go in the order in which they joined the campaign, and Khaiba does not end a routine.",
}
