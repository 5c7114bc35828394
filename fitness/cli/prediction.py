"""`fitness train` and `fitness predict`."""

import unicodedata
from argparse import Namespace
from pathlib import Path

import pandas as pd

from fitness.api import prediction
from fitness.cli.reading import read_results, report_reading, report_written
from fitness.cli.terminal import ProgressLine, say
from fitness.language import Message, label, text
from fitness.prediction.forecast import forecast, items_named
from fitness.prediction.model import Model
from fitness.prediction.saved import open_model
from fitness.reports import predictions
from fitness.results import Results


def train(arguments: Namespace) -> None:
    results, lang = read_results(arguments), arguments.lang
    progress = ProgressLine(Message("prediction.training"), lang)
    model = prediction.train(results, arguments.output, arguments.task, arguments.method, progress=progress)
    report_reading(results, lang)
    if model.report.outcome == "nothing_to_learn":
        _print_reach(results, model, lang)
    else:
        _print_evaluation(model, lang)
    print(predictions.verdict(model).text(lang), flush=True)
    report_written(arguments.output, lang)


def predict(arguments: Namespace) -> None:
    hidden, model, lang = items_named(arguments.hide), open_model(Path(arguments.model)), arguments.lang
    results = read_results(arguments)
    rows = forecast(results, model, hidden)
    prediction.write_predictions(results, rows, model.task, bool(hidden), arguments.output, lang)
    report_reading(results, lang)
    for message in predictions.summary(model, rows):
        say(message, lang)
    report_written(arguments.output, lang)


def _print_evaluation(model: Model, lang: str) -> None:
    report = model.report
    print(text("prediction.learnt_from", lang, records=report.records, students=report.students))
    if headline := report.find(report.predictor):
        print(text("prediction.held_out", lang))
        _print_table(predictions.measure_table(model, lang))
        name = predictions.predictor_name(report.predictor, model.task, model.method)
        print(text("prediction.confusion", lang, predictor=name, trial=Message(f"prediction.trial_{headline.trial}")))
        _print_table(predictions.confusion_table(headline, lang))


def _print_reach(results: Results, model: Model, lang: str) -> None:
    counts = pd.Series(predictions.possible_bands(forecast(results, model), lang)).value_counts()
    counts = counts[counts > 0].rename_axis(predictions.heading("possible", lang))
    _print_table(counts.reset_index(name=label("count", lang)))


def _print_table(table: pd.DataFrame) -> None:
    """In columns that line up in a terminal, where a Chinese character is two wide."""

    def width(cell: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in cell)

    rows = [list(table.columns), *table.astype("str").to_numpy().tolist()]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("".join(f"  {cell}{' ' * (most - width(cell))}" for cell, most in zip(row, widths, strict=True)).rstrip())
