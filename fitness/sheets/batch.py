"""Parsing many files, on every core where that pays."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing import get_context

from fitness.files import Progress
from fitness.sheets.parse import parse_file
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import Options, Source
from fitness.sheets.sources import file_source

Sheet = Source | tuple[str, Path]

_MANY_FILES = 60
_FILES_AT_A_TIME = 10
_MOST_PROCESSES = 4


def parse_files(sources: Sequence[Sheet], options: Options, progress: Progress) -> list[ParsedFile]:
    """Each file is opened only when its turn comes, so that a district's bytes are never all in memory."""
    parsed = []
    for file in _in_order(partial(_parse, options=options), sources):
        parsed.append(file)
        progress(len(parsed), len(sources))
    return parsed


def _parse(source: Sheet, options: Options) -> ParsedFile:
    return parse_file(source if isinstance(source, Source) else file_source(*source), options, shared=True)


def _in_order(parse: Callable[[Sheet], ParsedFile], sources: Sequence[Sheet]) -> Iterator[ParsedFile]:
    count = min(os.process_cpu_count() or 1, _MOST_PROCESSES)
    # Only a fork pays, since a fresh process would import pandas again. It is safe on Linux, with no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and count > 1
    if len(sources) < _MANY_FILES or not can_fork:
        yield from map(parse, sources)
        return
    with ProcessPoolExecutor(count, get_context("fork"), _leave_ctrl_c_to_the_parent) as pool:
        yield from pool.map(parse, sources, chunksize=_FILES_AT_A_TIME)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
