#!/usr/bin/env python3
"""Tunes the search by SPSA, through fastchess. The engine must be a build with `--features tune`.

    ferz spsa > tunables.csv
    scripts/tune.py target/release/ferz tunables.csv --book openings.epd --games 10000

Delete the lines of the tunables that are to stay. Each pair of games sets all others a step up or down at random for
one side, and the opposite way for the other; the values then move towards the winner's. The file is rewritten as they
do, so a run can be stopped and started again.
"""

import argparse
import csv
import math
import os
import random
import shlex
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

import match

COLUMNS = "name, type, value, least, most, step and rate"


@dataclass
class Tunable:
    name: str
    kind: str
    value: float
    least: float
    most: float
    step: float
    rate: float

    def stepped(self, steps: float) -> float:
        return min(max(self.value + steps * self.step, self.least), self.most)

    def option(self, sign: int) -> str:
        # Rounding at random keeps the mean, so that a small whole number can drift too.
        return f"option.{self.name}={math.floor(self.stepped(sign) + random.random())}"


def read(path: Path) -> list[Tunable]:
    tunables = []
    rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines(), skipinitialspace=True)
    try:
        for name, kind, *numbers in filter(any, rows):
            tunables.append(Tunable(name, kind, *map(float, numbers)))
    except (TypeError, ValueError):
        sys.exit(f"{path}, line {rows.line_num}: expected {COLUMNS}")
    return tunables


def write(path: Path, tunables: list[Tunable]) -> None:
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.write_text("".join(", ".join(map(str, astuple(tunable))) + "\n" for tunable in tunables))
    unfinished.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", help="its command, then any fastchess settings")
    parser.add_argument("tunables", type=Path, help=f"lines of {COLUMNS}")
    parser.add_argument("--book", required=True, help="an EPD file of openings")
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--tc", default="2+0.02", help="seconds and increment")
    args = parser.parse_args()
    tunables, lock = read(args.tunables), threading.Lock()

    def play_pair(_: int) -> None:
        signs = random.choices([-1, 1], k=len(tunables))
        engines = [
            f"{args.engine} {shlex.join(each.option(side * sign) for each, sign in zip(tunables, signs, strict=True))}"
            for side in (1, -1)
        ]
        limits = ["--games", 2, "--tc", args.tc, "--seed", random.getrandbits(31), "--", "-concurrency", 1]
        result = match.play(*engines, "--book", args.book, *limits)
        with lock:
            for tunable, sign in zip(tunables, signs, strict=True):
                tunable.value = round(tunable.stepped(sign * tunable.rate * (result.won - result.lost)), 4)
            write(args.tunables, tunables)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for pair, _ in enumerate(pool.map(play_pair, range(args.games // 2)), 1):
            print(f"\r{2 * pair} games", end="", flush=True)
    print()


if __name__ == "__main__":
    main()
