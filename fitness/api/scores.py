"""Scores, problems and rates as DataFrames."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from fitness.api.loading import FilePath, SheetOptions, Sheets, context_field, language_of, load
from fitness.api.output import TABLE_SUFFIXES, output_path, table_bytes
from fitness.files import write_all
from fitness.language import refusal, text
from fitness.records import COLUMNS
from fitness.reports.spreadsheet import Sheet, csv_bytes
from fitness.reports.tables import inference_table, problem_table, rate_table, score_table
from fitness.reports.workbook import scored_workbook


def read(sheets: Sheets, **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """The merged records, for analysis: English names, runs in seconds. Every function takes them back."""
    return load(sheets, **options).scores[list(COLUMNS)]


def score(
    sheets: Sheets, output: FilePath | None = None, problems: FilePath | None = None, **options: Unpack[SheetOptions]
) -> pd.DataFrame:
    """Points, totals and bands. `output` (.csv, or .xlsx for the whole workbook) and `problems` are files to write."""
    results, lang = load(sheets, **options), language_of(options)
    table, files = score_table(results, lang), {}
    if output is not None:
        path = output_path(output, TABLE_SUFFIXES, results.inputs)
        files[path.resolve()] = (
            csv_bytes(table) if path.suffix.lower() == ".csv" else scored_workbook(results, lang, table)
        )
    if problems is not None:
        path = output_path(problems, TABLE_SUFFIXES, results.inputs)
        if path.resolve() in files:
            raise refusal("files.named_twice", file=str(path))
        files[path.resolve()] = table_bytes(
            path, Sheet(text("tables.sheet_problems", lang), problem_table(results, lang))
        )
    write_all(files)
    return table


def problems(sheets: Sheets, **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """The cells that were not scored, those to check, and the reader's notes."""
    return problem_table(load(sheets, **options), language_of(options))


def explain(sheets: Sheets, **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """Everything that the reader inferred, with its evidence."""
    return inference_table(load(sheets, **options), language_of(options))


def summarise(sheets: Sheets, by: Sequence[str] = ("grade", "class"), **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """Head counts, bands and rates by any of school, year, grade, class and sex."""
    fields = [context_field(name) for name in ([by] if isinstance(by, str) else by)]
    return rate_table(load(sheets, **options).scores, fields, language_of(options))
