"""The catalogue is whole: every entry in both languages, and every key that the code names."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import fitness
from fitness.language import LANGUAGES, catalogue
from fitness.sheets.measurements import unit_word
from fitness.sheets.values import units_for
from fitness.sheets.vocabulary import FIELDS

SOURCE = Path(fitness.__file__).parent
AREAS = sorted(path.stem for path in (SOURCE / "language").glob("*.toml"))


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_entry_has_both_languages_with_the_same_placeholders(area):
    for key, entry in catalogue(area).items():
        assert set(entry) == set(LANGUAGES), key
        assert entry["en"], key
        assert placeholders(entry["zh"]) - {"zh"} == placeholders(entry["en"]) - {"en"}, key


def named_keys():
    """Each string in the source that looks like a key; one that is built from parts becomes a pattern."""
    for path in SOURCE.rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        built = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        parts = {part for node in built for part in node.values}
        whole = [[node] for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in parts]
        for pieces in (*whole, *(node.values for node in built)):
            key = "".join(str(piece.value) if isinstance(piece, ast.Constant) else "*" for piece in pieces)
            if (
                (found := re.fullmatch(r"(\w+)\.([\w*]+)", key))
                and found[1] in AREAS
                and not Path(key).suffix.startswith(SUFFIXES)
            ):
                yield found[1], re.sub(r"\*|(?<=_)$", r"\\w*", found[2])


SUFFIXES = (".xlsx", ".csv", ".docx", ".zip", ".typ", ".toml", ".sqlite", ".npz", ".pdf")


def test_every_key_in_the_code_is_in_the_catalogue():
    keys = set(named_keys())
    assert len(keys) > 300
    assert [key for key in keys if not any(re.fullmatch(key[1], entry) for entry in catalogue(key[0]))] == []


def test_every_field_and_unit_that_a_teacher_can_choose_has_a_name():
    assert set(FIELDS) <= catalogue("words").keys()
    assert all(unit_word(unit).text("en") for field in FIELDS for unit in units_for(field))
