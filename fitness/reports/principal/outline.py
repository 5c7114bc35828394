"""What the report says. Every sentence is chosen and filled in from the figures."""

import math
from itertools import islice
from typing import Any

import pandas as pd

from fitness import summary
from fitness.language import Message, label, text, word
from fitness.next_band import next_band_targets
from fitness.reports.principal.blocks import (
    HIDDEN,
    NAVY,
    SMALLEST_GROUP,
    Chart,
    Outline,
    Section,
    Series,
    Table,
    figure,
    group_names,
    named_rates,
    percents,
    rate_table,
    sentences,
)
from fitness.reports.principal.comparisons import by_sex, change, classes_or_schools, extremes
from fitness.reports.season import Season
from fitness.reports.tables import filter_messages
from fitness.reports.targets import training_shares
from fitness.standard.bands import BAND_COLOURS, BAND_FLOORS, BANDS, BMI_COLOURS, BMI_GRADES, STATUSES
from fitness.standard.grades import STAGES
from fitness.standard.items import EVENTS

# National targets, in percent: the good-or-better rate by year, and the pass rate of a university's last year.
GOOD_RATE_TARGETS = {2022: 50, 2030: 60}
GRADUATING_PASS_TARGET = 95


def outline(season: Season, lang: str) -> Outline:
    builders = (_participation, _rates, by_sex, _bmi, _events, classes_or_schools, change, _method)
    filters = [line.text(lang) for name, line in filter_messages(season.results, lang).items() if name != "year"]
    scope = [text("report.schools", lang, count=len(season.schools))] if len(season.schools) > 1 else []
    first, *others = islice(season.classes(), 2)
    scope += [first.name(lang)] if not others and not filters else []
    return Outline(
        text("report.title", lang),
        list(filter(None, [season.title(lang, *scope), *filters])),
        season.basis(lang),
        text("report.summary", lang),
        [section for build in builders if (section := build(season, lang)).blocks],
    )


def _participation(season: Season, lang: str) -> Section:
    whole = summary.rates(season.scores).to_dict("records")[0]
    headline = text("report.participation" if whole["due"] else "report.all_exempt", lang, **whole)
    statuses = season.scores["status"].value_counts()
    counts = [
        Message("report.count", name=word(status), count=statuses[status])
        for status in reversed(STATUSES)
        if statuses[status]
    ]
    zeros = int((season.scores["total"].notna() & (season.scores["status"] == "incomplete")).sum())
    said = sentences(
        lang,
        headline,
        text("report.statuses", lang, counts=counts),
        text("report.denominator", lang, **whole) if whole["rated"] else "",
        text("report.zeros", lang, count=zeros) if zeros else "",
        *(note.text(lang) for note in season.notes()),
    )
    return Section(text("report.heading_participation", lang), [said], headline)


def _rates(season: Season, lang: str) -> Section:
    everyone, grades = (named_rates(season.scores, by, lang) for by in ([], ["grade"]))
    whole, heading = everyone.to_dict("records")[0], text("report.heading_rates", lang)
    if whole["rated"] < SMALLEST_GROUP:
        said = text("report.too_few" if whole["rated"] else "report.no_totals", lang, least=SMALLEST_GROUP)
        return Section(heading, [said], said)
    aims = [_against("good", whole, percent, lang, year=year) for year, percent in GOOD_RATE_TARGETS.items()]
    headline = sentences(lang, text("report.rates", lang, **whole), aims[-1])
    for row in grades[grades["pass_rate"].notna() & (grades["grade"] == STAGES["university"][-1])].to_dict("records"):
        aims.append(_against("pass", row, GRADUATING_PASS_TARGET, lang))
    rows = pd.concat([grades, everyone]) if len(grades) > 1 else grades
    shown = rows[rows["good_rate"].notna()]
    shares = [Series(label(band, lang), (shown[band] / shown["rated"]).tolist(), BAND_COLOURS[band]) for band in BANDS]
    blocks: list[str | Chart | Table] = [
        sentences(lang, text("report.rates", lang, **whole), *aims, extremes(grades, "grades", lang)),
        rate_table(rows, label("grade", lang), lang),
        Chart(text("report.chart_bands", lang), shown["name"].tolist(), shares, stacked=True),
    ]
    return Section(heading, blocks, headline)


def _against(band: str, rates: dict[str, Any], percent: int, lang: str, **values: Any) -> str:
    """Judged in whole students: 59.96% prints as 60.0%, and has not reached 60%."""
    short = -(-percent * rates["rated"] // 100) - sum(rates[each] for each in BANDS[BANDS.index(band) :])
    key = f"report.{band}_target_{'missed' if short > 0 else 'met'}"
    return text(key, lang, target=percent, short=short, rate=rates[f"{band}_rate"], **values)


def _bmi(season: Season, lang: str) -> Section:
    tables = [summary.bmi_counts(season.scores, by) for by in (["grade"], ["sex"], [])]
    named = [
        table.assign(name=group_names(table, by, lang))
        for table, by in zip(tables, (["grade"], ["sex"], []), strict=True)
        if len(table) > 1 or not by
    ]
    rows, heading = pd.concat(named, ignore_index=True).query(f"count >= {SMALLEST_GROUP}"), "report.heading_bmi"
    if rows.empty:
        return Section(text(heading, lang))
    shares = rows[list(BMI_GRADES)].div(rows["count"], axis=0)
    headline = text("report.bmi", lang, count=rows["count"].iloc[-1], **shares.iloc[-1])
    series = [Series(label(grade, lang), shares[grade].tolist(), BMI_COLOURS[grade]) for grade in BMI_GRADES]
    columns = {text("report.group", lang): rows["name"].tolist(), label("count", lang): list(map(str, rows["count"]))}
    blocks: list[str | Chart | Table] = [
        sentences(lang, headline, text("report.bmi_caution", lang)),
        Table(columns | {each.name: percents(each.values) for each in series}),
        Chart(text("report.chart_bmi", lang), rows["name"].tolist(), series, stacked=True),
    ]
    return Section(text(heading, lang), blocks, headline)


def _event_figures(scores: pd.DataFrame) -> pd.DataFrame:
    """The events that enough students took, the weakest first."""
    points = scores[[f"{item}_points" for item in EVENTS]].set_axis(list(EVENTS), axis=1)
    count = points.count()
    failed = (points < BAND_FLOORS["pass"]).sum() / count.where(count > 0)
    figures = pd.DataFrame({"count": count, "mean": points.mean(), "failed": failed})
    return figures[count >= SMALLEST_GROUP].sort_values("mean", kind="stable")


def _events(season: Season, lang: str) -> Section:
    scores, heading = season.scores, text("report.heading_events", lang)
    events = _event_figures(scores)
    if len(events) < 2:
        return Section(heading)
    names = [label(item, lang) for item in events.index]
    headline = text("report.weakest", lang, item=names[0], **events.iloc[0])
    said = [headline, text("report.second_weakest", lang, item=names[1], **events.iloc[1]) if len(events) > 2 else ""]
    said.append(text("report.strongest", lang, item=names[-1], **events.iloc[-1]))
    if events["mean"].round(1).nunique() == 1:
        said = [headline := text("report.events_level", lang, mean=events["mean"].iloc[0])]
    means = Series(label("mean_points", lang), events["mean"].tolist(), NAVY)
    blocks: list[str | Chart | Table] = [
        sentences(lang, *said),
        Chart(text("report.chart_events", lang), names, [means], percent=False),
        _weakest_by_group(scores, lang),
    ]
    wanted = training_shares(scores, next_band_targets(scores, season.results.standard))
    shares = wanted.mean()[(wanted.count() >= SMALLEST_GROUP) & wanted.any()].nlargest(3)
    if len(shares):
        most = [Message("report.share", name=word(item), share=share) for item, share in shares.items()]
        blocks.append(text("report.training", lang, students=len(wanted), events=most))
    return Section(heading, blocks, headline)


def _weakest_by_group(scores: pd.DataFrame, lang: str) -> Table:
    rows = []
    for (grade, sex), members in scores.groupby(["grade", "sex"], observed=True):
        weakest = _event_figures(members).reset_index().head(1).to_dict("records")
        found: dict[str, Any] = weakest[0] if weakest else dict.fromkeys(("count", "mean", "failed"), math.nan)
        rows.append(
            {
                text("report.group", lang): f"{label(grade, lang)} {label(sex, lang)}",
                text("report.column_weakest", lang): label(found["index"], lang) if weakest else HIDDEN,
                label("count", lang): figure(found["count"], ".0f"),
                label("mean_points", lang): figure(found["mean"], ".1f"),
                text("report.column_failed", lang): figure(found["failed"], ".1%"),
            }
        )
    return Table(pd.DataFrame(rows).to_dict("list"))


def _method(season: Season, lang: str) -> Section:
    results = season.results
    rules = ("total", "rates", "missing_zero" if results.missing_zero else "missing")
    kept = set(season.scores.index)
    unusable = sum(problem.level == "not_scored" and problem.record in kept for problem in results.problems)
    lines = [
        season.basis(lang),
        *(text(f"tables.rule_{rule}", lang) for rule in rules),
        text("report.small_groups", lang, least=SMALLEST_GROUP, mark=HIDDEN),
        text("report.unusable_cells", lang, count=unusable) if unusable else "",
    ]
    return Section(text("report.heading_method", lang), list(filter(None, lines)))
