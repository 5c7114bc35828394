"""Score China's national student fitness test from teachers' own sheets.

>>> import fitness
>>> fitness.score("data_samples/class.xlsx")
"""

from fitness.language import UnusableInputError
lazy from fitness.api.handouts import cards, fill, graduation_scores, lists, report, targets
lazy from fitness.api.loading import load
lazy from fitness.api.prediction import predict, train
lazy from fitness.api.scores import explain, problems, read, score, summarise

__all__ = [
    "UnusableInputError",
    "cards",
    "explain",
    "fill",
    "graduation_scores",
    "lists",
    "load",
    "predict",
    "problems",
    "read",
    "report",
    "score",
    "summarise",
    "targets",
    "train",
]
