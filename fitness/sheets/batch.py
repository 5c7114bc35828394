"""Parsing many files."""

from collections.abc import Sequence
from pathlib import Path

from fitness.files import Progress
from fitness.sheets.parse import parse_file
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import Options, Source
from fitness.sheets.sources import file_source


def parse_files(sources: Sequence[Source | tuple[str, Path]], options: Options, progress: Progress) -> list[ParsedFile]:
    """Each file is opened only when its turn comes, so that a district's bytes are never all in memory."""
    parsed = []
    for source in sources:
        parsed.append(parse_file(source if isinstance(source, Source) else file_source(*source), options, shared=True))
        progress(len(parsed), len(sources))
    return parsed
