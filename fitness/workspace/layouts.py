"""Answers that hold for every sheet of one layout: what its columns are, and never whose they are.

A grade, sex, year, class or stage belongs to one file, so none of them is remembered.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fitness.sheets.blocks import is_numeric
from fitness.sheets.context import read_year
from fitness.sheets.parsed import UNKNOWN, ParsedFile
from fitness.sheets.reading import CONTEXT, ColumnReading, Options, Question


def layout_of(parsed: ParsedFile) -> str:
    """Columns with no header would match any others as many, so which of them hold words must agree too."""
    bare = [each for each in parsed.columns if not each.header and len(each.samples) > 1]
    wordy = {each.letter for each in bare if not any(map(is_numeric, each.samples))}
    return f"{parsed.layout}|{','.join(sorted(wordy))}"


def answer_key(parsed: ParsedFile, column: ColumnReading) -> str:
    """A column's key in Options.maps. Where tables stand one above another, a letter may be several events'."""
    shared = any(each.key == column.key and each.header != column.header for each in parsed.columns)
    return column.header if shared and column.header and not column.event else column.key


def worth_remembering(options: Options) -> dict[str, Any]:
    """Sheets are named for their classes, so a column goes by its letter alone, if all the sheets agree on it."""
    by_letter: dict[str, set[str]] = {}
    for key, answer in options.maps.items():
        by_letter.setdefault(_letter(key), set()).add(answer)
    maps = {letter: answers.pop() for letter, answers in by_letter.items() if len(answers) == 1}
    return {"maps": maps, "columns": options.columns, "header_row": options.header_row}


def recalled(options: Options, questions: Sequence[Question], remembered: Mapping[str, Any]) -> Options:
    """Only what the file leaves open is answered: one colleague's weights in 斤 must not halve another's kilograms."""
    maps: dict[str, str] = {}
    for question in questions:
        if question.option == "columns":
            options = replace(
                options,
                columns=options.columns or remembered["columns"],
                header_row=remembered["header_row"] if options.header_row is None else options.header_row,
            )
            # A unit is recalled only once this file's own figures have raised the doubt.
            maps |= {letter: answer.partition(":")[0] for letter, answer in remembered["maps"].items()}
        elif question.option == "map":
            answer = remembered["maps"].get(_letter(question.column))
            if answer in (*question.choices, "ignore"):
                maps[question.column] = answer
    return replace(options, maps={**maps, **options.maps})


def inherited(options: Options, old: ParsedFile, new: ParsedFile, same_layout: bool) -> Options:
    """A file's answers for its new version. A column whose figures have changed may have changed its unit too."""
    options = _still_true(options, old, new)
    if not same_layout:
        return Options(options.defaults, options.overrides, options.stage, skip_sheets=options.skip_sheets)
    before, after = ({each.key: set(each.samples) for each in file.columns} for file in (old, new))
    changed = {key for key in before if not before[key] & after.get(key, set())}
    maps = {key: answer.partition(":")[0] if key in changed else answer for key, answer in options.maps.items()}
    return replace(options, maps=maps)


def _still_true(options: Options, old: ParsedFile, new: ParsedFile) -> Options:
    """Without the answers about what the new version says afresh. Both files were read with nothing overruled."""
    before, after = ({name: set(file.rows[name]) - {UNKNOWN[name]} for name in CONTEXT} for file in (old, new))
    stale = {name for name in CONTEXT if after[name] - before[name]}
    years = {read_year(options.overrides["year"])} if "year" in options.overrides else before["year"]
    moved_up = {"grade"} if years and "year" in stale and after["year"] - years else set()
    return replace(
        options,
        defaults={name: value for name, value in options.defaults.items() if name not in moved_up},
        overrides={name: value for name, value in options.overrides.items() if name not in stale | moved_up},
    )


def _letter(key: str) -> str:
    return key.rpartition("!")[2]
