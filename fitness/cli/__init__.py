"""The `fitness` command. Exit 0: the output was written. Exit 2: one message says why it was not."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fitness.cli.arguments import chosen_language, parser
from fitness.cli.terminal import say, use_unicode
from fitness.language import Message, UnusableInputError


def main(argv: Sequence[str]) -> int:
    lang = chosen_language(argv)
    try:
        arguments = parser(lang).parse_args(argv)
        # A command's module is imported only when it runs, so that none waits for another's libraries.
        module, _, function = arguments.handler.partition(":")
        return getattr(import_module(f"fitness.cli.{module}"), function)(arguments) or 0
    except UnusableInputError as error:
        say(error.message, lang)
        return 2
    except MemoryError:
        say(Message("cli.out_of_memory"), lang)
        return 2
    except KeyboardInterrupt:
        say(Message("cli.interrupted"), lang)
        return 130


def run() -> None:
    """The installed command's entry point."""
    use_unicode()
    # Reading makes millions of objects and no cycles; looking for some, and freeing them at exit, only costs time.
    gc.set_threshold(2_000_000)
    if status := main(sys.argv[1:]):
        sys.unraisablehook = lambda _: None  # a library's half-written draft complains as it is cleared away
        sys.exit(status)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
