#!/usr/bin/env python3
"""Draws the yardstick's error from the trainer's loss.csv. Several files are drawn as the stages of one training."""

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
    for path in args.logs:
        rows = list(csv.DictReader(path.read_text().splitlines()))
        hours = [start + float(row["core_hours"]) for row in rows]
        axes.plot(hours, [float(row["error"]) for row in rows], color="tab:blue", marker=".")
        start = hours[-1]
    axes.set(xlabel="core-hours of training", ylabel="error against the teacher")
    axes.grid(alpha=0.3)
    figure.savefig(args.output)


if __name__ == "__main__":
    main()
