"""Every card of a season, a few at a time, so that memory does not grow with the school."""

import io
import threading
import zipfile
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.files import Progress, no_progress
from fitness.language import Message, label, refusal, text
from fitness.records import groups_of
from fitness.reports.cards.family import family_pages
from fitness.reports.cards.names import card_places
from fitness.reports.cards.official import official_pages
from fitness.reports.cards.typesetting import Page, Typesetter, lacking
from fitness.reports.season import Season
from fitness.reports.tables import identity_table, scored_by
from fitness.results import Results
from models.threads import Workers

_CARDS_AT_A_TIME = 200  # also the most pages in one file for printing
_KINDS = {False: ("family", family_pages), True: ("official", official_pages)}


def student_card(results: Results, record: int, lang: str, official: bool = False) -> bytes:
    """The PDF for any one record of `results.everyone`."""
    template, pages = _KINDS[official]
    scores = _with_cards(results.everyone.loc[[record]], official)
    return Typesetter(template, lang).pdf(list(pages(results, scores, lang)))


def card_pdfs(
    results: Results, lang: str, printing: bool = False, official: bool = False, progress: Progress = no_progress
) -> Iterator[tuple[str, bytes]]:
    """(relative path, PDF) for each student, or with `printing` for each class."""
    season, (template, pages) = Season.of(results), _KINDS[official]
    files, own, done = _files(season, lang, printing, official), threading.local(), 0
    warning = text("cards.not_for_forwarding", lang) if printing else ""

    def typeset(document: list[Page]) -> bytes:
        if not hasattr(own, "typesetter"):
            own.typesetter = Typesetter(template, lang)
        return own.typesetter.pdf(document, warning)

    # Each file is a document of its own: a card cut from a class's would hold the classmates' names in its font.
    with Workers(None) as workers:
        for _, paths in files.groupby(_batches(files)):
            documents = defaultdict(list)
            for path, page in zip(paths, pages(results, season.scores.loc[paths.index], lang), strict=True):
                documents[path].append(page)
            for (path, document), pdf in zip(documents.items(), workers.map(typeset, documents.values()), strict=True):
                yield path, pdf
                progress(done := done + len(document), len(files))


def _batches(files: pd.Series) -> NDArray[np.int64]:
    """Each card's batch. The cards of one file share a batch."""
    file = pd.factorize(files)[0]
    return (np.bincount(file).cumsum() // _CARDS_AT_A_TIME)[file]


def cards_zip(
    results: Results, lang: str, printing: bool = False, official: bool = False, progress: Progress = no_progress
) -> bytes:
    """`card_pdfs` in one archive, with `card_notes` beside them if there are any."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, pdf in card_pdfs(results, lang, printing, official, progress):
            archive.writestr(path, pdf)
        if notes := card_notes(results, official):
            lines = "\r\n".join(note.text(lang) for note in notes)
            archive.writestr(text("cards.notes_file", lang), lines.encode("utf-8-sig", "replace"))
    return buffer.getvalue()


def card_index(results: Results, lang: str, printing: bool = False, official: bool = False) -> pd.DataFrame:
    """Which file holds each student's card, and which of its characters the font lacks."""
    season = Season.of(results)
    files = _files(season, lang, printing, official).reindex(season.scores.index, fill_value="")
    lacks = [" ".join(lacking(each)) for each in _own_words(season.scores, official)]
    columns = {label("file", lang): files.array, text("cards.lacking_column", lang): pd.array(lacks, dtype="str")}
    return identity_table(season.scores, lang).assign(**columns)


def card_notes(results: Results, official: bool = False) -> list[Message]:
    """What the teacher must know before sending the cards: characters that print as a box, and cards not made."""
    scores = Season.of(results).scores
    texts = [each for field in _shown_fields(official) for each in scores[field].unique()]
    notes = [
        Message("cards.lacking", text=each, characters=[f"{one} (U+{ord(one):04X})" for one in missing])
        for each in dict.fromkeys([*texts, scored_by(results).text("zh")])
        if (missing := lacking(each))
    ]
    if official and (unknown := int((groups_of(scores) < 0).sum())):
        notes.append(Message("cards.some_without_form", count=unknown))
    return notes


def _shown_fields(official: bool) -> list[str]:
    return ["name", "student_id", "class_name", "school", *["school_number", "ethnicity", "birth_date"] * official]


def _own_words(scores: pd.DataFrame, official: bool) -> Iterator[str]:
    return map("".join, scores[_shown_fields(official)].itertuples(index=False))


def _with_cards(scores: pd.DataFrame, official: bool) -> pd.DataFrame:
    """Sex and grade decide the registration card's form, so without them there is none."""
    kept = scores[groups_of(scores) >= 0] if official else scores
    if kept.empty:
        raise refusal("cards.no_form")
    return kept


def _files(season: Season, lang: str, printing: bool, official: bool) -> pd.Series:
    """The path of each record's card."""
    places = card_places(season, lang).loc[_with_cards(season.scores, official).index]
    kind = text("cards.official_file", lang) if official else ""
    if not printing:
        return places["file"] + f"{kind}.pdf"
    part = places.groupby("folder").cumcount() // _CARDS_AT_A_TIME + 1
    return places["folder"] + kind + text("cards.printing_file", lang) + part.map(_part_ending).astype("str")


def _part_ending(part: int) -> str:
    return ".pdf" if part == 1 else f" {part}.pdf"
