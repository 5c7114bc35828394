"""Word's own charts, each with its data sheet inside the document, so that they can be edited like any other."""

import re
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import pandas as pd
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from docx.shared import Cm

from fitness.reports.principal.blocks import Chart, Series
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.sheets.reading import column_letter

# Windows has both; elsewhere Word and WPS put the system's own Chinese font in the second one's place.
LATIN_FONT, CHINESE_FONT = "Arial", "Microsoft YaHei"
WIDTH_CM = 16.6

_SHEET = "Data"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def add_chart(document: Any, chart: Chart) -> None:
    package = document.part.package
    data = pd.DataFrame(
        {" ": pd.array(list(chart.categories), dtype="str"), **{s.name: s.values for s in chart.series}}
    )
    sheet_name = package.next_partname("/word/embeddings/chart%d.xlsx")
    sheet = Part(sheet_name, CONTENT_TYPE.SML_SHEET, xlsx_bytes([Sheet(_SHEET, data)]), package)
    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, _chart_xml(chart), package)
    part.load_rel(RELATIONSHIP_TYPE.PACKAGE, sheet, "rId1")
    link = document.part.relate_to(part, RELATIONSHIP_TYPE.CHART)

    bars = len(chart.categories) * (1.25 if chart.stacked else 0.3 + 0.7 * len(chart.series))
    height = min(20.0, 1.5 + 0.8 * (len(chart.series) > 1) + 0.58 * bars)
    number = document.part.next_id
    inline = f"""<w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline>
        <wp:extent cx="{Cm(WIDTH_CM)}" cy="{Cm(height)}"/>
        <wp:docPr id="{number}" name="Chart {number}" descr={quoteattr(chart.title)}/>
        <a:graphic><a:graphicData uri="{nsmap["c"]}"><c:chart r:id="{link}"/></a:graphicData></a:graphic>
    </wp:inline></w:drawing>"""
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.line_spacing = 1
    paragraph.add_run().element.append(parse_xml(inline))


def _chart_xml(chart: Chart) -> bytes:
    series = "".join(_series_xml(chart, each, place) for place, each in enumerate(chart.series))
    legend = '<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>' if len(chart.series) > 1 else ""
    return f"""<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
    <c:chartSpace {nsdecls("c", "a", "r")}><c:roundedCorners val="0"/><c:chart>
        <c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r>{_letters("rPr", "#1D2733", 10, bold=True)}
            <a:t>{escape(chart.title)}</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>
        <c:autoTitleDeleted val="0"/>
        <c:plotArea><c:layout/>
            <c:barChart><c:barDir val="bar"/><c:grouping val="{"percentStacked" if chart.stacked else "clustered"}"/>
                <c:varyColors val="0"/>{series}<c:gapWidth val="45"/><c:overlap val="{100 * chart.stacked}"/>
                <c:axId val="1"/><c:axId val="2"/></c:barChart>
            <c:catAx><c:axId val="1"/><c:scaling><c:orientation val="maxMin"/></c:scaling><c:delete val="0"/>
                <c:axPos val="l"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/>
                <c:tickLblPos val="nextTo"/><c:spPr><a:ln>{_fill("#A9B6C6")}</a:ln></c:spPr>
                <c:crossAx val="2"/><c:crosses val="autoZero"/><c:tickLblSkip val="1"/></c:catAx>
            <c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:min val="0"/></c:scaling>
                <c:delete val="1"/><c:axPos val="t"/><c:crossAx val="1"/><c:crosses val="autoZero"/>
                <c:crossBetween val="between"/></c:valAx>
            <c:spPr><a:noFill/></c:spPr>
        </c:plotArea>{legend}<c:plotVisOnly val="1"/>
    </c:chart><c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>{_text_style("#1D2733")}
    <c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData></c:chartSpace>""".encode()


def _series_xml(chart: Chart, series: Series, place: int) -> str:
    column, last = column_letter(place + 1), len(chart.categories) + 1
    # A sliver of a stacked bar has no room for its label.
    code = '[<0.035]"";0%' if chart.stacked else "0.0%" if chart.percent else "0.0"
    ink = "#FFFFFF" if chart.stacked and sum(bytes.fromhex(series.colour[1:])) < 360 else "#1D2733"
    hidden = "".join(f'<c:show{name} val="0"/>' for name in ("CatName", "SerName", "Percent", "BubbleSize"))
    return f"""<c:ser><c:idx val="{place}"/><c:order val="{place}"/>
        <c:tx>{_cells("str", f"${column}$1", [series.name])}</c:tx>
        <c:spPr>{_fill(series.colour)}</c:spPr><c:invertIfNegative val="0"/>
        <c:dLbls><c:numFmt formatCode={quoteattr(code)} sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>{_text_style(ink)}
            <c:dLblPos val="{"ctr" if chart.stacked else "outEnd"}"/>
            <c:showLegendKey val="0"/><c:showVal val="1"/>{hidden}</c:dLbls>
        <c:cat>{_cells("str", f"$A$2:$A${last}", list(chart.categories))}</c:cat>
        <c:val>{_cells("num", f"${column}$2:${column}${last}", list(map(str, series.values)))}</c:val></c:ser>"""


def _cells(kind: str, area: str, values: list[str]) -> str:
    """A reference to the data sheet, with the values that Word shows until that is opened."""
    points = "".join(f'<c:pt idx="{i}"><c:v>{escape(xml_text(value))}</c:v></c:pt>' for i, value in enumerate(values))
    cache = f'<c:{kind}Cache><c:ptCount val="{len(values)}"/>{points}</c:{kind}Cache>'
    return f"<c:{kind}Ref><c:f>{_SHEET}!{area}</c:f>{cache}</c:{kind}Ref>"


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>'


def _letters(tag: str, colour: str, size: int, bold: bool = False) -> str:
    fonts = f'<a:latin typeface="{LATIN_FONT}"/><a:ea typeface="{CHINESE_FONT}"/>'
    return f'<a:{tag} sz="{size * 100}" b="{int(bold)}">{_fill(colour)}{fonts}</a:{tag}>'


def _text_style(colour: str) -> str:
    return f"<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr>{_letters('defRPr', colour, 9)}</a:pPr></a:p></c:txPr>"
