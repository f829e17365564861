"""A typed line: a move, its key=value arguments, then the dice rolled at the table."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from vade.core.dice.notation import end_of_dice
from vade.core.errors import BadInput, TooLarge
from vade.core.moves import Advance, Mend, Move, RollDice, Set, shared_moves
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Changes, from_json, read_change, read_pair
from vade.core.schema.coerce import Raw, build, tidy
from vade.core.schema.fields import specs
from vade.core.schema.names import Names
from vade.core.system import System
from vade.core.text import clean, fold, nearest, quoted
from vade.core.time.dates import is_span

LONGEST_LINE = 100_000
# Marks that a shell would act on, in O'Hara, Guard#2, Guard #2 and a Windows path.
_LITERAL = re.compile(r"""(?<=\w)'(?=\w)|(?<=\S)#|(?<=[^\W\d] )#(?=[0-9]+(?![^ ,]))|\\(?![ "'])""")
# Control characters are cleaned out of a line, so they are free to stand in for such marks.
_HIDE, _SHOW = str.maketrans("'#\\\" ", "\1\2\3\4\5"), str.maketrans("\1\2\3\4\5", "'#\\\" ")
_NAME_EDGE = re.compile(r"([ =,.])")
_ONE_QUOTATION = re.compile(r"""(?:"[^"]*"|“[^“”]*”|'(?:[^']|(?<=\w)'(?=\w))*')""")
_STRAIGHT = str.maketrans("“”\xa0", '"" ')
_DIE = re.compile(r"[-+]?\d[-+\d.,]*")


class Parsed(NamedTuple):
    move: type[Move]
    args: Raw
    dice: list[str]


def moves_of(system: System[Scene]) -> dict[str, type[Move]]:
    return {move.verb(): move for move in (*system.moves, *shared_moves(system.moves))}


def find_move(system: System[Scene], verb: str, also: tuple[str, ...] = ()) -> type[Move]:
    moves = moves_of(system)
    if fold(verb) not in moves:
        raise BadInput(f"{quoted(verb)} is no move. {nearest(verb, [*moves, *also])}")
    return moves[fold(verb)]


def make_move(move: type[Move], args: Mapping[str, Any]) -> Move:
    """From arguments as people write them."""
    if move is Set:
        return Set.of(args.get("changes", ()))
    return build(move, tidy(move, args))


def words(text: str, cast: Iterable[Character] = ()) -> list[str]:
    """Split as a shell does, but keep each name of the `cast` in one word."""
    if len(text) > LONGEST_LINE:
        raise TooLarge(f"A line may have at most {LONGEST_LINE:,} characters.")
    text = _with_names_whole(clean(text).translate(_STRAIGHT), [who.called for who in cast])
    text = _LITERAL.sub(lambda mark: mark[0].translate(_HIDE), text)
    try:
        return [word.translate(_SHOW) for word in shlex.split(text, comments=True)]
    except ValueError:
        raise BadInput("A quotation mark is not closed.") from None


def _with_names_whole(text: str, known: list[str]) -> str:
    """Hide the spaces and marks in each name. Of Guard and Guard 2, the longer wins."""
    names, pieces = Names(known), _NAME_EDGE.split(text)  # words, and the edges between them
    longest = max((2 * len(re.findall(r"[ =,._-]", name)) + 1 for name in known), default=0)
    for start in range(0, len(pieces), 2):
        for end in range(min(start + longest, len(pieces)), start, -2):
            if pieces[start] and pieces[end - 1] and names.fitting("".join(pieces[start:end])):
                pieces[start:end] = [piece.translate(_HIDE) for piece in pieces[start:end]]
                break
    return "".join(pieces)


def read_dice(text: str) -> list[str]:
    """Dice typed on their own, such as `17 6 + 5 + 1`."""
    return words(re.sub(r"(?<=\d) ?\+ ?(?=\d)", "+", text))


def read_changes(text: str, cast: Iterable[Character] = ()) -> Changes:
    return [read_change(word) for word in words(text, cast)]


def parse(
    system: System[Scene], line: str, also: tuple[str, ...] = (), cast: Iterable[Character] = ()
) -> Parsed:
    """Read a line, in which the `cast` may be named as the typist knows them.

    `also` are the face's own commands, to offer for a misspelt move.
    """
    verb, rest = [*line.split(None, 1), "", ""][:2]
    move = find_move(system, verb[:100], also)
    cast = list(cast)
    if move.takes_text:
        return Parsed(move, _with_text(move, rest, cast), [])
    if move is RollDice:
        return _roll(words(rest))
    return _with_known_names(arguments(move, words(rest, cast)), cast)


def _with_known_names(parsed: Parsed, cast: list[Character]) -> Parsed:
    """Zoe is spelt as the scene spells her, and someone who is called 47 is no die."""
    move, args, dice = parsed
    names = Names(who.called for who in cast)
    for key, spec in specs(move).items():
        if spec.names and key == move.bare and key not in args and dice and names.find(dice[0]):
            args[key] = dice.pop(0)
        if spec.names and key in args:
            args[key] = names.find(args[key]) or args[key]
    return parsed


def _with_text(move: type[Move], typed: str, cast: list[Character]) -> Raw:
    """Any other arguments come first, and the rest is the text: `whisper to=Agnes You are cold`."""
    args: Raw = {}
    others = "|".join(key for key in specs(move) if key != move.bare)
    while others and (keyed := re.match(rf"(?i)({others})=", typed)):
        rest = typed[keyed.end() :]
        if in_quotes := _ONE_QUOTATION.match(rest):
            value, length = in_quotes[0][1:-1], in_quotes.end()
        else:
            length = len(_with_names_whole(rest, [who.called for who in cast]).partition(" ")[0])
            value = rest[:length]
        args[fold(keyed[1])], typed = value, rest[length:].lstrip()
    return args | ({move.bare: _post(typed)} if typed else {})


def _post(typed: str) -> str:
    """The text as it was typed. One that is a single quoted string loses that pair (T12)."""
    text = typed.strip().removeprefix("text=")
    return text[1:-1] if _ONE_QUOTATION.fullmatch(text) else text


def arguments(move: type[Move], given: Sequence[str]) -> Parsed:
    if move is Advance and given and not any("=" in word for word in given[1:]):
        return _advance(list(given))
    args: Raw = {}
    bare, dice = [], []
    for word in given:
        if "=" in word:
            key, value = read_pair(word if " " in word else word.removesuffix(","))  # emotion=fear,
            key = key if move is Set else move.aliases.get(fold(key), fold(key))
            if key in args:
                raise BadInput("This is given twice. Keep one.", field=key)
            args[key] = value
        elif _DIE.fullmatch(word) and not _has_numbers_in_words(move):
            dice.append(word)
        elif move.bare and move.bare not in args:
            bare.append(word)
        else:
            example = "PATH=VALUE" if move is Set else "key=value"
            hint = f"Write {example}, with quotes around a value that has spaces."
            raise BadInput(f"{quoted(word)} is neither a die nor an argument. {hint}")
    if move is Set:
        return Parsed(move, {"changes": from_json(args)}, dice)
    return Parsed(move, _bare(move, bare, dice, args) | args, dice)


def _has_numbers_in_words(move: type[Move]) -> bool:
    """In a move that never rolls, a number is part of the name or text: `meet Guard 2`."""
    bare = specs(move).get(move.bare)
    return not move.takes_dice and bare is not None and bare.kind in ("text", "texts")


def _bare(move: type[Move], bare: list[str], dice: list[str], args: Raw) -> Raw:
    """The argument that came without its key: `feed Ann`, `advance 3d` or `spend 2`."""
    if move is Mend:
        return {key: dice.pop(0) for key in ("old", "new") if key not in args and dice}
    if move.bare and move.bare not in args and dice and specs(move)[move.bare].kind == "int":
        bare.append(dice.pop(0))
    if bare and move.bare in args:
        raise BadInput("This is given twice. Keep one.", field=move.bare)
    return {move.bare: " ".join(bare)} if bare else {}


def _roll(given: list[str]) -> Parsed:
    """Typed dice come last, and are no part of the sum: `3 d6 + 2 for 4 guards 11`."""
    args = arguments(RollDice, [word for word in given if "=" in word]).args
    bare = [word for word in given if "=" not in word]
    if "what" in args:
        bare.insert(0, args["what"])
    text = " ".join(bare)
    sum_ends = end_of_dice(text)
    ends = len(text)
    dice: list[str] = []
    while ends > sum_ends and _DIE.fullmatch(bare[-1]):
        dice.append(bare.pop())
        ends -= len(dice[-1]) + 1
    return Parsed(RollDice, args | ({"what": " ".join(bare)} if bare else {}), dice[::-1])


def _advance(given: list[str]) -> Parsed:
    """A date or a span needs no quotes, and no key: `to=1 March 2027 3`, `2 weeks`, `sunday`."""
    dice: list[str] = []
    while len(given) > 1 and re.fullmatch(r"\d{1,3}(\+\d+)*", given[-1]):
        dice.insert(0, given.pop())
    text = " ".join(given)
    if keyed := re.fullmatch(r"(?i)(\w+(?==)|to|by)[= ](.*)", text):
        return Parsed(Advance, {fold(keyed[1]): keyed[2]}, dice)
    return Parsed(Advance, {"by" if is_span(text) else "to": text}, dice)
