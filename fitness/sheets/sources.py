"""Paths, folders and DataFrames as named bytes."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fitness.language import refusal
from fitness.sheets.limits import check_size
from fitness.sheets.reading import Source

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".csv")


def files_in(paths: Iterable[str | os.PathLike[str]]) -> list[tuple[str, Path]]:
    """Each file with the name that it goes by: its own, behind its place in a folder that was given."""
    found = []
    for path in map(Path, paths):
        if path.is_dir():
            # Excel's lock files start with ~$, and macOS leaves ._ twins.
            inside = [
                each
                for each in sorted(path.rglob("*"))
                if each.suffix.lower() in SUFFIXES and not each.name.startswith(("~$", ".")) and each.is_file()
            ]
            if not inside:
                raise refusal("sheets.empty_folder", file=str(path))
            found += [(each.relative_to(path).as_posix(), each) for each in inside]
        else:
            found.append((path.name, path))
    taken: dict[str, int] = {}
    named = []
    for name, path in found:
        # Under a locale that is not UTF-8, a Chinese name arrives as escaped bytes.
        name = name.encode(errors="surrogateescape").decode(errors="replace")
        taken[name] = taken.get(name, 0) + 1
        named.append((name if taken[name] == 1 else f"{name} #{taken[name]}", path))
    return named


def file_source(name: str, path: Path) -> Source:
    try:
        check_size(name, path.stat().st_size)
        return Source(name, path.read_bytes())
    except FileNotFoundError as error:
        raise refusal("sheets.not_found", file=str(path)) from error
    except OSError as error:
        raise refusal("sheets.unreadable", file=str(path), reason=error.strerror) from error


def frame_source(name: str, frame: pd.DataFrame) -> Source:
    """A DataFrame goes through the same reader as a file, so it is held to the same rules."""
    return Source(name, frame.to_csv(index=any(frame.index.names), sep="\t").encode("utf-8-sig"))
