"""Settings."""

from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import heading


def show(visit: Visit) -> None:
    heading(visit.text("dashboard.page_settings"))
