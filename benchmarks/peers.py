"""Scoring beside the least that any program must do."""

from functools import partial
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook

import fitness
from benchmarks import inputs
from benchmarks.measure import best_seconds, python
from fitness.reports.targets import target_table
from fitness.scoring import score_records
from fitness.sheets.merge import merge_files
from fitness.sheets.parse import parse_file
from fitness.sheets.reading import Options, Source

# Reads the sheet and writes 45 columns of the finished table, scoring nothing. Loading that table is not timed.
_BARE_PANDAS = """
import sys, time, pandas
started = time.perf_counter()
scored = pandas.read_pickle(sys.argv[2])
print(time.perf_counter() - started)
pandas.read_excel(sys.argv[1], engine="openpyxl")
scored.to_excel(sys.argv[3], index=False, engine="openpyxl")
"""


def _raw_cells(sheet: Path) -> object:
    return CalamineWorkbook.from_path(sheet).get_sheet_by_index(0, load_merged_cells=False).to_python()


def _records(sheet: Path) -> object:
    return merge_files([parse_file(Source(sheet.name, sheet.read_bytes()), Options())])


def table(folder: Path, seed: int) -> pd.DataFrame:
    rows, output = [], folder / "out.xlsx"

    def compare(work: str, ours: float, peer: str, theirs: float, target: str) -> None:
        ratio = f"{theirs / ours:.1f}× faster" if ours <= theirs else f"{ours / theirs:.2f}× the time"
        rows.append((work, f"{ours:.3f} s", peer, f"{theirs:.3f} s", ratio, target))

    for kind in (inputs.tidy, inputs.messy):
        sheet = kind(folder, 20_000, seed)
        fitness.score(sheet).iloc[:, :45].to_pickle(folder / "scored.pickle")
        bare = python("-c", _BARE_PANDAS, sheet, folder / "scored.pickle", output, repeats=2)
        ours = python("-m", "fitness", "score", sheet, "-o", output, repeats=5).seconds
        work = f"`fitness score`, 20,000, {kind.__name__}"
        compare(work, ours, "pandas reading and writing", bare.seconds - float(bare.output.split()[0]), "5× faster")

        reading, raw = best_seconds(partial(_records, sheet)), best_seconds(partial(_raw_cells, sheet))
        compare(f"Reading 20,000, {kind.__name__}", reading, "calamine loading raw cells", raw, "2× the time")
    results = fitness.load(sheet := inputs.tidy(folder, 20_000, seed))
    targets = best_seconds(lambda: target_table(results, "zh"))
    compare(
        "Targets for 20,000", targets, "reading their sheet", best_seconds(lambda: fitness.load(sheet)), "no slower"
    )

    ours = python("-m", "fitness", "score", inputs.tidy(folder, 50, seed), "-o", output, repeats=15).seconds
    compare(
        "`fitness score`, one class",
        ours,
        "`import pandas`",
        python("-c", "import pandas", repeats=15).seconds,
        "1.5× the time",
    )

    records, csv = inputs.records(1_000_000, seed), inputs.tidy(folder, 1_000_000, seed, ".csv")
    scoring, parsing = best_seconds(lambda: score_records(records)), best_seconds(lambda: pd.read_csv(csv))
    compare("Scoring a million in memory", scoring, "`pandas.read_csv`", parsing, "no slower")
    return pd.DataFrame(rows, columns=["Work", "Ours", "Beside", "Theirs", "Ratio", "Target"])


def scale_table(folder: Path, seed: int) -> pd.DataFrame:
    jobs = {
        "200,000 students, .xlsx to workbook": (inputs.tidy(folder, 200_000, seed), ".xlsx", "2 GB"),
        "500 class files to workbook": (inputs.class_files(folder, 500, seed), ".xlsx", "2 GB"),
        "A million students, CSV to CSV": (inputs.tidy(folder, 1_000_000, seed, ".csv"), ".csv", "4 GB"),
    }
    rows = [
        (work, str(python("-m", "fitness", "score", sheets, "-o", folder / f"out{suffix}")), limit)
        for work, (sheets, suffix, limit) in jobs.items()
    ]
    return pd.DataFrame(rows, columns=["Work", "Time and memory", "Limit"])
