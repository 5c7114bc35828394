"""Messages and progress, on standard error."""

import io
import re
import sys
import time

from fitness.language import Message

_QUIET_SECONDS = 1.0


def use_unicode() -> None:
    """Chinese must come out even where the locale has no characters for it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_chinese = "体".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=stream.encoding if has_chinese else "utf-8", errors="replace")


def printable(line: str) -> str:
    """A name from a sheet must not move the cursor or recolour the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", line.encode(errors="surrogateescape").decode(errors="replace"))


def say(message: Message, lang: str) -> None:
    print(printable(message.text(lang)), file=sys.stderr)


class ProgressLine:
    """A Progress that stays silent for a short job, then reports once a second."""

    def __init__(self, doing: Message, lang: str) -> None:
        self.doing, self.lang = doing, lang
        self.due = time.monotonic() + _QUIET_SECONDS

    def __call__(self, done: int, total: int) -> None:
        if done < total and time.monotonic() >= self.due:
            self.due = time.monotonic() + _QUIET_SECONDS
            line = Message("cli.progress", doing=self.doing, share=done / total).text(self.lang)
            print(line, end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr, flush=True)
