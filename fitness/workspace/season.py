"""From what is stored to scores. Only the steps that a change touches are taken again."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from fitness.language import Message, UnusableInputError
from fitness.results import Results
from fitness.sheets.merge import merge_files
from fitness.sheets.own_table import read_own_table
from fitness.sheets.parse import parse_file
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import Options, Question, Source
from fitness.standard.grades import STAGES
from fitness.standard.tables import Rows, Standard, TableKey, national
from fitness.workspace.corrections import SET_ASIDE, Entry, Placed, Uncorrected, in_force, without_settled
from fitness.workspace.store import Store

_MOST_CACHED = 200


class StoredFile(NamedTuple):
    name: str
    digest: str
    layout: str
    answers: str  # Options, as JSON
    recalled: bool  # some answer was taken from another file of this layout
    rival: str  # the file whose name it came under; until the teacher chooses between them, this one is not scored

    @property
    def options(self) -> Options:
        return Options(**json.loads(self.answers))


def answers_json(options: Options) -> str:
    return json.dumps(asdict(options), ensure_ascii=False, sort_keys=True)


@dataclass(frozen=True, eq=False)
class Season:
    """The workspace at one revision."""

    revision: str
    files: Mapping[str, StoredFile]
    parsed: Mapping[str, ParsedFile]  # the files that are scored
    refused: Mapping[str, Message]  # stored files and tables that this version of the reader cannot use
    own_tables: Mapping[str, Sequence[str]]  # name → the grades that it scores
    uncorrected: Uncorrected
    corrections: Sequence[Placed]
    results: Results
    _cache: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """The cache goes with its revision, so it is never stale and never another visitor's."""
        try:
            value = self._cache.pop(key)
        except KeyError:
            value = compute()
        self._cache[key] = value
        for oldest in list(self._cache)[:-_MOST_CACHED]:
            self._cache.pop(oldest, None)
        return value

    @cached_property
    def set_aside(self) -> list[Placed]:
        return [each for each in self.corrections if each.state in SET_ASIDE]

    def questions(self, file: str) -> list[Question]:
        return [each for each in self.results.reading.questions if each.file == file]


def own_limits(source: Source, grades: Sequence[str]) -> dict[TableKey, Rows]:
    """What a school's table changes for these grades, and for no others. With no grades, for those that it names."""
    return {
        key: rows
        for wanted in [[grade] for grade in grades] or [[]]
        for key, rows in read_own_table(source, wanted).limits.items()
        if (not wanted or key[2] in wanted) and rows is not national().limits.get(key)
    }


def is_scoring_table(source: Source) -> bool:
    """Whether it gives limits for the grades that it names, or else for some stage's events."""
    for grades in ([], *([each[-1]] for each in STAGES.values())):
        with suppress(UnusableInputError):
            if own_limits(source, grades):
                return True
    return False


class Deriver:
    """Keeps each file's reading, so that a correction or a reload parses nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._parsed: dict[tuple[str, str, str], ParsedFile] = {}
        self._uncorrected: tuple[object, Uncorrected] | None = None
        self._standard: tuple[object, Standard, dict[str, Message]] | None = None

    def parse(self, file: StoredFile, content: bytes | None = None) -> ParsedFile:
        key = file.name, file.digest, file.answers
        if key not in self._parsed:
            if content is None:
                [(content,)] = self._store.rows("SELECT content FROM files WHERE name = ?", file.name)
            self._parsed[key] = parse_file(Source(file.name, content), file.options)
        return self._parsed[key]

    def files(self) -> dict[str, StoredFile]:
        rows = self._store.rows(f"SELECT {', '.join(StoredFile._fields)} FROM files ORDER BY rowid")
        return {row[0]: StoredFile(*row) for row in rows}

    def season(self) -> Season:
        store, files, parsed, refused = self._store, self.files(), {}, {}
        for file in files.values():
            try:
                if not file.rival:
                    parsed[file.name] = self.parse(file)
            except UnusableInputError as error:
                refused[file.name] = error.message
        keys = [(name, files[name].digest, files[name].answers) for name in parsed]
        self._parsed = {key: self._parsed[key] for key in keys}
        if not self._uncorrected or self._uncorrected[0] != keys:
            digests = {name: files[name].digest for name in parsed}
            self._uncorrected = keys, Uncorrected(merge_files(list(parsed.values())), digests)
        uncorrected = self._uncorrected[1]

        kept = store.rows("SELECT step, undone, entry FROM corrections ORDER BY number")
        placed = uncorrected.place([Entry.from_row(*row) for row in kept])
        corrections = in_force(placed)
        reading = merge_files(list(parsed.values()), corrections) if corrections else uncorrected.reading

        tables = store.rows("SELECT name, grades, content FROM own_tables ORDER BY rowid")
        if not self._standard or self._standard[0] != tables:
            self._standard = tables, *_standard_of(tables)
        _, standard, refused_tables = self._standard
        results = Results.of(without_settled(reading, placed), standard, store.get("missing_zero", False))
        grades = {name: json.loads(grades) for name, grades, _ in tables}
        return Season(
            store.get("revision"), files, parsed, refused | refused_tables, grades, uncorrected, placed, results
        )


def _standard_of(tables: Sequence[tuple[str, str, bytes]]) -> tuple[Standard, dict[str, Message]]:
    limits: dict[TableKey, Rows] = {}
    used, refused = [], {}
    for name, grades, content in tables:
        try:
            limits |= own_limits(Source(name, content), json.loads(grades))
            used.append(name)
        except UnusableInputError as error:
            refused[name] = error.message
    return national().with_limits(limits, ", ".join(used)) if used else national(), refused
