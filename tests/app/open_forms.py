"""A form as a page holds it between requests."""

import json

from vade.app.forms.places import PLACE
from vade.app.forms.values import holder, to_carry
from vade.campaign.people.casting import each
from vade.inputs import attachments


class Page:
    """An open form. Each request builds it afresh, from nothing but what the page sends."""

    def __init__(self, build):
        self.build, self.form = build, build()
        self.form.open()

    def send(self, typed=()):
        form = self.form
        places = {path: place for _, path, place in form.casting.by_path()}

        def as_sent(side, path, who):
            place = places[path]
            in_sight = {key: x for key, x in who.items() if key not in place.locked}
            return ({} if place.base is None else in_sight) | {PLACE: place.to_carry}

        values = json.loads(to_carry(each(form.system, form.values, as_sent), form.zone))
        for path, value in dict(typed).items():
            group, key = holder(values, path)
            group[key] = value
        self.form = self.build()
        self.form.receive(values, form.was, form.notes)
        return self.form

    def read(self, text):
        (herd,) = self.form.system.file_attachments
        self.send().read_in(herd.path, herd, attachments.read_pasted(herd, text))
        return self.form
