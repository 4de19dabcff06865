#!/usr/bin/env python3
"""Draws the trainer's loss.csv. Several files are drawn one after the other, as the stages of one training."""

import argparse
import csv
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--output", required=True, type=Path, help="a .png or .svg file")
    args = parser.parse_args()

    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    start = 0.0
    for stage, path in enumerate(args.logs):
        rows = list(csv.DictReader(path.read_text().splitlines()))
        millions = [start + float(row["samples"]) / 1e6 for row in rows]
        for column, colour in (("training", "tab:blue"), ("validation", "tab:orange")):
            axes.plot(millions, [float(row[column]) for row in rows], color=colour, label=None if stage else column)
        start = millions[-1]
    axes.set(xlabel="million samples", ylabel="mean squared error")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(args.output)


if __name__ == "__main__":
    main()
