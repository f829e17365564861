"""Keeping a scene's form true to whoever is named in it: what it shows is what is played (T6)."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property

from vade.campaign import characters, field_kinds, seating
from vade.campaign.roster import RETIRED, Roster, are_alike
from vade.campaign.world import World
from vade.core.scene import Character, Scene
from vade.core.schema.coerce import Raw, tidy
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.text import clean, fold
from vade.faces.web import forms
from vade.faces.web.forms import DRAWN
from vade.inputs import bestiary


@dataclass
class Casting:
    """The campaign's characters, for one form. Those who are `standing` are in its scene already.

    Each character's place in the form carries how it was DRAWN: its texts, and whether they were
    those of someone `known`. That tells a new name, and what the GM has typed since.
    """

    world: World
    system: System[Scene]
    zone: tzinfo
    standing: Collection[str] = ()
    news: dict[str, list[str]] = field(default_factory=dict)  # what was filled in, by side

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self.world, self.system.name)

    def offered(self, side: str) -> list[str]:
        """Those who could take this side, with those who have played it or its like first."""
        roster, role = self._roster, self.system.sides[side].role
        needed = {key for key, spec in specs(role).items() if spec.required}
        docs = [doc for doc in roster.docs() if RETIRED not in doc and needed <= doc.keys()]
        docs.sort(key=lambda doc: not any(are_alike(role, each) for each in roster.roles(doc)))
        return [roster.called(doc) for doc in docs if not roster.is_dead(doc)]

    def is_known(self, name: object) -> bool:
        return bool(name and self._roster.doc(clean(str(name))))

    def is_locked(self, name: object) -> bool:
        """Whether what has befallen them comes from their record, whatever the form says (T7)."""
        return self.is_known(name) and fold(str(name)) not in self.standing

    def from_bestiary(self, side: str, name: str) -> Raw:
        """A new one of its kind, even if the campaign has met another."""
        entry = bestiary.find(self.system, side, name)
        self.news[side] = [f"{entry.name}, from the bestiary. {entry.about}"]
        return entry.fields | {"name": characters.fresh_name(self._roster, entry.name)}

    def recast(self, values: Raw, *, named_last: bool = False) -> bool:
        """Fill in the `values` for each new name, and say whether that changed what is shown.

        What was typed beside a name is that character's, unless the name was typed last.
        """
        changed = False
        for path, who in characters.by_path(self.system, values).items():
            side = path.partition(".")[0]
            role, drawn = self.system.sides[side].role, who.pop(DRAWN, None)
            in_sight = drawn or path == side or int(path.partition(".")[2]) <= forms.MOST_ROWS
            before = forms.texts(role, who, self.zone) if in_sight else {}
            filled = self._filled(role, path, who, drawn, named_last)
            who.clear()
            who.update(filled)
            name = str(who.get("name") or "")
            if not in_sight or self._was_drawn_for(name, drawn):
                continue
            replaces = bool(drawn and drawn["known"])
            changed |= self._reseat(values, path, name, replaces and path == side)
            if before | {"name": ""} != forms.texts(role, who, self.zone) | {"name": ""}:
                self._tell(side, name, replaces)
                changed = True
        return changed

    def _was_drawn_for(self, name: str, drawn: Raw | None) -> bool:
        if drawn is None:
            return fold(name) in self.standing
        same_name = fold(drawn["texts"].get("name", "")) == fold(name)
        return same_name and drawn["known"] == self.is_known(name)

    def _filled(
        self, role: type[Character], path: str, who: Raw, drawn: Raw | None, named_last: bool
    ) -> Raw:
        name = clean(str(who.get("name") or ""))
        old_name = (drawn["texts"].get("name") or "") if drawn else name
        is_same = fold(name) == fold(old_name)
        if is_same and fold(name) in self.standing:
            return dict(who)
        typed = dict(self._typed(role, who, drawn))
        if named_last and old_name and not is_same:
            typed = {}
        typed |= {key: who[key] for key in (drawn or {}).get("given", ())}
        if record := characters.recorded(self._roster, role, {"name": name}, path):
            record = tidy(role, record)
            own = who if is_same and drawn and drawn["known"] else typed
            return record | own | field_kinds.lasting(role, record) | {"name": record["name"]}
        if drawn and drawn["known"] and not is_same:
            before = self._roster.doc(old_name)  # for a figure that is needed, and was not sent
            sheet = (tidy(role, self._roster.values(role, before)) if before else {}) | who
            return field_kinds.likeness(role, sheet) | typed | {"name": name or None}
        return dict(who)

    def _typed(
        self, role: type[Character], who: Raw, drawn: Raw | None
    ) -> Iterator[tuple[str, object]]:
        """What the GM has changed since the form was drawn, or all that a file has given."""
        if drawn is None:
            yield from who.items()
            return
        now = forms.texts(role, who, self.zone)
        for key in now.keys() | drawn["texts"].keys():
            if key in specs(role) and now.get(key, "") != drawn["texts"].get(key, ""):
                spec = specs(role)[key]
                if key in who or not spec.required:
                    yield key, who.get(key, forms.default(spec))

    def _reseat(self, values: Raw, path: str, name: str, replaces: bool) -> bool:
        """What was opened for one character passes to no other, and a seat is theirs (T9)."""
        table, side = values.setdefault("table", {}), path.partition(".")[0]
        before = [list(table.get(key, ())) for key in ("players", "reveal")]
        players, reveal = map(list, before)
        if replaces:
            reveal = [each for each in reveal if each != side]
            players = [each for each in players if each != side]
        has_player = seating.has_player(self._roster, name or None)
        if side not in players and (has_player or (replaces and side not in self.system.gm_sides)):
            players.append(side if path == side else name)
        if [set(players), set(reveal)] == [set(each) for each in before]:
            return False
        table |= {"players": list(dict.fromkeys(players)), "reveal": reveal}
        is_open = side in players or name in players
        news = "A player runs them." if is_open else "You run them, in secret."
        self.news.setdefault(side, []).append(news)
        return True

    def _tell(self, side: str, name: str, replaces: bool) -> None:
        if self.is_known(name):
            news = f"Filled in from the campaign's record of {name}."
        elif replaces:
            news = (
                f"{name or 'This'} is someone new, with the same sheet and nothing else. "
                "To correct a name, rename the character under Campaign."
            )
        else:
            return
        self.news.setdefault(side, []).insert(0, news)
