import openpyxl
import pytest

import fitness


@pytest.fixture
def book(tmp_path):
    """Writes rows, or {sheet name: rows}, as a workbook. `edit` may change the workbook before it is saved."""

    def write(content, name="高一.xlsx", edit=None):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append([None if cell == "" else cell for cell in row])
        if edit:
            edit(workbook)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        workbook.save(tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def read(book):
    """Rows in; the named columns of their records out, with None for what is missing."""

    def columns(content, *names, name="高一.xlsx", **options):
        is_files = isinstance(content, tuple)
        scores = fitness.load(list(content) if is_files else book(content, name), **options).scores
        table = scores[list(names)].astype(object).where(scores[list(names)].notna(), None).to_numpy().tolist()
        return [tuple(row) if len(names) > 1 else row[0] for row in table]

    return columns


@pytest.fixture
def problems(book):
    """Rows in; (cell, cause, suggestion) of the problems of one level out."""

    def listed(content, level="not_scored", name="高一.xlsx", **options):
        results = fitness.load(list(content) if isinstance(content, tuple) else book(content, name), **options)
        return [
            (each.cell and each.cell.address, each.cause.key.removeprefix("sheets."), each.suggestion)
            for each in results.problems
            if each.level == level
        ]

    return listed
