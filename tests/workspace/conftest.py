import pytest

from fitness.sheets.reading import Source
from fitness.workspace.corrections import Change
from fitness.workspace.workspace import Workspace

HEADER = "学号,姓名,性别,身高,体重,肺活量,50米跑,立定跳远,坐位体前屈,1000米跑,引体向上"
BOYS = [
    "1,赵一,男,170,60,3800,7.5,235,15,3'55,12",
    "2,钱二,男,172,62,3900,7.7,2O5,12,4'05,10",
    "3,孙三,男,168,58,3500,8.1,220,10,4'20,8",
]


class Teacher:
    """A workspace, used by students' names."""

    header, boys = HEADER, BOYS

    def __init__(self, folder=None):
        self.workspace = Workspace(folder)

    @staticmethod
    def sheet(rows=BOYS, header=HEADER):
        return "\n".join([header, *rows]).encode("utf-8-sig")

    def upload(self, name="高一1班.csv", rows=BOYS, header=HEADER):
        remark = self.workspace.add(Source(name, self.sheet(rows, header)))
        self.workspace.recall_answers()
        return remark

    def replace(self, name, rows, header=HEADER):
        self.workspace.replace(name, Source(name, self.sheet(rows, header)))

    @property
    def season(self):
        return self.workspace.season()

    def column(self, name):
        everyone = self.season.results.everyone
        return dict(
            zip(everyone["name"], everyone[name].astype(object).where(everyone[name].notna(), None), strict=True)
        )

    def correct(self, who, *change, sure=False, **more):
        results = self.season.results
        record = who if isinstance(who, int) else results.everyone["name"].tolist().index(who)
        return self.workspace.correct(self.season, results.reading.anchor(record), [Change(*change, **more)], sure)

    @property
    def problems(self):
        return [each for each in self.season.results.problems if each.level != "note"]

    @property
    def states(self):
        return [each.state for each in self.season.corrections]


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path / "data")


@pytest.fixture
def another_teacher():
    return Teacher
