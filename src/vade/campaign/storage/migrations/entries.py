"""An old entry of the journal, with its lines, as one of format 4."""

import re
from typing import Any

from vade.campaign.people.persons import side_id
from vade.campaign.storage.journal import NO_SCENE, Doc, texts_in
from vade.campaign.storage.keys import PEOPLE, scene_key
from vade.campaign.storage.lines import spans
from vade.campaign.storage.migrations.documents import Converter
from vade.campaign.storage.migrations.old import RECORDS, OldWorld, sheet_of
from vade.core.text import fold


def converted(old: Doc, converter: Converter, today: OldWorld) -> Doc:
    number, format = old["scene"], old.get("format", 1)
    game = converter.old.get(scene_key(number)).get("system") or old.get("args", {}).get("system")
    renamed = _renamed(converter, number) if old["kind"] in ("move", "wait") else {}
    entry = {key: value for key, value in old.items() if key not in ("format", "nonce")}
    entry["changes"] = converter.follow(old)
    entry["stamp"] = old.get("nonce", 0) if format > 2 else old.get("nonce", 0) * 10**9 + old["id"]
    entry["lines"] = [_Lines(old, game or "", converter).of(line) for line in old.get("lines", ())]
    if renamed:
        for key in old.keys() & {"args", "mover", "wanted"}:
            entry[key] = _with_names(old[key], renamed)
    if old["kind"] == "aside" and old["verb"] == "set":
        entry["verb"] = "switch"
    return entry | {"earlier_rules": True, "counted": format < 3 or _was_counted(old, today)}


def _was_counted(entry: Doc, today: OldWorld) -> bool:
    """Format 3 left out of the players' numbers only hidden, discarded and prepared scenes."""
    if entry["scene"] == NO_SCENE:
        return entry["verb"] not in ("prepare", "delete")
    scene = today.get(scene_key(entry["scene"]))
    return bool(scene) and not scene["table"].get("hidden")


def _renamed(converter: Converter, number: int) -> dict[str, str]:
    """Those of a scene whose person has another name than their game then had for them."""
    old, found = converter.old, {}
    scene = old.get(scene_key(number))
    for _, filed in old.cast(scene) if scene else ():
        sheet = sheet_of(scene["system"], filed) if isinstance(filed, str) else ""
        if old.get(RECORDS + sheet):
            person = converter.documents.document(PEOPLE + converter.who.id_of[sheet]) or {}
            if (name := old.called(sheet)) != person["name"]:
                found[name] = person["name"]
    return found


def _with_names(value: Any, names: dict[str, str]) -> Any:
    """A move that waits, or is mended or audited, is run again with the names that it was given."""
    if isinstance(value, dict):
        return {_with_names(key, names): _with_names(x, names) for key, x in value.items()}
    if isinstance(value, list):
        return [_with_names(each, names) for each in value]
    if not isinstance(value, str):
        return value
    folded = {fold(old): new for old, new in names.items()}
    if fold(value) in folded:
        return folded[fold(value)]
    return "".join(folded.get(fold(piece), piece) for piece in re.split("([,/])", value))


class _Lines:
    """Makes an entry's lines speak of people by their ids, and say whose words they quote."""

    def __init__(self, entry: Doc, game: str, converter: Converter) -> None:
        self._entry, self._game, self._converter = entry, game, converter
        self._lists = [key for key, side in converter.old.sides(game).items() if side.is_list]
        args = entry.get("args", {}) if entry["kind"] != "start" else {}
        self._words = list(filter(None, texts_in(list(args.values()))))

    def of(self, line: Doc) -> Doc:
        entry, text = self._entry, line["text"]
        new = line | {
            "references": [self._reference(text, each) for each in line.get("references", ())],
            "about": [x for each in line["about"] for x in self._topics(each, line)],
        }
        if entry.get("mover"):
            new["typed"] = spans(text, self._words) if entry["kind"] == "aside" else ()
        else:
            new["quotes_gm"] = line.get("rule") == "T1" or any(x in text for x in self._words)
        if line.get("kind") == "roll" and entry["kind"] != "aside":  # it names each modifier
            new["quotes_gm"] = True
        if line.get("otherwise"):
            new["otherwise"] = self.of(line["otherwise"])
        if account := line.get("account"):
            tracks = [x | {"title": self.of(x["title"])} for x in account.get("tracks", ())]
            lines = list(map(self.of, account.get("lines", ())))
            new["account"] = account | {"lines": lines, "tracks": tracks}
        return new

    def _reference(self, text: str, old: Doc) -> Doc:
        new = {key: value for key, value in old.items() if key != "filed"}
        if old.get("named"):
            filed = old.get("filed") or text[old["start"] : old["end"]]
            return new | {"who": self._id(old["side"], filed)}
        if "side" in old and self._entry["scene"]:
            return new | {"who": side_id(self._entry["scene"], old["side"])}
        return new

    def _topics(self, topic: str, line: Doc) -> list[str]:
        """A line about a whole herd is also about those whom it, or else its entry, names."""
        side, _, filed = topic.partition("/")
        if filed:
            return [self._id(side, filed) or topic]
        if side not in self._lists:
            return [topic]
        return [topic, *(self._named(side, [line]) or self._named(side, self._entry["lines"]))]

    def _named(self, side: str, lines: list[Doc]) -> list[str]:
        if self._entry.get("format", 1) == 1:  # its lines have no references
            herd = self._converter.old.get(scene_key(self._entry["scene"])).get(side, ())
            text = " ".join(line["text"] for line in lines)
            return [self._id(side, name) for name in herd if isinstance(name, str) and name in text]
        found = (self._reference(x["text"], at) for x in lines for at in x.get("references", ()))
        return sorted({each["who"] for each in found if each.get("side") == side} - {""})

    def _id(self, side: str, filed: str) -> str:
        """An advance speaks of every game's characters, each by a side of their own game."""
        who, old = self._converter.who, self._converter.old
        games = [game for game in (self._game, *who.games) if side in old.sides(game)]
        found = (who.id_of.get(sheet_of(game, filed)) for game in games or [self._game])
        return next(filter(None, found), "")
