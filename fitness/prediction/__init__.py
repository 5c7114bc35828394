"""Bands that are not known yet: of students who have not finished, and next year's.

Both tasks ask one question of each band: will the open events bring the points that it still needs?

    slots, cases    scores as arrays: what is known, what is open, and the earlier years
    reach           what the table alone says: the bands still possible, and what each needs
    estimate        plausible results for the open events, put through the exact table
    questions       the estimate and the student as a row of features for an ensemble
    model           the ensemble's calibrated answers, or the baseline's, as four probabilities
    training        learning and judging on held-out students, with `ensembles` and `evaluation`
    forecast        a row for each student, with what it rests on
    saved, lab      the model's file, and experiments with the ensembles
"""
