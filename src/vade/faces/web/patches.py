"""A drawing as the lines that have changed since those that a page has (see stream.js).

Nothing is compressed. A player who could see the size of the GM's traffic could otherwise find a
secret a letter at a time, by posting guesses.
"""

from collections.abc import Sequence

Patch = list[str | list[int]]


def patch(old: Sequence[str], new: Sequence[str]) -> Patch:
    """Each piece is a new line, or the start and end of a run of the lines that are known by then.

    Those are the old lines, and then the new ones so far: one change in many forms is sent once.
    """
    known, pieces = list(old), Patch()
    places = {line: at for at, line in reversed(list(enumerate(old)))}
    for line in new:
        run = pieces[-1] if pieces else None
        if isinstance(run, list) and known[run[1] : run[1] + 1] == [line]:
            run[1] += 1
        elif line in places:
            pieces.append([places[line], places[line] + 1])
        else:
            places[line] = len(known)
            known.append(line)
            pieces.append(line)
    return pieces
