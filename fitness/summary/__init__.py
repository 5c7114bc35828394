"""Rates and statistics of scored records. `by` names the columns to group by; none gives one row for everyone."""

from fitness.summary.counts import RATES, bmi_counts, rates
from fitness.summary.groups import CLASS, in_order
from fitness.summary.measures import counted_results
from fitness.summary.statistics import item_statistics

__all__ = ["CLASS", "RATES", "bmi_counts", "counted_results", "in_order", "item_statistics", "rates"]
