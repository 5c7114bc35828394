"""One group's histogram, as the BMI page and the events page both show it."""

from fitness.dashboard.charts import spreads
from fitness.dashboard.charts.theme import Figure
from fitness.dashboard.charts.wording import readable, with_unit
from fitness.dashboard.choices import Students
from fitness.dashboard.figures import show_chart
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state
from fitness.language import word
from fitness.summary.distributions import histogram, limits_of


def show_distribution(visit: Visit, group: Students, item: str) -> None:
    """`group` is one sex in one grade."""
    limits, lang = limits_of(visit.results.standard, item, group.sex, group.grade), visit.lang
    bars = histogram(group.scores, item, limits)
    if bars.empty:
        empty_state(visit.text("explore.no_results", who=group.who, item=word(item)))
        return
    count, beyond = int(bars["count"].sum()), int(bars["beyond"].sum())
    notes = [visit.text("explore.results_note", count=count, left_out=len(group.scores) - count)]
    if beyond:
        notes.append(visit.text("explore.beyond_note", count=beyond))
    if group.sex is None or group.grade is None:
        notes.append(visit.text("explore.no_limits_note"))
    table = readable(bars[["band", "count"]].rename(columns={"band": "level"}), lang)
    table.insert(0, with_unit(item, lang), spreads.range_texts(item, bars))
    title = visit.text("explore.distribution_title", item=word(item))
    show_chart(Figure(title, spreads.histogram(bars, item, limits, lang), table, group.who, "".join(notes)), lang)
