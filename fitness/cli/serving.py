"""`fitness app`."""

import gc
from argparse import Namespace

from fitness.dashboard.launcher import serve


def app(arguments: Namespace) -> None:
    gc.set_threshold(50_000)
    serve(arguments.port or 8501, not arguments.no_browser)
