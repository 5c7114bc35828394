"""From paths or DataFrames, and the options that every function takes, to Results."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

import pandas as pd

from fitness.files import Progress, no_progress
from fitness.language import DEFAULT_LANGUAGE, LANGUAGES, Message, refusal, word
from fitness.records import COLUMNS, make_records
from fitness.results import GradedClass, Results
from fitness.sheets.batch import parse_files
from fitness.sheets.columns import file_prefix
from fitness.sheets.context import read_answer, read_class, read_stage
from fitness.sheets.measurements import unit_word
from fitness.sheets.merge import merge_files
from fitness.sheets.own_table import read_own_table
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import CONTEXT, Options, Question, Reading, Source
from fitness.sheets.sources import file_source, files_in, frame_source
from fitness.sheets.vocabulary import RESULT_FIELDS, meaning
from fitness.standard.tables import national

FilePath = str | os.PathLike[str]
type Sheets = FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame] | Results


class SheetOptions(TypedDict, total=False):
    """The command line's options, under the same names."""

    grade: str | None  # grade, sex and year: for rows whose sheet does not say
    sex: str | None
    year: int | str | None
    stage: str | None
    table: FilePath | None
    columns: str | None
    map: Mapping[str, str] | None  # {"J": "long_run:s"}
    set: Mapping[str, Any] | None  # {"grade": "高二"}, whatever the sheet says
    only: Mapping[str, Any] | None  # {"class": "3班"}, or a list of values
    header_row: int | None
    skip_sheet: Sequence[str] | None
    missing: str | None
    roster: bool  # accept a list of students with no result columns
    lang: str
    progress: Progress


def load(sheets: Sheets, **options: Unpack[SheetOptions]) -> Results:
    """Read, merge and score once. Every other function takes the outcome in place of paths.

    Raises UnusableInputError for a file that cannot be used, or a question that the options leave open.
    """
    _check(options)
    if isinstance(sheets, Results):
        if unusable := [
            name for name, value in options.items() if value and name not in ("only", "lang", "progress", "roster")
        ]:
            raise TypeError(f"{unusable[0]} applies when sheets are read, not to results that are already loaded")
        return _filtered(sheets, options)
    if isinstance(sheets, pd.DataFrame) and set(COLUMNS) <= set(sheets.columns):
        reading, inputs = Reading(make_records(sheets), [], [], [], {}, [], {}), list[Path]()
    else:
        reading, inputs = _read([sheets] if isinstance(sheets, str | os.PathLike | pd.DataFrame) else sheets, options)
    missing_zero = options.get("missing") == "zero"
    results = _filtered(Results.of(reading, national(), missing_zero, inputs), options)
    if table := options.get("table"):
        grades = set(results.scores["grade"].dropna())
        standard = read_own_table(file_source(*files_in([table])[0]), grades)
        results = Results.of(reading, standard, missing_zero, [*inputs, Path(table)]).only(results.filters)
    return results


def language_of(options: SheetOptions) -> str:
    return options.get("lang", DEFAULT_LANGUAGE)


def _check(options: Mapping[str, Any]) -> None:
    if unknown := options.keys() - SheetOptions.__annotations__.keys():
        raise TypeError(f"unexpected option {min(unknown)!r}")
    for name, choices in {"lang": LANGUAGES, "missing": ("zero",), "columns": ("national",)}.items():
        if options.get(name) not in (None, *choices):
            raise refusal("sheets.bad_answer", field=name, value=options[name], example=list(choices))


def context_field(name: str) -> str:
    field = name if name in CONTEXT else meaning(name).field
    if field not in CONTEXT:
        raise refusal("cli.bad_context", value=name)
    return field


def _reader_options(options: Mapping[str, Any]) -> Options:
    skipped = options.get("skip_sheet") or ()
    reader = Options(
        defaults={name: str(options[name]) for name in ("grade", "sex", "year") if options.get(name) is not None},
        overrides={context_field(name): str(value) for name, value in (options.get("set") or {}).items()},
        stage=read_stage(options["stage"]) if options.get("stage") else None,
        columns=options.get("columns"),
        maps=options.get("map") or {},
        header_row=options.get("header_row"),
        skip_sheets=[skipped] if isinstance(skipped, str) else skipped,
    )
    for name, value in (*reader.defaults.items(), *reader.overrides.items()):
        read_answer(name, value)
    return reader


def _read(sheets: Iterable[FilePath | pd.DataFrame], options: SheetOptions) -> tuple[Reading, list[Path]]:
    reader, sheets = _reader_options(options), list(sheets)
    files = files_in(each for each in sheets if not isinstance(each, pd.DataFrame))
    frames = [each for each in sheets if isinstance(each, pd.DataFrame)]
    sources: list[Source | tuple[str, Path]] = [
        *files,
        *(frame_source(f"DataFrame #{number}", frame) for number, frame in enumerate(frames, 1)),
    ]
    if not sources:
        raise refusal("cli.no_files")
    parsed = parse_files(sources, reader, options.get("progress", no_progress))
    if unused := reader.maps.keys() - {key for file in parsed for key in file.used_maps}:
        raise refusal("sheets.unused_map", value=min(unused))
    reading = merge_files(parsed)
    if reading.questions:
        question = reading.questions[0]
        raise refusal("cli.question", question=question.message, remedy=_remedy(question, parsed))
    if not options.get("roster") and not any(map(_has_results, parsed)):
        raise refusal("sheets.no_results", files=[file.name for file in parsed[:5]])
    return reading, [path for _, path in files]


def _has_results(file: ParsedFile) -> bool:
    return bool(file.results) or any(column.field in RESULT_FIELDS for column in file.columns)


def _remedy(question: Question, files: list[ParsedFile]) -> Message:
    """The option that answers a question, and no other file's."""
    if question.option != "map":
        skip = Message("cli.or_skip", sheet=question.column) if question.column else ""
        return Message(f"cli.answer_{question.option}", skip=skip)
    prefix = file_prefix(question.file) if len(files) > 1 or files[0].is_own_output else ""
    key = re.sub(r"^!(?=[A-Z]+$)", "", prefix + question.column)
    choices = []
    for choice in question.choices:
        unit = choice.partition(":")[2]
        option = f'"{key}={choice}"' if os.name == "nt" else shlex.quote(f"{key}={choice}")
        choices.append(Message("cli.map_choice", option=option, meaning=unit_word(unit) if unit else word("ignore")))
    for_all = Message("cli.map_for_all", prefix=prefix) if len(files) > 1 else ""
    return Message("cli.answer_map", choices=choices, for_all=for_all)


def _filtered(results: Results, options: SheetOptions) -> Results:
    filters: dict[str, list[Any]] = {}
    asked = []
    for name, wanted in (options.get("only") or {}).items():
        field = context_field(name)
        for value in map(str, wanted if isinstance(wanted, list | tuple | set) else [wanted]):
            asked.append(f"{name}={value}")
            answer, grade = read_answer(field, value), field == "class_name" and read_class(value)[1].grade
            filters.setdefault(field, []).append(GradedClass(grade, answer) if grade else answer)
    if not filters:
        return results
    kept = replace(results, filters={**results.filters, **filters})
    if kept.scores.empty:
        raise refusal("cli.nobody_kept", filters=asked)
    return kept
