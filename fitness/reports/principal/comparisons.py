"""The report's comparisons: boys and girls, classes or schools, this year and last."""

import pandas as pd

from fitness.language import label, text
from fitness.reports.principal.blocks import (
    NAVY,
    PALE,
    SMALLEST_GROUP,
    Chart,
    Section,
    Series,
    Table,
    figure,
    named_rates,
    percents,
    rate_table,
    sentences,
)
from fitness.reports.season import Season, year_text

_MOST_BARS = 30
_MOST_NAMED = 3


def extremes(rates: pd.DataFrame, what: str, lang: str) -> str:
    """Which groups have the highest and the lowest good-or-better rate, ties included; empty for a single group."""
    known = rates.dropna(subset="good_rate")
    if len(known) < 2:
        return ""
    high, low = known["good_rate"].max(), known["good_rate"].min()
    among = text(f"report.among_{what}", lang, count=len(known))
    if high == low:
        return text("report.level", lang, among=among, rate=high)

    def named(rate: float) -> object:
        names = known["name"][known["good_rate"] == rate].tolist()
        if len(names) <= _MOST_NAMED:
            return names
        return text("report.and_others", lang, names=names[:_MOST_NAMED], count=len(names))

    return text("report.extremes", lang, among=among, best=named(high), high=high, worst=named(low), low=low)


def by_sex(season: Season, lang: str) -> Section:
    scores, heading = season.scores[season.scores["sex"].notna()], text("report.heading_sex", lang)
    sexes = named_rates(scores, ["sex"], lang)
    if sexes["good_rate"].count() < 2:
        return Section(heading)
    boys, girls = sexes.to_dict("records")
    headline = text("report.sexes", lang, boys=boys, girls=girls)
    groups = named_rates(scores, ["grade", "sex"], lang)
    rows = pd.concat([groups, sexes]) if len(groups) > len(sexes) else sexes
    said = sentences(lang, headline, text("report.sexes_caution", lang))
    return Section(heading, [said, rate_table(rows, text("report.group", lang), lang)], headline)


def classes_or_schools(season: Season, lang: str) -> Section:
    """Several schools are compared as schools, since each has its own 1班."""
    what, by = ("schools", ["school"]) if len(season.schools) > 1 else ("classes", ["grade", "class_name"])
    rates, heading = named_rates(season.scores, by, lang), text(f"report.heading_{what}", lang)
    if not (headline := extremes(rates, what, lang)):
        return Section(heading)
    ranked, title = rates.dropna(subset="good_rate").sort_values("good_rate", ascending=False, kind="stable"), what
    if len(ranked) > _MOST_BARS:
        ranked, title = pd.concat([ranked.head(_MOST_BARS // 2), ranked.tail(_MOST_BARS // 2)]), "ends"
    bars = [Series(label("good_rate", lang), ranked["good_rate"].tolist(), NAVY)]
    blocks: list[str | Chart | Table] = [
        sentences(lang, headline, text("report.comparison_caution", lang)),
        Chart(text(f"report.chart_{title}", lang, count=_MOST_BARS // 2), ranked["name"].tolist(), bars),
        rate_table(rates, label(by[-1], lang), lang),
    ]
    return Section(heading, blocks, headline)


def change(season: Season, lang: str) -> Section:
    heading = text("report.heading_change", lang)
    if season.year is None:
        return Section(heading, [text("report.no_year", lang)])
    results, last_year = season.results, season.year - 1
    before = results.only({**results.filters, "year": [last_year]}).scores
    # A school or a grade that only one year has would pass for a change.
    names = {*before["school"], *season.schools} - {""}
    keys = ["school", "grade"] if len(names) > 1 or len(season.schools) > 1 else ["grade"]
    sides = [each[each["total"].notna()] for each in (before, season.scores)]
    units = [pd.MultiIndex.from_frame(each[keys].astype("str")) for each in sides]
    before, now = sides[0][units[0].isin(units[1])], sides[1][units[1].isin(units[0])]
    section = Section(heading)
    if min(len(before), len(now)) >= SMALLEST_GROUP:
        section = _same_grades(season, before, now, lang)
        if len(now) < len(sides[1]) or len(before) < len(sides[0]):
            scope = text("report.only_common", lang, now=len(now), before=len(before))
            section.blocks.insert(0, scope)
            # A change in a corner of the school must not stand on the first page as the school's.
            section.headline = sentences(lang, section.headline, scope) if 2 * len(now) > len(sides[1]) else ""
    if own := _same_students(season, last_year, lang):
        section.blocks.append(own)
        section.headline = section.headline or own
    section.blocks = section.blocks or [text("report.no_last_year", lang, year=year_text(last_year, lang))]
    return section


def _same_grades(season: Season, before: pd.DataFrame, now: pd.DataFrame, lang: str) -> Section:
    by = ["school"] if len(season.schools) > 1 else ["grade"]
    groupings = (by, []) if now[by[0]].nunique() > 1 else (by,)
    old, new = (
        pd.concat([named_rates(each, keys, lang) for keys in groupings], ignore_index=True) for each in (before, now)
    )
    years = [year_text((season.year or 0) - back, lang) for back in (1, 0)]
    columns, moves = {label(by[0], lang): new["name"].tolist()}, []
    for rate in ("pass_rate", "good_rate"):
        # The difference of the figures as printed, so that a reader's subtraction agrees.
        printed = [each[rate].map(lambda share: float(f"{share * 100:.1f}")) for each in (old, new)]
        points, name = (printed[1] - printed[0]).round(1) + 0.0, label(rate, lang)
        columns[text("report.column_before", lang, rate=name)] = percents(old[rate])
        columns[text("report.column_now", lang, rate=name)] = percents(new[rate])
        columns[text(f"report.column_change_{rate}", lang)] = [figure(each, "+.1f") for each in points]
        way = "rose" if points.iloc[-1] > 0 else "fell" if points.iloc[-1] < 0 else "stayed"
        values = {"before": old[rate].iloc[-1], "now": new[rate].iloc[-1], "points": abs(points.iloc[-1])}
        moves.append(text(f"report.{way}", lang, rate=text(f"report.the_{rate}", lang), **values))
    headline = text("report.change", lang, year=years[0], first=moves[0], second=moves[1])
    shown = new.index[old["good_rate"].notna() & new["good_rate"].notna()]
    series = [
        Series(year, each["good_rate"][shown].tolist(), colour)
        for year, each, colour in zip(years, (old, new), (PALE, NAVY), strict=True)
    ]
    blocks: list[str | Chart | Table] = [sentences(lang, headline, text("report.cohort_caution", lang)), Table(columns)]
    if len(new) <= _MOST_BARS // 2:
        blocks.append(Chart(text("report.chart_change", lang), new["name"][shown].tolist(), series))
    return Section(text("report.heading_change", lang), blocks, headline)


def _same_students(season: Season, last_year: int, lang: str) -> str:
    """The students who were complete in both years, whatever their grade or class was then."""
    before = season.results.only({"year": [last_year]}).scores
    sides = [each.loc[each["status"] == "complete", ["student", "total", "band"]] for each in (before, season.scores)]
    both = sides[0].merge(sides[1], on="student", suffixes=("_before", ""))
    if len(both) < SMALLEST_GROUP:
        return ""
    up, down = int((both["band"] > both["band_before"]).sum()), int((both["band"] < both["band_before"]).sum())
    means = {"before": both["total_before"].mean(), "now": both["total"].mean()}
    return text("report.same_students", lang, count=len(both), up=up, down=down, same=len(both) - up - down, **means)
