"""What every command that reads sheets does first: read them, and say how that went."""

from argparse import Namespace
from collections import Counter, defaultdict

from fitness.api.loading import load
from fitness.cli.terminal import ProgressLine, say
from fitness.language import Message, word
from fitness.reports.tables import scored_by
from fitness.results import Results
from fitness.sheets.parsed import place_name
from fitness.sheets.reading import LEVELS, Tally

_PASSED_AS_GIVEN = ("grade", "sex", "year", "stage", "table", "columns", "header_row", "skip_sheet", "missing", "lang")
_PROBLEMS_SHOWN = 5


def read_results(arguments: Namespace, roster: bool = False) -> Results:
    only = defaultdict(list)
    for name, value in arguments.only:
        only[name].append(value)
    return load(
        arguments.files,
        map=dict(arguments.map),
        set=dict(arguments.set),
        only=only,
        roster=roster,
        progress=ProgressLine(Message("cli.reading"), arguments.lang),
        **{name: getattr(arguments, name) for name in _PASSED_AS_GIVEN},
    )


def report_reading(results: Results, lang: str) -> None:
    """Account for every row, and sum up the problems. Said last, so that a refusal stands alone."""
    tallies = results.reading.tallies
    rows = Tally(*map(sum, zip(*tallies.values(), strict=True)))
    merged = rows.students - len(results.everyone)
    say(Message("cli.rows", files=len(tallies), merged=merged, records=len(results.everyone), **rows._asdict()), lang)
    statuses = results.scores["status"].value_counts(sort=False)[::-1]
    counts = [Message("cli.count", name=word(status), count=count) for status, count in statuses.items() if count]
    say(Message("cli.statuses", count=len(results.scores), counts=counts, table=scored_by(results)), lang)

    levels = Counter(problem.level for problem in results.problems)
    say(
        Message(
            "cli.problems", counts=[Message("cli.count", name=word(level), count=levels[level]) for level in LEVELS]
        ),
        lang,
    )
    for level in LEVELS:
        for problem in [each for each in results.problems if each.level == level][:_PROBLEMS_SHOWN]:
            place, cell = place_name(problem.file, problem.sheet), problem.cell.address if problem.cell else ""
            say(Message("cli.problem", level=word(level), place=place, cell=cell, cause=problem.cause), lang)
    if any(count > _PROBLEMS_SHOWN for count in levels.values()):
        say(Message("cli.more_problems"), lang)


def report_written(path: str, lang: str) -> None:
    say(Message("cli.written", file=path), lang)
