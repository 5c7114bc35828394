"""How large a file may be. Each limit is well above what a district brings."""

from fitness.language import refusal

MEGABYTE = 1 << 20
MAX_FILE_MB = 300
MAX_UNPACKED_MB = 2000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000
# A sheet is loaded as one rectangle. Past this area, most of it must be filled.
MAX_SPARSE_AREA = 8_000_000


def check_size(file: str, size: int) -> None:
    if size > MAX_FILE_MB * MEGABYTE:
        raise refusal("sheets.too_large", file=file, limit=MAX_FILE_MB)
