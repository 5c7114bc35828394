"""The principal's report. `outline` and `comparisons` give its content as `blocks`; `word` and `charts` write it."""

from fitness.reports.principal.outline import outline
from fitness.reports.principal.word import docx_bytes
from fitness.reports.season import Season
from fitness.results import Results


def principal_report(results: Results, lang: str) -> bytes:
    """An editable Word document. It names no student, and gives no figure for a handful of them."""
    return docx_bytes(outline(Season.of(results), lang))
