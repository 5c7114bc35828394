"""Score China's national student fitness test from teachers' own sheets.

>>> import fitness
>>> fitness.score("data_samples/class.xlsx")
"""

from importlib import import_module
from typing import Any

from fitness.language import UnusableInputError

# Each function loads on first use, so that scoring a class does not wait for the models or the typesetter.
_HOMES = {
    "loading": ("load",),
    "scores": ("read", "score", "problems", "explain", "summarise"),
    "prediction": ("train", "predict"),
    "handouts": ("targets", "graduation_scores", "lists", "cards", "report", "fill"),
}
_FUNCTIONS = {name: home for home, names in _HOMES.items() for name in names}

__all__ = ["UnusableInputError", *_FUNCTIONS]


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"module 'fitness' has no attribute {name!r}")
    return getattr(import_module(f"fitness.api.{_FUNCTIONS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
