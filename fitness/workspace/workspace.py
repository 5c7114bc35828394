"""A teacher's files, and the scores that follow from them."""

from pathlib import Path
from typing import Any

from fitness.results import Results
from fitness.sheets.merge import merge_files
from fitness.sheets.parse import parse_file
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import Options, Source
from fitness.standard.tables import national


class Workspace:
    def __init__(self, folder: Path | None = None) -> None:
        self.parsed: dict[str, ParsedFile] = {}
        self.results = Results.of(merge_files([]), national())
        self.derived: dict[Any, Any] = {}
        self.memory: dict[str, Any] = {}

    def add(self, source: Source) -> None:
        self.parsed[source.name] = parse_file(source, Options(stage="university"))
        self.results, self.derived = Results.of(merge_files(list(self.parsed.values())), national()), {}
