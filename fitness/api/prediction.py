"""Train a model, and predict bands with one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from fitness.api.loading import FilePath, SheetOptions, Sheets, language_of, load
from fitness.api.output import TABLE_SUFFIXES, output_path, table_bytes
from fitness.files import no_progress, write_whole
from fitness.language import refusal
from fitness.prediction.cases import TASKS
from fitness.prediction.forecast import forecast, items_named
from fitness.prediction.model import METHODS, Model
from fitness.prediction.saved import MODEL_SUFFIXES, model_bytes, open_model
from fitness.prediction.training import train_model
from fitness.reports.predictions import prediction_sheets
from fitness.results import Results


def train(
    sheets: Sheets,
    output: FilePath | None = None,
    task: str = TASKS[0],
    method: str = METHODS[0],
    **options: Unpack[SheetOptions],
) -> Model:
    """A model for `predict`, learnt from the complete records. Its `report` says how it did on held-out students."""
    for name, value, choices in (("task", task, TASKS), ("method", method, METHODS)):
        if value not in choices:
            raise refusal("prediction.bad_choice", name=name, value=value, choices=list(choices))
    results = load(sheets, **options)
    path = None if output is None else output_path(output, MODEL_SUFFIXES, results.inputs)
    model = train_model(results, task, method, options.get("progress", no_progress)).model
    if path:
        write_whole(path, model_bytes(model))
    return model


def predict(
    sheets: Sheets,
    model: Model | FilePath,
    output: FilePath | None = None,
    hide: str | Sequence[str] = (),
    **options: Unpack[SheetOptions],
) -> pd.DataFrame:
    """A band and four probabilities for each student. `hide` names events to predict without, as a trial."""
    hidden = items_named([hide] if isinstance(hide, str) else hide)
    model = model if isinstance(model, Model) else open_model(Path(model))
    results = load(sheets, **options)
    rows = forecast(results, model, hidden)
    return write_predictions(results, rows, model.task, bool(hidden), output, language_of(options))


def write_predictions(
    results: Results, rows: pd.DataFrame, task: str, hid: bool, output: FilePath | None, lang: str
) -> pd.DataFrame:
    """A forecast as the table that `predict` returns, which is also written to `output`."""
    sheets = prediction_sheets(results, rows, task, lang, hid)
    if output is not None:
        path = output_path(output, TABLE_SUFFIXES, results.inputs)
        write_whole(path, table_bytes(path, *sheets))
    return sheets[0].table
