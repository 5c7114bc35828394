"""`fitness app`."""

import gc
from argparse import Namespace

from fitness.cli.terminal import say
from fitness.dashboard.launcher import serve
from fitness.language import Message

# The other commands hardly collect, because they end soon. A server runs all day.
_GC_THRESHOLD = 50_000


def app(arguments: Namespace) -> None:
    gc.set_threshold(_GC_THRESHOLD)
    serve(arguments.port, arguments.data, not arguments.no_browser, lambda message: say(message, arguments.lang))
    say(Message("workspace.stopped"), arguments.lang)
