"""An outline as a Word document, in real styles so that it is easy to edit."""

import datetime
import io
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

from fitness.reports.principal.blocks import NAVY, Chart, Outline, Table
from fitness.reports.principal.charts import CHINESE_FONT, LATIN_FONT, WIDTH_CM, add_chart, xml_text

_INK, _GREY = "#1D2733", "#5F6B7A"
# Size, colour, bold, and the points before and after.
_STYLES = {
    "Normal": (10.5, _INK, False, 0, 7),
    "Title": (22, NAVY, True, 0, 8),
    "Subtitle": (12, _GREY, False, 0, 3),
    "Heading 1": (13.5, NAVY, True, 16, 6),
    "List Bullet": (10.5, _INK, False, 0, 4),
    "Footer": (8, _GREY, False, 0, 0),
    "Table Text": (9, _INK, False, 2, 2),
    "Table Heading": (9, NAVY, True, 2, 2),
}
_ROWS_KEPT_TOGETHER = 14


def docx_bytes(outline: Outline) -> bytes:
    document = docx.Document()
    _set_up(document, outline)
    document.add_paragraph(outline.title, "Title")
    for line in outline.subtitles:
        document.add_paragraph(xml_text(line), "Subtitle")
    document.add_heading(outline.summary_heading)
    for headline in filter(None, (section.headline for section in outline.sections)):
        document.add_paragraph(xml_text(headline), "List Bullet")
    for number, section in enumerate(outline.sections, 1):
        document.add_heading(f"{number}. {section.heading}")
        for block in section.blocks:
            if isinstance(block, Chart):
                add_chart(document, block)
            elif isinstance(block, Table):
                _add_table(document, block)
            else:
                document.add_paragraph(xml_text(block))
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _set_up(document: Any, outline: Outline) -> None:
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - WIDTH_CM) / 2)
    about.title, about.author, about.comments = outline.title, "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    for name, (size, colour, bold, before, after) in _STYLES.items():
        known = name in document.styles
        style = document.styles[name] if known else document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's theme fonts would outrank ours, and leave Chinese to a Japanese font.
        letters = style.element.get_or_add_rPr()
        letters.clear()
        style.font.name, style.font.size, style.font.bold = LATIN_FONT, Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        letters.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
        letters.append(_element("lang", val="en-GB", eastAsia="zh-CN"))
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), Pt(round(size * 1.6))
        if not known:
            layout.alignment, layout.line_spacing = WD_ALIGN_PARAGRAPH.CENTER, Pt(13)
    footer = page.footer.paragraphs[0]
    footer.text, footer.alignment = xml_text(outline.footer) + "  ·  ", WD_ALIGN_PARAGRAPH.CENTER
    number = _element("fldSimple", instr="PAGE")
    number.append(footer.add_run("1").element)
    footer._p.append(number)


def _element(tag: str, **attributes: str) -> Any:
    written = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')}{written}/>")


def _add_table(document: Any, table: Table) -> None:
    lines = [list(table.columns), *zip(*table.columns.values(), strict=True)]
    drawn = document.add_table(len(lines), len(table.columns))
    drawn.autofit, drawn.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    other = WIDTH_CM / (len(table.columns) + 0.9)
    widths = [Cm(other * 1.9), *[Cm(other)] * (len(table.columns) - 1)]
    for column, width in zip(drawn.columns, widths, strict=True):
        column.width = width
    heading, body = (document.styles[name].style_id for name in ("Table Heading", "Table Text"))
    for place, (row, line) in enumerate(zip(drawn.rows, lines, strict=True)):
        row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit", *["tblHeader"] * (place == 0)]))
        for cell, value, width in zip(row.cells, line, widths, strict=True):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph.add_run(xml_text(value) if place else value)
            paragraph._p.style = body if place else heading  # by name, every cell would search all the styles
            if place < len(lines) - 1 and (len(lines) <= _ROWS_KEPT_TOGETHER or place < 2):
                paragraph.paragraph_format.keep_with_next = True
            borders = _element("tcBorders")
            borders.append(_element("bottom", val="single", sz="4", color="D5DCE5" if place else NAVY[1:]))
            shade = _element("shd", val="clear", fill="FFFFFF" if place else "E7ECF2")
            cell._tc.get_or_add_tcPr().extend([borders, shade, _element("vAlign", val="center")])
    gap = document.add_paragraph().paragraph_format
    gap.space_after, gap.line_spacing = Pt(0), Pt(10)
