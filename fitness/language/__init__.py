"""Every word that a user reads, in Chinese and English.

The key `sheets.no_header` is the entry `no_header` of `sheets.toml` beside this file.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("zh", "en")
DEFAULT_LANGUAGE = "zh"


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    """One file's entries. Files load on first use, so that a command pays only for the words it needs."""
    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text(encoding="utf-8"))


def text(key: str, lang: str, /, **values: Any) -> str:
    """The entry `key` with its {placeholders} filled. A value may be a Message, or a list, which is joined."""
    area, _, entry = key.partition(".")
    return catalogue(area)[entry][lang].format_map({name: _worded(value, lang) for name, value in values.items()})


def _worded(value: Any, lang: str) -> Any:
    if isinstance(value, Message):
        return value.text(lang)
    if isinstance(value, list):
        return text("words.list_separator", lang).join(str(_worded(part, lang)) for part in value)
    return value


class Message:
    """A sentence whose language is chosen when it is shown."""

    __slots__ = ("key", "values")

    def __init__(self, key: str, /, **values: Any) -> None:
        self.key = key
        self.values = values

    def text(self, lang: str) -> str:
        return text(self.key, lang, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, {self.values!r})"


def word(name: str) -> Message:
    """The teacher's word for a field, item, sex, grade, stage, band, BMI grade, status or problem level."""
    return Message(f"words.{name}")


def label(name: str, lang: str) -> str:
    """`word(name)` in one language."""
    return text(f"words.{name}", lang)


class UnusableInputError(ValueError):
    """A file or argument that cannot be used. The message names the cause and the remedy."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message.text(DEFAULT_LANGUAGE)


def refusal(key: str, /, **values: Any) -> UnusableInputError:
    """The error to raise for the catalogue's entry `key`."""
    return UnusableInputError(Message(key, **values))
