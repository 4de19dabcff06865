#!/usr/bin/env python3
"""Tunes the search by SPSA, in short games at a node limit. The engine must be a build with `--features tune`.

    ferz spsa > tunables.csv
    scripts/tune.py target/release/ferz tunables.csv --book openings.epd --games 20000

Delete the lines of the tunables that are to stay, and those of time management. Each pair of games sets all others a
step up or down at random for one side, and the opposite way for the other; the values then move towards the winner's.
A third engine with the default values scores each last position. The file is rewritten as the values move, so a run
can be stopped and started again. Load cannot disturb it, but confirm the result on the clock.
"""

import argparse
import csv
import math
import os
import random
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

from client import Engine

COLUMNS = "name, type, value, least, most, step and rate"
# A game ends once it is decided or dead drawn, in centipawns, since its later moves say little.
MOST_PLIES = 70
DECIDED, DECIDED_PLIES = 230, 2
DRAWN, DRAWN_PLIES = 3, 6
WON = 260
REFEREE_NODES = 15_000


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

    def command(self, sign: int) -> str:
        # Rounding at random keeps the mean, so that a small whole number can drift too.
        return f"setoption name {self.name} value {math.floor(self.stepped(sign) + random.random())}"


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


def think(engine: Engine, fen: str, moves: list[str], nodes: int) -> tuple[str, int]:
    """A move, and the score for the side that began the game."""
    output = engine.ask(f"position fen {fen} moves {' '.join(moves)}\ngo nodes {nodes}", "bestmove")
    kind, value = re.findall(r"score (cp|mate) (-?\d+)", output)[-1]
    score = max(-WON, min(WON, int(value))) if kind == "cp" else WON if int(value) > 0 else -WON
    return re.findall(r"bestmove (\S+)", output)[0], -score if len(moves) % 2 else score


def play(first: Engine, second: Engine, referee: Engine, fen: str, nodes: int) -> float:
    """How a game ends for `first`, from -1 to 1."""
    for engine in (first, second, referee):
        engine.ask("ucinewgame\nisready", "readyok")
    moves: list[str] = []
    leads: list[int] = []
    while len(moves) < MOST_PLIES:
        move, score = think(second if len(moves) % 2 else first, fen, moves, nodes)
        if move == "0000":
            break
        moves.append(move)
        leads.append(abs(score))
        if len(leads) >= DRAWN_PLIES and (min(leads[-DECIDED_PLIES:]) > DECIDED or max(leads[-DRAWN_PLIES:]) <= DRAWN):
            break
    return think(referee, fen, moves, REFEREE_NODES)[1] / WON


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("tunables", type=Path, help=f"lines of {COLUMNS}")
    parser.add_argument("--book", type=Path, required=True, help="a file with a FEN on each line")
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--nodes", type=int, default=8000, help="for each move")
    args = parser.parse_args()
    tunables, fens = read(args.tunables), args.book.read_text().splitlines()
    pairs, lock = iter(range(1, args.games // 2 + 1)), threading.Lock()

    def play_pairs(_: int) -> None:
        with Engine(args.engine) as up, Engine(args.engine) as down, Engine(args.engine) as referee:
            for pair in pairs:
                signs, fen = random.choices([-1, 1], k=len(tunables)), random.choice(fens)
                for engine, side in ((up, 1), (down, -1)):
                    commands = [each.command(side * sign) for each, sign in zip(tunables, signs, strict=True)]
                    answer = engine.ask("\n".join([*commands, "setoption name Hash value 1", "isready"]), "readyok")
                    if "ERROR" in answer:
                        sys.exit(answer)
                lead = play(up, down, referee, fen, args.nodes) - play(down, up, referee, fen, args.nodes)
                with lock:
                    for tunable, sign in zip(tunables, signs, strict=True):
                        tunable.value = round(tunable.stepped(sign * tunable.rate * lead), 4)
                    write(args.tunables, tunables)
                    print(f"\r{2 * pair} games", end="", flush=True)

    cores = os.cpu_count() or 1
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(play_pairs, range(cores)))
    print()


if __name__ == "__main__":
    main()
