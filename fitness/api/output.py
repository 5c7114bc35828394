"""Where a function's output may go."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fitness.api.loading import FilePath
from fitness.files import write_refusal
from fitness.language import refusal
from fitness.reports.spreadsheet import Sheet, csv_bytes, xlsx_bytes

TABLE_SUFFIXES = (".csv", ".xlsx")


def output_path(output: FilePath, suffixes: Sequence[str], inputs: Iterable[FilePath] = ()) -> Path:
    """Refuses a wrong ending, and any file that was read: an input is never overwritten."""
    path = Path(output)
    if path.suffix.lower() not in suffixes:
        raise refusal("files.bad_suffix", file=str(path), choices=list(suffixes))
    try:
        if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs):
            raise refusal("files.is_input", file=str(path))
    except OSError as error:
        raise write_refusal(error, path) from error
    return path


def table_bytes(path: Path, sheet: Sheet, *more: Sheet) -> bytes:
    """A table in the format that the path's ending names. Only a workbook has room for `more`."""
    return csv_bytes(sheet.table) if path.suffix.lower() == ".csv" else xlsx_bytes([sheet, *more])
