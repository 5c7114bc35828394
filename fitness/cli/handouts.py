"""`fitness targets`, `graduation`, `lists`, `cards`, `report` and `fill`."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fitness.api import handouts
from fitness.cli.reading import read_results, report_reading, report_written
from fitness.cli.terminal import ProgressLine, say
from fitness.language import Message, label, text
from fitness.reports.season import Season
from fitness.results import Results
lazy from fitness.reports.cards import card_notes
lazy from fitness.reports.cards.folder import earlier_cards

_FINDINGS_SHOWN = 20  # of each kind


def targets(arguments: Namespace) -> None:
    results = read_results(arguments)
    table = handouts.targets(results, arguments.output, lang=arguments.lang)
    report_reading(results, arguments.lang)
    if table.empty:
        say(Message("targets.none"), arguments.lang)
    report_written(arguments.output, arguments.lang)


def graduation(arguments: Namespace) -> None:
    results, lang = read_results(arguments), arguments.lang
    table = handouts.graduation_scores(results, arguments.output, lang=lang)
    report_reading(results, lang)
    scored = table[text("targets.graduation_score", lang)].count()
    say(Message("targets.graduates", count=len(table), scored=scored), lang)
    report_written(arguments.output, lang)


def lists(arguments: Namespace) -> None:
    results = read_results(arguments, roster=arguments.blank)
    progress = ProgressLine(Message("lists.making_sheets"), arguments.lang)
    handouts.lists(results, arguments.output, arguments.blank, lang=arguments.lang, progress=progress)
    _close(arguments, results)


def cards(arguments: Namespace) -> None:
    results, lang = read_results(arguments), arguments.lang
    progress = ProgressLine(Message("cards.making"), lang)
    index = handouts.cards(results, arguments.output, arguments.print, arguments.official, lang=lang, progress=progress)
    files = [path for path in index[label("file", lang)] if path]
    notes = [
        Message("cards.made", students=len(files), files=len(set(files))),
        *card_notes(results, arguments.official),
    ]
    if earlier := earlier_cards(Path(arguments.output), files):
        notes.append(Message("cards.earlier", count=len(earlier), file=str(earlier[0])))
    _close(arguments, results, notes)


def report(arguments: Namespace) -> None:
    results = read_results(arguments)
    handouts.report(results, arguments.output, lang=arguments.lang)
    _close(arguments, results)


def fill(arguments: Namespace) -> None:
    results, lang = read_results(arguments), arguments.lang
    findings = handouts.fill(
        arguments.template,
        results,
        arguments.output,
        overwrite=arguments.overwrite,
        problems=arguments.problems,
        lang=lang,
        progress=ProgressLine(Message("upload.filling"), lang),
    )
    _close(arguments, results, [Message("upload.as_is", line=findings.attrs["summary"]), *_finding_lines(findings)])


def _finding_lines(findings: pd.DataFrame) -> list[Message]:
    lines, kinds = [], findings.groupby(findings.columns[0], sort=False)
    for kind, rows in kinds:
        lines.append(Message("upload.kind_count", kind=kind, count=len(rows)))
        for _, _, *about, note in rows.head(_FINDINGS_SHOWN).itertuples(index=False):
            lines.append(Message("upload.line", about="".join(f"{part} " for part in about if part), note=note))
    return [*lines, *[Message("upload.more")] * bool((kinds.size() > _FINDINGS_SHOWN).any())]


def _other_years(results: Results) -> list[Message]:
    """The latest year may be a few stragglers, and the teacher may have meant the one before."""
    years = results.scores["year"].value_counts().sort_index()
    if len(years) < 2:
        return []
    counts = [f"{year} ({count})" for year, count in years.items()]
    return [Message("season.how_to_choose", counts=counts, example=years.index[-2])]


def _close(arguments: Namespace, results: Results, notes: Iterable[Message] = ()) -> None:
    report_reading(results, arguments.lang)
    for note in (*Season.of(results).notes(), *_other_years(results), *notes):
        say(note, arguments.lang)
    report_written(arguments.output, arguments.lang)
