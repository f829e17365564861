"""Reading a Hero Designer character (.hdc)."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException, ElementTree

from vade.core.attachments import Imported
from vade.core.errors import BadInput, TooLarge
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import LONGEST_NAME, specs
from vade.core.text import clean, quoted
from vade.systems.exorcism.fields import Combatant, Contender, Exorcist
from vade.systems.exorcism.rules.target_numbers import characteristic_roll, nearest

LARGEST, DEEPEST, MOST_ELEMENTS, MOST_NOTES = 10_000_000, 50, 100_000, 100
OF_EVERYONE = ("EGO", "DEX", "SPD", "DCV", "INT")
AGAINST_BLOWS = {"6e": ("PD", "REC", "STUN"), "5e": ("PD", "REC", "STUN", "STR", "CON", "BODY")}
CHARACTERISTICS = OF_EVERYONE + AGAINST_BLOWS["5e"]
ARMOUR = ("FORCEFIELD", "ARMOR")
LEVELS = (
    "ego_roll_levels",
    "all_ego_levels",
    "noncombat_levels",
    "overall_levels",
    "exorcism_levels",
)
TALENTS = ("escape", "equilibrium", "rapid", "tactical", "immunity", "tenacity", "fade")


def read(data: bytes, file_name: str, role: type[Combatant] = Exorcist) -> Imported:
    """Only the fields that the role has. A possessor has no STUN of its own, and a foe no faith."""
    wanted = specs(role)
    root = _parse(data)
    if root.find("CHARACTERISTICS/EGO") is None:
        raise BadInput("This sheet has no EGO, so it is a vehicle, a base or the like.")
    notes: list[str] = []
    name = clean(_at(root, "CHARACTER_INFO", "CHARACTER_NAME")) or clean(PurePath(file_name).stem)
    template = root.get("TEMPLATE", "") + _at(root, "BASIC_CONFIGURATION", "TEMPLATE")
    edition = "6e" if "6E" in (template + _at(root, "TEMPLATE", "extends")).upper() else "5e"
    used = OF_EVERYONE + (AGAINST_BLOWS[edition] if "stun" in wanted else ())
    counted = list(_counted(root, used, notes))
    bought, figuring = _bought(root, counted)
    figures = _characteristics(bought, figuring, edition)
    if "stun" in wanted:
        figures |= _within_limits(_toughness(bought, figuring, edition), notes)
    if "defence" in wanted:
        notes += _armour(root)
    fields: Raw = {"name": name[:LONGEST_NAME], "edition": edition, **figures}
    fields |= _talents(counted)
    if issubclass(role, Contender):
        notes += _faith_candidates(counted, figures["int"])
        fields |= _levels(counted, notes)
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"And {len(notes) - MOST_NOTES:,} more, which are not listed."]
    return Imported({key: x for key, x in fields.items() if key in wanted}, notes)


class _Builder(TreeBuilder):
    """Stops at the limits while parsing, before a huge tree is built."""

    depth = elements = 0

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        self.depth, self.elements = self.depth + 1, self.elements + 1
        if self.depth > DEEPEST or self.elements > MOST_ELEMENTS:
            raise TooLarge(f"A sheet may nest {DEEPEST} deep, with {MOST_ELEMENTS:,} elements.")
        element: Element = super().start(tag, attributes)
        return element

    def end(self, tag: str) -> Element:
        self.depth -= 1
        element: Element = super().end(tag)
        return element


def _parse(data: bytes) -> Element:
    if len(data) > LARGEST:
        raise TooLarge(f"The sheet is over the limit of {LARGEST // 10**6} MB.")
    if not data.strip():
        raise BadInput("The file is empty.")
    parser = ElementTree.XMLParser(target=_Builder())
    try:
        parser.feed(data)
        root: Element = parser.close()
    except DefusedXmlException:
        raise BadInput(
            "This file defines XML entities, which no Hero Designer file does."
        ) from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadInput(f"This is not a Hero Designer character (.hdc): {error}.") from None
    if root.tag != "CHARACTER":
        kind = "a prefab (.hdp)" if root.tag == "PREFAB" else f"XML that holds {quoted(root.tag)}"
        raise BadInput(f"This is {kind}, not a Hero Designer character (.hdc).")
    return root


def _at(root: Element, path: str, attribute: str) -> str:
    element = root.find(path)
    return "" if element is None else element.get(attribute, "")


def _number(element: Element, attribute: str = "LEVELS") -> int:
    text = element.get(attribute, "0").strip() or "0"
    if not re.fullmatch(r"[+-]?[0-9]{1,6}", text):
        raise BadInput(
            f"{element.tag} has {attribute} of {quoted(text)}, which is not a whole number."
        )
    return int(text)


def _words(element: Element, *attributes: str) -> str:
    return clean(" ".join(dict.fromkeys(element.get(key, "") for key in attributes)))[:LONGEST_NAME]


def _counted(root: Element, used: tuple[str, ...], notes: list[str]) -> Iterator[Element]:
    """The skills, talents and powers that are always there. Others that matter go in the notes."""
    pools = {pool.get("ID", "") for pool in root.iter() if "VPP" in (pool.tag, pool.get("XMLID"))}
    for section in root:
        if section.tag not in ("SKILLS", "TALENTS", "POWERS", "EQUIPMENT"):
            continue
        for item in section:
            for part in item.iter():
                reason = _why_not_counted(part, section.tag, in_pool=item.get("PARENTID") in pools)
                if not reason:
                    yield part
                elif part.tag in used or part.get("XMLID") == "SKILL_LEVELS" or _talent(part):
                    notes.append(f"Not counted, as {reason}: {_described(part)}.")


def _why_not_counted(part: Element, section: str, in_pool: bool) -> str:
    if section == "EQUIPMENT":
        return "it is equipment"
    if in_pool:
        return "it is in a Variable Power Pool"
    if part.tag in CHARACTERISTICS and part.get("AFFECTS_PRIMARY") != "Yes":
        return "it does not add to the primary figure"
    return ""


def _described(part: Element) -> str:
    kind = part.tag if part.tag in CHARACTERISTICS else _words(part, "ALIAS", "OPTION_ALIAS")
    name = _words(part, "NAME")
    return f"{_number(part):+} {kind}{f' ({name})' if name else ''}"


def _bought(root: Element, counted: list[Element]) -> tuple[Counter[str], Counter[str]]:
    """The levels of each characteristic, and those of them that others are figured from in 5e."""
    bought, figuring = Counter[str](), Counter[str]()
    for part in [*root.iterfind("CHARACTERISTICS/*"), *counted]:
        if part.tag in CHARACTERISTICS:
            bought[part.tag] += _number(part)
            if part.find("MODIFIER[@XMLID='NOFIGURED']") is None:
                figuring[part.tag] += _number(part)
    return bought, figuring


def _characteristics(bought: Counter[str], figuring: Counter[str], edition: str) -> dict[str, int]:
    dex, spd, dcv = 10 + bought["DEX"], 2, 3
    if edition == "5e":
        spd, dcv = 1 + (10 + figuring["DEX"]) // 10, nearest(dex, divided_by=3)
    return {
        "ego": 10 + bought["EGO"],
        "dex": dex,
        "spd": spd + bought["SPD"],
        "dcv": dcv + bought["DCV"],
        "int": 10 + bought["INT"],
    }


def _toughness(bought: Counter[str], figuring: Counter[str], edition: str) -> dict[str, int]:
    """STUN, PD and REC. In 5e each fraction is rounded by itself."""
    stun, pd, rec = 20, 2, 4
    if edition == "5e":
        strength, con, body = (10 + figuring[tag] for tag in ("STR", "CON", "BODY"))
        stun = body + nearest(strength, divided_by=2) + nearest(con, divided_by=2)
        pd = nearest(strength, divided_by=5)
        rec = nearest(strength, divided_by=5) + nearest(con, divided_by=5)
    return {"stun": stun + bought["STUN"], "defence": pd + bought["PD"], "rec": rec + bought["REC"]}


def _within_limits(figures: dict[str, int], notes: list[str]) -> dict[str, int]:
    """A figure that matters only to blows should not keep a character out of a scene."""
    held = {}
    for key, value in figures.items():
        spec = specs(Exorcist)[key]
        held[key] = int(min(max(value, spec.low or 0), spec.high or value))
        if held[key] != value:
            notes.append(f"{spec.label} of {value} is past vade's limit, so {held[key]} is used.")
    return held


def _armour(root: Element) -> Iterator[str]:
    """Whether a piece is worn, and counts against these blows, is for the GM to say."""
    for section in (*root.iterfind("POWERS"), *root.iterfind("EQUIPMENT")):
        for item in section:
            for part in item.iter():
                if part.get("XMLID") in ARMOUR and (pd := _number(part, "PDLEVELS")):
                    name = _words(part, "NAME") or _words(item, "NAME") or _words(part, "ALIAS")
                    yield f"Armour that you could add to defence: {name or 'unnamed'}, {pd:+} PD."


def _levels(counted: list[Element], notes: list[str]) -> Raw:
    levels = dict.fromkeys(LEVELS, 0)
    for skill in counted:
        if skill.get("XMLID") == "SKILL_LEVELS":
            if key := _level_field(skill):
                levels[key] += _number(skill)
            else:
                notes.append(
                    f"Not counted, as it does not name EGO or exorcism: {_described(skill)}."
                )
    if levels["exorcism_levels"] > 0:
        return {**levels, "believer": True}
    return {**levels, "believer": False, "faith_skill": None}  # or an earlier one would be refused


def _level_field(skill: Element) -> str | None:
    text = _words(skill, "OPTION_ALIAS", "NAME").casefold()
    names_ego = re.search(r"\bego\b", text)
    match skill.get("OPTIONID"):
        case "OVERALL":
            return "overall_levels"
        case "NONCOMBAT":
            return "noncombat_levels"
        case "GROUP" | "SIMILAR" if names_ego:
            return "all_ego_levels"
        case "CHARACTERISTIC" if "exorcis" in text:
            return "exorcism_levels"
        case "CHARACTERISTIC" if names_ego:
            return "ego_roll_levels"
    return None


def _talent(part: Element) -> str | None:
    if part.get("XMLID") != "CUSTOMTALENT":
        return None
    title = " ".join(_words(part, "ALIAS", "NAME").casefold().split())
    return next((key for key in TALENTS if specs(Contender)[key].label.casefold() in title), None)


def _talents(counted: list[Element]) -> Raw:
    talents: Raw = {key: specs(Contender)[key].default for key in TALENTS}
    for part in counted:
        if key := _talent(part):
            has_levels = specs(Contender)[key].kind == "int"
            talents[key] = talents[key] + _number(part) if has_levels else True
    return talents


def _faith_candidates(counted: list[Element], intelligence: int) -> Iterator[str]:
    for skill in counted:
        if skill.get("XMLID") != "KNOWLEDGE_SKILL":
            continue
        roll = _number(skill) + (
            characteristic_roll(intelligence) if skill.get("CHARACTERISTIC") == "INT" else 11
        )
        if skill.get("FAMILIARITY") == "Yes":
            roll = 8
        elif skill.get("PROFICIENCY") == "Yes":
            roll = 10
        subject = _words(skill, "INPUT") or _words(skill, "NAME") or _words(skill, "ALIAS")
        yield f"Could be the faith skill of a Believer: {subject}, {roll}-."
