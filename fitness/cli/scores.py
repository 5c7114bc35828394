"""`fitness score` and `fitness explain`."""

from argparse import Namespace

from fitness.api import scores
from fitness.cli.reading import read_results, report_reading, report_written
from fitness.cli.terminal import printable


def score(arguments: Namespace) -> None:
    results = read_results(arguments)
    scores.score(results, arguments.output, arguments.problems, lang=arguments.lang)
    report_reading(results, arguments.lang)
    report_written(arguments.output, arguments.lang)


def explain(arguments: Namespace) -> None:
    results = read_results(arguments)
    for row in scores.explain(results, lang=arguments.lang).itertuples(index=False):
        print("\t".join(printable(part).replace("\n", " ") for part in row))
    report_reading(results, arguments.lang)
