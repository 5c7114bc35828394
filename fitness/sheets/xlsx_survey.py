"""A quick pass over an .xlsx file's XML, for what the cell reader would choke on or not see.

It would allocate the whole rectangle up to a stray cell. It does not see formulas without a saved value,
or the leading zeros that a number format shows.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError

from fitness.language import refusal
from fitness.sheets.limits import MAX_CELLS, MAX_ROWS, MAX_SPARSE_AREA, MAX_UNPACKED_MB, MEGABYTE
from fitness.sheets.reading import Source, column_number

# Stands in the grid for a formula that was never calculated.
UNSAVED_FORMULA = "=?"

_ADDRESS = re.compile(rb' r="([A-Z]{1,3})(\d+)"')
_UNSAVED = re.compile(rb"<f(?: [^>]*)?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>")
_BYTES_A_CELL = 35
_HAS_CONTENT = rb'"[^>/]*><(?!/)'


@dataclass
class SheetSurvey:
    has_merges: bool = False
    has_oddities: bool = False  # errors or booleans
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    padded: list[tuple[int, int, int]] = field(default_factory=list)  # row, column, digits shown

    def restore(self, cells: NDArray[np.object_]) -> NDArray[np.object_]:
        """The cells, with what the cell reader did not see."""
        if self.has_oddities:
            cells = np.asarray(np.frompyfunc(_as_shown, 1, 1)(cells), dtype=object)
        for row, column, digits in self.padded:
            if row < cells.shape[0] and column < cells.shape[1]:
                value = cells[row, column]
                if isinstance(value, float) and value.is_integer() and 0 <= value < 1e15:
                    cells[row, column] = f"{value:0{digits}.0f}"
        if self.unsaved:
            rows, columns = np.array(self.unsaved).T
            more = [
                (0, max(0, int(at.max()) + 1 - size)) for at, size in zip((rows, columns), cells.shape, strict=True)
            ]
            cells = np.pad(cells, more, constant_values="")
            cells[rows, columns] = UNSAVED_FORMULA
        return cells


def _as_shown(cell: object) -> object:
    """TRUE must not pass for the number 1."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else cell


def survey(source: Source) -> dict[str, SheetSurvey]:
    """A survey of each visible sheet. Refuses a file that is too large to load."""
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * MEGABYTE:
            raise refusal("sheets.too_large_unpacked", file=source.name, limit=MAX_UNPACKED_MB)
        if "xl/workbook.xml" not in archive.namelist():
            raise refusal("sheets.not_a_sheet", file=source.name)
        padding = _padding_styles(archive)
        return {
            name: _survey_sheet(_pieces(archive, part), padding, source.name, name) for name, part in _sheets(archive)
        }


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        if sheet.get("state", "visible") == "visible":
            target = targets[next((value for key, value in sheet.items() if key.endswith("}id")), None)]
            yield sheet.get("name", ""), target[1:] if target.startswith("/") else f"xl/{target}"


def _padding_styles(archive: zipfile.ZipFile) -> dict[bytes, int]:
    """The styles whose number format is a row of zeros, and how many."""
    styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if b'formatCode="00' not in styles:
        return {}
    root = ElementTree.fromstring(styles)
    codes = {form.get("numFmtId"): form.get("formatCode", "") for form in root.iterfind("{*}numFmts/{*}numFmt")}
    shown = [codes.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/{*}xf")]
    return {b"%d" % style: len(code) for style, code in enumerate(shown) if re.fullmatch("00+", code)}


def _pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end between rows, without namespace prefixes."""
    with archive.open(part) as stream:
        held, prefix = b"", None
        while chunk := stream.read(4 * MEGABYTE):
            prefix = prefix or re.search(rb"<(\w+:)?worksheet", chunk)
            chunk = held + chunk
            if prefix and prefix[1]:
                chunk = chunk.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
            cut = chunk.rfind(b"</row>")
            whole, held = (chunk[:cut], chunk[cut:]) if cut > 0 else (chunk, b"")
            yield whole
        yield held


def _wider_than(letters: bytes) -> re.Pattern[bytes]:
    """Finds a filled cell to the right of this column."""
    later = [b"[A-Z]{%d,3}" % (len(letters) + 1)] if len(letters) < 3 else []
    for place, letter in enumerate(letters):
        if letter < ord("Z"):
            later.append(b"%s[%c-Z][A-Z]{%d}" % (letters[:place], letter + 1, len(letters) - place - 1))
    return re.compile(b' r="(' + b"|".join(later or [b"(?!)"]) + rb")(\d+)" + _HAS_CONTENT)


def _cell_before(xml: bytes, position: int) -> re.Match[bytes] | None:
    return _ADDRESS.search(xml, max(0, xml.rfind(b"<c ", 0, position)), position)


def _survey_sheet(pieces: Iterator[bytes], padding: dict[bytes, int], file: str, sheet: str) -> SheetSurvey:
    found = SheetSurvey()
    size, lowest, widest = 0, (b"A", b"1"), (b"Z", b"1")
    for xml in pieces:
        size += len(xml)
        found.has_merges |= b"<mergeCell " in xml[max(0, xml.rfind(b"</row>")) :]
        found.has_oddities |= re.search(rb'="[be]"', xml) is not None
        if last := _cell_before(xml, max(0, xml.rfind(b"</v>"), xml.rfind(b"</is>"), xml.rfind(b"</f>"))):
            lowest = max(lowest, (last[1], last[2]), key=lambda address: int(address[1]))
        position = 0
        while wider := _wider_than(widest[0]).search(xml, position):
            widest = wider[1], wider[2]
            # Skip to the row's last cell, or a wide row would need a new pattern for each of its cells.
            end = xml.find(b"</row>", wider.end())
            row_end = _cell_before(xml, xml.rfind(b"</c>", wider.end(), len(xml) if end < 0 else end) + 1)
            position = max(wider.end(), row_end.start() if row_end else 0)
        for formula in _UNSAVED.finditer(xml) if b"f" in xml else ():
            cell = _cell_before(xml, formula.start())
            # A formula of type "str" with an empty value was calculated, and gave "".
            if cell and not (b't="str"' in xml[cell.start() - 20 : formula.start()] and b"<v" in formula[0]):
                found.unsaved.append((int(cell[2]) - 1, column_number(cell[1].decode())))
        if padding:
            pattern = rb'<c r="([A-Z]+)(\d+)"[^>/]*? s="(%s)"[^>/]*>' % b"|".join(padding)
            for letters, row, style in re.findall(pattern, xml):
                found.padded.append((int(row) - 1, column_number(letters.decode()), padding[style]))

    rows, columns = int(lowest[1]), column_number(widest[0].decode()) + 1
    filled = size // _BYTES_A_CELL
    if rows * columns > max(MAX_SPARSE_AREA, 10 * filled):
        stray = widest if columns > 256 else lowest
        raise refusal("sheets.stray_cell", file=file, sheet=sheet, cell=b"".join(stray).decode())
    if rows * columns > MAX_CELLS:
        raise refusal("sheets.too_many_cells", file=file, rows=MAX_ROWS, cells=MAX_CELLS)
    return found
