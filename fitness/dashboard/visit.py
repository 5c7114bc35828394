"""What a page is given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from fitness.language import text
from fitness.results import Results
from fitness.workspace.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    results: Results  # under the sidebar's filters; `results.everyone` is not filtered
    lang: str
    hide_names: bool
    in_sample: bool

    def text(self, key: str, /, **values: Any) -> str:
        return text(key, self.lang, **values)

    def cached(self, key: Hashable, compute: Callable[[], T], filtered: bool = True) -> T:
        """`compute()`, kept until the data changes. `key` names the work and holds its arguments.

        The language, the hide-names switch and the filters are part of the key, unless `filtered` is false.
        """
        filters = tuple((name, tuple(values)) for name, values in self.results.filters.items())
        whole = (key, filters, self.lang, self.hide_names) if filtered else key
        if whole not in self.workspace.derived:
            self.workspace.derived[whole] = compute()
        return self.workspace.derived[whole]

    @property
    def memory(self) -> dict[str, Any]:
        """For what outlives a correction and a reload, such as a trained model. Delete-all empties it."""
        return self.workspace.memory
