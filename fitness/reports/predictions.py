"""Predictions, and the account of a model's training, as people read them."""

import numpy as np
import pandas as pd

from fitness.language import Message, label, text, word
from fitness.prediction.evaluation import EVERYONE, Measure
from fitness.prediction.forecast import GUESSED, at_risk
from fitness.prediction.model import Model
from fitness.reports.season import with_row_names
from fitness.reports.spreadsheet import ONE_DECIMAL, Sheet
from fitness.reports.tables import identity_table
from fitness.results import Results
from fitness.standard.bands import BANDS

_CHANCE = "0.00%"  # every decimal that a probability has, so that only what is certain reads 0% or 100%
_OVERCONFIDENCE = 0.05


def heading(name: str, lang: str) -> str:
    """A column of the prediction table. A band's name stands for its probability."""
    return text("prediction.probability", lang, band=word(name)) if name in BANDS else text(f"prediction.{name}", lang)


def prediction_table(results: Results, forecast: pd.DataFrame, task: str, lang: str, hid: bool = False) -> pd.DataFrame:
    """A row for each of the forecast's. After hiding events, the actual band stands beside the predicted one."""
    scores, bands = results.everyone.loc[forecast.index], [label(band, lang) for band in BANDS]
    columns = {"band": forecast["band"].array.rename_categories(bands)}
    if hid:
        columns["actual"] = forecast["actual"].array.rename_categories(bands)
    columns |= {band: forecast[band].array for band in BANDS}
    bases = [text(f"prediction.basis_{basis}", lang) for basis in forecast["basis"].dtype.categories]
    columns["basis"] = forecast["basis"].array.rename_categories(bases)
    if task == "missing":
        columns |= {"possible": possible_bands(forecast, lang), "known": forecast["known"].array}
    else:
        columns["for_year"] = forecast["for_year"].array
    codes, grounds = pd.factorize(forecast["grounds"])
    columns["grounds"] = pd.array([*(each.text(lang) for each in grounds), ""], "str").take(codes)
    table = identity_table(scores, lang).assign(**{heading(name, lang): column for name, column in columns.items()})
    return table.assign(**{label("scored_by", lang): results.standard.name.text(lang)})


def possible_bands(forecast: pd.DataFrame, lang: str) -> pd.Categorical:
    """The bands that each student can still reach."""
    names = [
        text("words.list_separator", lang).join(
            label(band, lang) for place, band in enumerate(BANDS) if bits >> place & 1
        )
        for bits in range(1, 2 ** len(BANDS))
    ]
    return pd.Categorical.from_codes(forecast["possible"].to_numpy() - 1, names)


def latest_at_risk(results: Results, forecast: pd.DataFrame) -> pd.DataFrame:
    """The latest year first, since it is too late to help the others; within a year, the likeliest to fail."""
    years = results.everyone.loc[at_risk(forecast).index, "year"]
    return forecast.loc[years.sort_values(ascending=False, kind="stable").index]


def prediction_sheets(results: Results, forecast: pd.DataFrame, task: str, lang: str, hid: bool = False) -> list[Sheet]:
    """Everyone in the input's order, then those at risk, if any are."""
    table = prediction_table(results, forecast, task, lang, hid)
    risky = results.everyone.loc[latest_at_risk(results, forecast).index]
    names = {label("name", lang): with_row_names(results, risky, lang)["name"].array}
    tables = {"sheet": table, "sheet_at_risk": table.iloc[forecast.index.get_indexer(risky.index)].assign(**names)}
    formats = {heading(band, lang): _CHANCE for band in BANDS}
    formats |= {heading("known", lang): ONE_DECIMAL} if task == "missing" else {}
    return [
        Sheet(
            heading(name, lang),
            own,
            footer=text("prediction.not_results", lang),
            band_columns=[heading(column, lang) for column in ("band", "actual")[: 1 + hid]],
            number_formats=formats,
            frozen_columns=2,
        )
        for name, own in tables.items()
        if own is table or len(own)
    ]


def summary(model: Model, forecast: pd.DataFrame) -> list[Message]:
    """What to say of a forecast."""
    return [*suitability(model, forecast), _basis_counts(forecast), *filter(None, [agreement(forecast)])]


def suitability(model: Model, forecast: pd.DataFrame) -> list[Message]:
    """A model that knows none of these students is not called worth using."""
    unlike = int((forecast["basis"] == "unlike").sum())
    messages = (
        verdict(model) if forecast["basis"].isin(GUESSED).any() or not unlike else None,
        Message("prediction.unlike", count=unlike) if unlike else None,
    )
    return [each for each in messages if each]


def _basis_counts(forecast: pd.DataFrame) -> Message:
    """Accounts for every row."""
    counts = forecast["basis"].value_counts(sort=False)
    parts = [
        Message("prediction.count", name=Message(f"prediction.basis_{basis}"), count=count)
        for basis, count in counts.items()
        if count
    ]
    return Message("prediction.counts", count=len(forecast), parts=parts)


def agreement(forecast: pd.DataFrame) -> Message | None:
    """After hiding events: how often the prediction was the actual band, among those who lost an event."""
    tried = forecast[forecast["actual"].notna() & forecast["band"].notna() & (forecast["basis"] != "actual")]
    if tried.empty:
        return None
    right = tried["band"] == tried["actual"]
    said = Message("prediction.agreement", count=len(tried), right=int(right.sum()), share=right.mean())
    # A model that fits these students is right about as often as its own probabilities say.
    sure = tried[list(BANDS)].max(axis=1)
    chance_shortfall = 3 * np.sqrt((sure * (1 - sure)).sum()) + _OVERCONFIDENCE * len(tried)
    if sure.sum() - right.sum() > chance_shortfall:
        return Message("prediction.poor_fit", agreement=said, expected=sure.mean())
    return said


def predictor_name(predictor: str, task: str, method: str) -> Message:
    names = {"model": f"method_{method}", "baseline": f"baseline_{task}", "commonest": "commonest"}
    return Message(f"prediction.{names[predictor]}")


def verdict(model: Model) -> Message:
    """Whether the model is worth using, in one sentence."""
    report, rule = model.report, predictor_name("baseline", model.task, model.method)
    own, simple = report.find("model"), report.find("baseline")
    if report.outcome == "nothing_to_learn":
        return Message(
            "prediction.too_few_to_learn" if report.records else "prediction.nothing_to_learn", **vars(report)
        )
    if own is None or simple is None:
        return Message("prediction.too_few", students=report.students, rule=rule)
    outcome, trial = report.outcome, Message(f"prediction.trial_{own.trial}")
    figures = {"own": own.accuracy, "simple": simple.accuracy}
    if outcome == "model_wins":
        later, later_simple = report.find("model", "forward"), report.find("baseline", "forward")
        if later and later_simple:
            figures |= {"later": later.accuracy, "later_simple": later_simple.accuracy}
            outcome = "model_wins_forward" if later.log_loss < later_simple.log_loss else "model_wins_not_forward"
        elif own.accuracy <= simple.accuracy:
            outcome = "model_wins_on_risk"
    said = Message(f"prediction.{outcome}", trial=trial, rule=rule, **figures)
    unchecked = model.task == "next-year" and report.outcome == "model_wins" and "later" not in figures
    return Message("prediction.not_checked_forward", verdict=said) if unchecked else said


def measure_table(model: Model, lang: str) -> pd.DataFrame:
    """Every trial, beside the baselines, for everyone and by sex."""
    rows = [
        {
            heading("trial", lang): heading(f"trial_{each.trial}", lang),
            label("sex", lang): text("tables.all", lang) if each.sex == EVERYONE else label(each.sex, lang),
            heading("predictor", lang): predictor_name(each.predictor, model.task, model.method).text(lang),
            **measure_cells(each, lang),
        }
        for each in model.report.measures
        if each.sex == EVERYONE or each.predictor != "commonest"
    ]
    return pd.DataFrame(rows, dtype="str")


def measure_cells(measure: Measure, lang: str) -> dict[str, str]:
    cells = {
        "records": str(measure.records),
        "accuracy": f"{measure.accuracy:.1%}",
        "interval": f"{measure.low:.1%}–{measure.high:.1%}",
        "log_loss": f"{measure.log_loss:.3f}",
        "caught": f"{measure.caught}/{measure.failing}",
    }
    return {heading(name, lang): cell for name, cell in cells.items()}


def confusion_table(measure: Measure, lang: str) -> pd.DataFrame:
    bands = [label(band, lang) for band in BANDS]
    counts = pd.DataFrame(np.array(measure.confusion), columns=bands)
    counts.insert(0, heading("actual_by_predicted", lang), bands)
    return counts
