"""Putting cards into a folder: all of them or none, and never at the cost of another file."""

import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from fitness.files import write_refusal
from fitness.language import refusal
from fitness.reports.cards.typesetting import KEYWORD

_OWNER_ONLY = 0o700  # children's health data
_MARK = f"<pdf:Keywords>{KEYWORD}</pdf:Keywords>".encode()


def write_cards(folder: Path, paths: Sequence[str], cards: Iterable[tuple[str, bytes]]) -> None:
    """`paths` are those that `cards` will give. An earlier card of the same name is replaced; nothing is deleted.

    The cards are made in a draft folder and then moved in, and a fault on the way undoes every move.
    """
    try:
        for path in paths:
            _check_free(folder, _place(folder, path))
        with ExitStack() as undo:
            _make_folder(folder, undo)
            with tempfile.TemporaryDirectory(dir=folder, prefix=".", suffix=".part") as draft, ExitStack() as moves:
                made = []
                for number, (path, pdf) in enumerate(cards):
                    Path(draft, str(number)).write_bytes(pdf)
                    Path(draft, str(number)).chmod(0o600)
                    made.append(_place(folder, path))
                for number, place in enumerate(made):
                    _make_folder(place.parent, moves)
                    if place.exists():
                        _move(place, Path(draft, f"{number}.old"), moves)
                    _move(Path(draft, str(number)), place, moves)
                moves.pop_all()
            undo.pop_all()
    except OSError as error:
        raise write_refusal(error, folder) from error


def earlier_cards(folder: Path, paths: Sequence[str]) -> list[Path]:
    """Cards from another run that lie among these: perhaps of a student whose name or class has been corrected."""
    own = {_place(folder, path) for path in paths}
    beside = (each for parent in sorted({path.parent for path in own}) for each in sorted(parent.glob("*.pdf")))
    return [each for each in beside if each not in own and _is_card(each)]


def _place(folder: Path, path: str) -> Path:
    """Where the locale has no Chinese, file names are written in UTF-8."""
    has_chinese = "体".encode(sys.getfilesystemencoding(), "ignore")
    return folder / (path if has_chinese else os.fsdecode(path.encode()))


def _is_card(path: Path) -> bool:
    return path.is_file() and _MARK in path.read_bytes()


def _check_free(folder: Path, path: Path) -> None:
    if os.path.lexists(path) and not _is_card(path):
        raise refusal("cards.in_the_way", file=str(path))
    for parent in (folder, path.parent.parent, path.parent):
        if parent.is_file():
            raise refusal("cards.not_a_folder", file=str(parent))


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir(_OWNER_ONLY)
        undo.callback(folder.rmdir)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    source.rename(target)
    undo.callback(target.rename, source)
