import pytest

from workbench.charts import Bar, BarChart
from workbench.errors import UserError
from workbench.experiments.report import Report, Section, Table
from workbench.experiments.studies import STUDIES, Part, Study, StudyForm, register
from workbench.experiments.verbs import require_same_data


class SquaresStudy(Study):
    """Each of its three parts squares a number."""

    learner, description = "constant", "Squares."

    def __init__(self):
        self.broken, self.digest, self.has_data = set(), "first", True

    def settings_form(self, scope, data=None):
        return StudyForm(data)

    def plan(self, scope, settings):
        if not self.has_data:
            raise UserError("There is too little data.")
        return [Part(f"Square {number}", {"number": number}) for number in (1, 2, 3)]

    def compute(self, part, run):
        require_same_data(part, self.digest)
        if (number := part.arguments["number"]) in self.broken:
            raise UserError(f"{number} is broken.")
        return {"square": number**2}

    def report(self, parts):
        squares = [(f"=<b>{part.arguments['number']}", -part.result["square"] / 3) for part in parts]
        exhibits = {
            "table": Table("Squares", ["Number", "Square"], squares),
            "chart": BarChart("Squares as bars", "Square", [Bar(*square) for square in squares]),
        }
        return Report([f"{len(parts)} squares."], [Section("All", "By hand.", exhibits)], {"accuracy": 0.9})


@pytest.fixture
def study(learner):
    register(SquaresStudy())
    yield STUDIES["constant"]
    del STUDIES["constant"]
