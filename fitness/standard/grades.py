"""Sexes, grades and school stages."""

SEXES = ("M", "F")

STAGES = {
    "primary": ("p1", "p2", "p3", "p4", "p5", "p6"),
    "junior": ("j1", "j2", "j3"),
    "senior": ("s1", "s2", "s3"),
    "university": ("u1", "u2", "u3", "u4"),
}
GRADES = tuple(grade for grades in STAGES.values() for grade in grades)
STAGE_OF = {grade: stage for stage, grades in STAGES.items() for grade in grades}

# The national platform's codes: 11–16, 21–23, 31–33 and 41–44; 1 for boys and 2 for girls.
GRADE_CODES = {
    grade: 10 * stage + year for stage, grades in enumerate(STAGES.values(), 1) for year, grade in enumerate(grades, 1)
}
SEX_CODES = {"M": 1, "F": 2}

# A group is one sex in one grade: the unit that the tables are written for.
GROUPS = tuple((sex, grade) for sex in SEXES for grade in GRADES)

# Round figures, in the order of GRADES. They flag odd heights and shape the sample; they never enter a score.
TYPICAL_HEIGHT_CM = {
    "M": (121, 127, 132, 138, 143, 150, 157, 164, 169, 171, 173, 173, 174, 174, 174, 174),
    "F": (120, 125, 131, 138, 145, 151, 156, 159, 160, 161, 161, 161, 162, 162, 162, 162),
}


def grade_in_stage(stage: str, year_in_stage: int) -> str | None:
    """The stage's grade for a 1-based year, or None where the stage has no such year."""
    grades = STAGES[stage]
    return grades[year_in_stage - 1] if 1 <= year_in_stage <= len(grades) else None
