"""What a teacher hands to someone else. Each is about one school year: the latest that the filters keep."""

from pathlib import Path
from typing import Unpack

import pandas as pd

from fitness.api.loading import FilePath, SheetOptions, Sheets, language_of, load
from fitness.api.output import TABLE_SUFFIXES, output_path, table_bytes
from fitness.files import no_progress, write_all, write_whole
from fitness.language import label, refusal, text
from fitness.reports.graduates import graduation_table, graduation_workbook
from fitness.reports.lists import list_table, lists_workbook
from fitness.reports.spreadsheet import Sheet, csv_bytes
from fitness.reports.targets import target_table, target_workbook
from fitness.sheets.sources import file_source
lazy from fitness.reports.cards import card_index, card_pdfs
lazy from fitness.reports.cards.folder import write_cards
lazy from fitness.reports.principal import principal_report
lazy from fitness.reports.recording import recording_sheets
lazy from fitness.reports.upload import fill_template, output_suffixes


def targets(sheets: Sheets, output: FilePath | None = None, **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """Each complete student's easiest way to the next band. An .xlsx `output` adds what each class should train."""
    results, lang = load(sheets, **options), language_of(options)
    table = target_table(results, lang)
    if output is not None:
        path = output_path(output, TABLE_SUFFIXES, results.inputs)
        write_whole(path, csv_bytes(table) if path.suffix.lower() == ".csv" else target_workbook(results, lang))
    return table


def graduation_scores(sheets: Sheets, output: FilePath | None = None, **options: Unpack[SheetOptions]) -> pd.DataFrame:
    """Each student's yearly totals in a stage, and their graduation score or the years that it lacks."""
    results, lang = load(sheets, **options), language_of(options)
    table = graduation_table(results, lang)
    if output is not None:
        path = output_path(output, TABLE_SUFFIXES, results.inputs)
        write_whole(
            path, csv_bytes(table) if path.suffix.lower() == ".csv" else graduation_workbook(results, table, lang)
        )
    return table


def lists(
    sheets: Sheets, output: FilePath | None = None, blank: bool = False, **options: Unpack[SheetOptions]
) -> pd.DataFrame:
    """Who owes an event, failed, is excused or is near the next band.

    `output` (.xlsx) gets these lists to print, or with `blank` an empty recording sheet for each class.
    """
    options["roster"] = blank
    results, lang = load(sheets, **options), language_of(options)
    if output is not None:
        path = output_path(output, [".xlsx"], results.inputs)
        if blank:
            write_whole(path, recording_sheets(results, lang, options.get("progress", no_progress)))
        else:
            write_whole(path, lists_workbook(results, lang))
    return list_table(results, lang)


def cards(
    sheets: Sheets, output: FilePath, printing: bool = False, official: bool = False, **options: Unpack[SheetOptions]
) -> pd.DataFrame:
    """Write a PDF for each student into the folder `output`; with `printing`, one for each class.

    `official` makes registration cards. Returns each student's file, and any characters that the font lacks.
    """
    results, lang = load(sheets, **options), language_of(options)
    index = card_index(results, lang, printing, official)
    paths = [path for path in index[label("file", lang)].unique() if path]
    write_cards(Path(output), paths, card_pdfs(results, lang, printing, official, options.get("progress", no_progress)))
    return index


def report(sheets: Sheets, output: FilePath, **options: Unpack[SheetOptions]) -> Path:
    """Write the principal's report (.docx), and return its path."""
    results = load(sheets, **options)
    path = output_path(output, [".docx"], results.inputs)
    write_whole(path, principal_report(results, language_of(options)))
    return path


def fill(
    template: FilePath,
    sheets: Sheets,
    output: FilePath,
    *,
    overwrite: bool = False,
    problems: FilePath | None = None,
    **options: Unpack[SheetOptions],
) -> pd.DataFrame:
    """Write the platform's template with the results filled in, and return everything that needs a look.

    A cell that holds a different value keeps it unless `overwrite`. `problems` is a file for the returned table,
    whose `attrs["summary"]` says how much was filled.
    """
    results, lang = load(sheets, **options), language_of(options)
    source, inputs = file_source(Path(template).name, Path(template)), [*results.inputs, Path(template)]
    path = output_path(output, output_suffixes(source), inputs)
    filled = fill_template(results, source, lang, overwrite, path.suffix.lower(), options.get("progress", no_progress))
    files = {path: filled.content}
    if problems is not None:
        listed = output_path(problems, TABLE_SUFFIXES, inputs)
        if listed.resolve() == path.resolve():
            raise refusal("files.named_twice", file=str(listed))
        summary = filled.summary.text(lang)
        files[listed] = table_bytes(listed, Sheet(text("upload.sheet", lang), filled.findings, footer=summary))
    write_all(files)
    filled.findings.attrs["summary"] = filled.summary.text(lang)
    return filled.findings
