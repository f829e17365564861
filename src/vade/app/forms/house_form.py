"""The form for a campaign's house numbers and rulings in one game (T17)."""

from itertools import zip_longest

from vade.app import house_numbers
from vade.app.forms.form import Form
from vade.app.reports import house_report
from vade.app.session import Session
from vade.core.errors import BadFields, BadInput
from vade.core.rulesets import HOUSE, Band, Ruleset, RuleValues, given_in, groups, with_only
from vade.core.scene import Scene
from vade.core.schema.changes import as_changes
from vade.core.schema.faults import faults_in
from vade.core.system import System


class HouseForm(Form):
    """Its values are a scene's, with nothing but those two groups."""

    def __init__(self, session: Session, system: System[Scene]) -> None:
        super().__init__(session, system, system.scene, {})
        self.show(house_numbers.kept(session, system))

    def show(self, values: RuleValues) -> None:
        """As if these had been typed, and the source's for all the rest."""
        self.values = with_only(self.system.scene, {}, values)

    def faults(self) -> list[BadInput]:
        found = []
        for key, spec in groups(self.system.scene).items():
            for fault in faults_in(spec.model, self.values.get(key, {})):
                fault.field = f"{key}.{fault.field}"
                found.append(fault)
        return found

    def checked(self) -> RuleValues:
        """Those that differ from the source. Raises all of its faults together."""
        if faults := self.faults():
            raise BadFields(faults)
        typed = as_changes(given_in(self.system.scene, self.values))
        return house_numbers.with_changes(self.system, {}, typed)

    def sentences(self, keys: list[str]) -> dict[str, str]:
        """The sentence of the rules that each changes, as it now reads."""
        ruleset = self.ruleset
        return {key: house_report.sentence_of(self.system, ruleset, key) for key in keys}

    def bands(self) -> list[tuple[Band, Band | None]]:
        """Each as it is written, and as it is typed unless that has faults."""
        written = Ruleset.checked(self.system.scene).house.bands()
        typed = () if self.faults() else self.ruleset.house.bands()
        return list(zip_longest(written, typed))

    def empty_band(self, key: str) -> None:
        """Start it where the next one does, so that no roll has its result."""
        self.checked()
        for band in self.ruleset.house.bands():
            if band.key and band.key == key:
                self.put(f"{HOUSE}.{key}", band.rolls.stop)

    def save(self, in_running: bool) -> house_numbers.Changed:
        self.checked()
        return house_numbers.change(self._session, self.system, self.changes, in_running=in_running)
