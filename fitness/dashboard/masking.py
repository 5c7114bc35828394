"""Hiding names and numbers wherever they stand in a text, for the projector."""

import pandas as pd

HIDDEN = "•••"
# Anything shorter would also hide results, years and single characters of our own sentences.
_SHORTEST = {"name": 2, "student_id": 5, "school_number": 5}


class Mask:
    def __init__(self, records: pd.DataFrame) -> None:
        found = {each for name, least in _SHORTEST.items() for each in records[name].tolist() if len(each) >= least}
        self._secrets = found | {each.replace(" ", "") for each in found}
        self._lengths = sorted({len(each) for each in self._secrets}, reverse=True)

    def __call__(self, text: str) -> str:
        parts, at = [], 0
        while at < len(text):
            length = next((each for each in self._lengths if text[at : at + each] in self._secrets), 0)
            parts.append(HIDDEN if length else text[at])
            at += length or 1
        return "".join(parts)
