"""A walk over a campaign never changes a record that the step did not name (T6)."""

from contextlib import suppress
from random import Random

import pytest
from helpers import Game, draft
from systems.tables import assuaging, exorcism, possession, purification, victim

from vade.app import character_files, people, prep
from vade.app.playing import play
from vade.app.session import NO_SCENE, Session
from vade.core.errors import VadeError
from vade.inputs import bestiary

NAMES = ["Ann", "Bo", "Cy", "Di", "Eve", "Fay"]
FIGURES = {"exorcist": "ego", "target": "save", "attacker": "modifier", "selenim": "persuasion"}


def records(gm):
    """Each sheet, by the person's id and side."""
    return {
        (known.person.id, each.character.side): each.character.model_dump(exclude={"name"})
        for known in people.everyone(gm)
        for each in known.roles
    }


class Walk:
    """Each step gives the names of those whose records it means to change."""

    def __init__(self, gm, random):
        self.gm, self.random, self.titles = gm, random, 0

    def scene(self):
        """Someone who has a sheet is only named, and anyone else is given figures."""
        one, other = self.random.sample(NAMES, 2)
        make = self.random.choice([exorcism, possession, purification, assuaging])
        values = (
            assuaging(victim(other), her={"name": one})
            if make is assuaging
            else make({"name": one}, {"name": other})
        )
        has = {(x.name, y.character.side) for x in people.everyone(self.gm) for y in x.roles}
        for side, held in values.items():
            for who in held if isinstance(held, list) else [held]:
                if isinstance(who, dict) and (who.get("name"), side) in has:
                    for key in who.keys() - {"name"}:
                        del who[key]
        new = [
            x
            for x in (one, other)
            if any(len(who) > 1 and who.get("name") == x for who in _groups(values))
        ]
        return draft(values), new

    def game(self):
        return Game.at(self.gm.campaign, self.random.choice(self.gm.campaign.scenes() or [1]))

    def known(self):
        return people.find(self.gm, self.random.choice(NAMES))

    def start(self):
        scene, new = self.scene()
        play.start(self.gm, scene)
        return new

    def prepare(self):
        self.titles += 1
        scene, new = self.scene()
        if not {x.name for x in people.everyone(self.gm)} & set(new):  # or it means to change them
            prep.keep(self.gm, f"Scene {self.titles}", scene)

    def start_prepared(self):
        for kept in prep.everything(self.gm)[:1]:
            play.start(self.gm, kept.draft)

    def follow_on(self):
        self.game().next()

    def train(self):
        game = self.game()
        who = next(x for x in game.scene.cast() if x.side in FIGURES)
        game.play(f"set {who.side}.{FIGURES[who.side]}={self.random.randint(5, 15)}")
        return [who.name]

    def bring_in(self):
        game = self.game()
        side = game.position.system.gm_sides[0]
        if entries := [x for x in bestiary.entries(game.position.system) if x.side == side]:
            game.play(f'set "{side}.bestiary={self.random.choice(entries[:2]).name}"')

    def swap(self):
        game = self.game()
        side = self.random.choice([x.side for x in game.scene.cast() if not x.in_list])
        game.play(f"set {side}.name={self.random.choice(NAMES)}")

    def rename(self):
        people.rename(self.gm, self.known(), self.random.choice(NAMES))

    def copy(self):
        people.copy(self.gm, self.known(), self.random.choice(NAMES))

    def save_and_load(self):
        saved = character_files.as_file(self.gm, self.known()).data
        character_files.load(self.gm, saved, f"Twin {self.random.randint(1, 3)}")

    def undo_and_redo(self):
        number = self.random.choice([NO_SCENE, self.game().number])
        play.undo(self.gm, number)
        play.redo(self.gm, number)


def _groups(values):
    held = (x for each in values.values() for x in (each if isinstance(each, list) else [each]))
    return [each for each in held if isinstance(each, dict)]


STEPS = [
    *(Walk.start, Walk.prepare, Walk.start_prepared, Walk.follow_on, Walk.train, Walk.train),
    *(Walk.bring_in, Walk.swap, Walk.rename, Walk.copy, Walk.save_and_load, Walk.undo_and_redo),
]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.soak) for n in range(2, 14))]
)
def test_no_step_changes_a_record_that_it_did_not_name(campaign, seed):
    walk, made = Walk(gm := Session(campaign), Random(seed)), set()
    for step in [Walk.start, *walk.random.choices(STEPS, k=80)]:
        before, named = records(gm), []
        with suppress(VadeError):
            named = step(walk) or []
            made.add(step)
        meant = {people.find(gm, name).person.id for name in named}
        after = records(gm)
        untouched = [key for key in before if key[0] not in meant]
        assert {key: after.get(key) for key in untouched} == {
            key: before[key] for key in untouched
        }, step
    assert len(made) >= 8
