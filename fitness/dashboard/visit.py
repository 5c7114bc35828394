"""What a page is given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from fitness.dashboard.masking import Mask
from fitness.language import Message, text
from fitness.results import Results
from fitness.workspace.season import Season
from fitness.workspace.workspace import Workspace


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    season: Season  # the workspace as it was when this page began to be drawn
    results: Results  # under the sidebar's filters; `results.everyone` is not filtered
    lang: str
    hide_names: bool
    in_sample: bool

    def text(self, key: str, /, **values: Any) -> str:
        return text(key, self.lang, **values)

    def masked(self, words: str | Message) -> str:
        """Text that comes from a teacher's files, without its names and numbers while they are hidden."""
        shown = words.text(self.lang) if isinstance(words, Message) else words
        if not self.hide_names:
            return shown
        return self.cached("mask", lambda: Mask(self.results.everyone), filtered=False)(shown)

    def cached[T](self, key: Hashable, compute: Callable[[], T], filtered: bool = True) -> T:
        """`compute()`, kept until the data changes. `key` names the work and holds its arguments.

        The language, the hide-names switch and the filters are part of the key, unless `filtered` is false.
        """
        filters = tuple((name, tuple(values)) for name, values in self.results.filters.items())
        return self.season.cached((key, filters, self.lang, self.hide_names) if filtered else key, compute)

    @property
    def memory(self) -> dict[str, Any]:
        """For what outlives a correction and a reload, such as a trained model. Delete-all empties it."""
        return self.workspace.memory
