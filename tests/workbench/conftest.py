"""The smallest job and learner there can be, so that the workbench is tested apart from the desks."""

import json

import pytest
from django import forms

from workbench.errors import UserError
from workbench.jobs.kinds import KINDS, job_kind
from workbench.jobs.queueing import Order
from workbench.models import Role
from workbench.versions.learners import LEARNERS, Case, Learner, Trained, register


@pytest.fixture
def order_for(db):
    """`order_for(work, lock="…")` is an order for a job that calls `work(run)`."""
    before = dict(KINDS)

    def order(work, lock="", clean_up=None):
        kind = job_kind(f"test_{len(KINDS)}", clean_up=clean_up)(work)
        return Order(kind, "A test job", Role.EDITOR, lock=lock)

    yield order
    KINDS.clear()
    KINDS.update(before)


class ConstantForm(forms.Form):
    accuracy = forms.FloatField(initial=0.5, min_value=0, max_value=1)
    seed = forms.IntegerField(initial=0)


class ConstantLearner(Learner):
    """Its model is its settings, and it scores whatever they say."""

    name, role, format = "constant", Role.EDITOR, 1

    def __init__(self):
        self.news = {}

    def scopes(self):
        return {"": "Constant"}

    def settings_form(self, scope, data=None):
        return ConstantForm(data)

    def train(self, scope, settings, run):
        if settings["seed"] < 0:
            raise UserError("There is nothing to learn from.")
        scores = {str(case): settings["accuracy"] for case in range(30)}
        return Trained(lambda folder: (folder / "model.json").write_text(json.dumps(settings)), {"cases": 30}, scores)

    def load(self, folder):
        return json.loads((folder / "model.json").read_text())

    def changes(self, scope, since):
        return self.news

    def compare(self, scope, models, search):
        return [Case(search, [["shared", f"seed {model['seed']}"] for model in models])]

    def activity(self, scope):
        raise NotImplementedError


@pytest.fixture
def learner(db):
    yield register(ConstantLearner())
    del LEARNERS["constant"]
