"""A PDF for each student. `family` and `official` say what a page holds, `typesetting` draws it, `names` names its
file, `deck` makes them all, and `folder` puts them on disk."""

from fitness.reports.cards.deck import card_index, card_notes, card_pdfs, cards_zip, student_card

__all__ = ["card_index", "card_notes", "card_pdfs", "cards_zip", "student_card"]
