"""Measure everything, and print it as Markdown tables."""

import argparse
import contextlib
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks import dashboard, ensembles, features, peers, prediction


def markdown(table: pd.DataFrame) -> str:
    rows = [list(table), ["---"] * table.shape[1], *table.round(3).astype(object).fillna("").to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="peers, scale, features, training, ensembles, first-call, dashboard")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 2_000, 20_000, 200_000])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000), help="a fresh one by default")
    arguments = parser.parse_args()
    sizes, seed = arguments.sizes, arguments.seed

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def in_scratch() -> pd.DataFrame:
            with contextlib.chdir(folder):
                return features.table(folder, sizes, seed)

        parts: dict[str, Callable[[], pd.DataFrame]] = {
            "peers": lambda: peers.table(folder, seed),
            "scale": lambda: peers.scale_table(folder, seed),
            "features": in_scratch,
            "training": lambda: prediction.speed_table(folder, seed),
            "ensembles": lambda: ensembles.table([size for size in sizes if size >= 2_000]),
            "first-call": ensembles.first_call,
            "dashboard": lambda: dashboard.table(sizes, seed),
        }
        print(f"Seed {seed}")
        for name in arguments.parts or parts:
            print(f"\n## {name}\n\n{markdown(parts[name]())}", flush=True)


if __name__ == "__main__":
    main()
