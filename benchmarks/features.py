"""Every feature through the command line and through Python, at every size, on tidy and messy sheets."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks import inputs
from benchmarks.measure import Run, python

# Cards take the same time each, so larger sizes would only make the benchmark long.
MOST_CARDS = 2_000

# Feature → its command line (SHEET is added), and its call on `results`, already loaded, in the scratch folder.
FEATURES = {
    "read": ("explain", "fitness.read(sheet)"),
    "merge two files": ("", "merge_files(parsed)"),
    "score": ("score -o out.xlsx", "fitness.score(results, 'out.xlsx')"),
    "score to CSV": ("score -o out.csv", "fitness.score(results, 'out.csv')"),
    "summarise": ("", "fitness.summarise(results)"),
    "train": ("train --task missing -o model.npz", "fitness.train(results, 'model.npz')"),
    "predict": ("predict --model model.npz -o out.xlsx", "fitness.predict(results, 'model.npz', 'out.xlsx')"),
    "targets": ("targets -o out.xlsx", "fitness.targets(results, 'out.xlsx')"),
    "graduation": ("graduation -o out.xlsx", "fitness.graduation_scores(results, 'out.xlsx')"),
    "lists": ("lists -o out.xlsx", "fitness.lists(results, 'out.xlsx')"),
    "report": ("report -o out.docx", "fitness.report(results, 'out.docx')"),
    "fill": ("fill {template} -o out.xlsx", "fitness.fill(template, results, 'out.xlsx')"),
    "cards": ("cards -o cards", "fitness.cards(results, 'cards')"),
}

_TIMED_CALL = """
import sys, time, pathlib, fitness
from fitness.sheets.merge import merge_files
from fitness.sheets.parse import parse_file
from fitness.sheets.reading import Options, Source
sheet, other, template, call = sys.argv[1:]
if "results" in call:
    results = fitness.load(sheet)
if "parsed" in call:
    parsed = [parse_file(Source(name, pathlib.Path(name).read_bytes()), Options()) for name in (sheet, other)]
started = time.perf_counter()
eval(call)
print(time.perf_counter() - started)
"""


def table(folder: Path, sizes: Sequence[int], seed: int) -> pd.DataFrame:
    """Run with `folder` as the working directory. The command line is timed whole; Python only for the call."""
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for students in sizes:
        tidy, messy, template = (make(folder, students, seed) for make in (inputs.tidy, inputs.messy, inputs.template))
        repeats = 3 if students <= 2_000 else 1
        for feature, (command, call) in FEATURES.items():
            if feature == "cards" and students > MOST_CARDS:
                continue
            runs = {}
            for name, sheet in {"command, tidy": tidy, "command, messy": messy}.items() if command else ():
                words = command.format(template=template.name).split()
                at = 2 if feature == "fill" else 1
                runs[name] = python(
                    "-m", "fitness", *words[:at], sheet, *words[at:], repeats=1 if feature == "cards" else repeats
                )
                shutil.rmtree(folder / "cards", ignore_errors=True)
            run = python("-c", _TIMED_CALL, tidy, messy, template, call)
            runs["Python"] = Run(float(run.output.split()[-1]), run.megabytes, "")
            for interface, each in runs.items():
                cells.setdefault((feature, interface), {})[f"{students:,}"] = str(each)
    return pd.DataFrame.from_dict(cells, orient="index").fillna("").rename_axis(["Feature", "Interface"]).reset_index()
