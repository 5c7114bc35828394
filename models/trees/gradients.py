"""The log loss's side of gradient boosting: what each tree is asked to fit."""

from models.arrays import Array, Floats
from models.trees.compiled import kernel


@kernel
def fill_targets(odds: Floats, total: Floats, labels: Array, label: int, weights: Floats, targets: Floats) -> None:
    """Each row's hessian and gradient for one class, whose probability is odds / total."""
    for row in range(len(odds)):
        probability = odds[row] / total[row]
        targets[row, 0] = weights[row] * probability * (1 - probability)
        targets[row, 1] = weights[row] * (probability - (labels[row] == label))


@kernel
def apply_steps(odds: Floats, factors: Floats, leaf_of_row: Array) -> None:
    """Multiply each row's odds by its leaf's factor, within bounds that keep sums and ratios of odds finite."""
    for row in range(len(odds)):
        value = odds[row] * factors[leaf_of_row[row]]
        odds[row] = 1e-150 if value < 1e-150 else 1e150 if value > 1e150 else value


@kernel
def sum_odds(odds: Floats, labels: Array, total: Floats, own: Floats) -> None:
    """From odds (classes, rows), write each row's total and the probability of its own class."""
    for label in range(len(odds)):
        for row in range(len(total)):
            total[row] = odds[label, row] + (total[row] if label else 0.0)
    for row in range(len(total)):
        own[row] = odds[labels[row], row] / total[row]
