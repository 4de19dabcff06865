#!/usr/bin/env python3
"""Plays Ferz against itself under every kind of clock, and fails on any forfeit, warning or growth in memory.

It needs Linux, two cores, and fastchess and cutechess-cli on PATH. The second is for pondering.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from match import ADJUDICATION

FAULT = re.compile(r"warning|on time|illegal|disconnect|stall|ERROR|premature", re.IGNORECASE)
# Stacks and lists still reach new heights in late games.
ALLOWED_GROWTH_KB = 1024
# With no file of openings, fastchess warns.
START_POSITION = Path(__file__).with_name("start.epd")


@dataclass
class Round:
    percent: int
    clock: str
    start: str = "openings"
    threads: int = 1
    ponders: bool = False
    adjudicates: bool = True


ROUNDS = (
    Round(10, "tc=0.5+0.005", start="book"),
    Round(30, "tc=0.5+0.005", start="endings"),
    Round(15, "tc=0.5"),
    Round(15, "tc=0.5", start="endings", adjudicates=False),
    Round(15, "tc=40/0.3", start="endings"),
    Round(5, "st=0.025", start="endings"),
    Round(5, "tc=0.5+0.005", start="endings", threads=2),
    Round(5, "tc=0.5+0.005", start="book", ponders=True),
)


def command_for(round_: Round, games: int, args: argparse.Namespace) -> list[str]:
    cores_each = 2 * round_.threads if round_.ponders else round_.threads
    command = (
        ["cutechess-cli"] if round_.ponders else ["fastchess", "-check-mate-pvs", "-config", f"outname={os.devnull}"]
    )
    for name in "AB":
        command += ["-engine", f"cmd={args.ferz.resolve()}", f"name={name}"]
    command += ["-each", "proto=uci", round_.clock, f"option.Threads={round_.threads}"]
    command += [f"option.SyzygyPath={args.syzygy.resolve()}", *["ponder"] * round_.ponders]
    if round_.start == "book":
        command += ["option.OwnBook=true", f"option.BookFile={args.book.resolve()}"]
    starts = {"openings": args.openings, "endings": args.endings, "book": START_POSITION}[round_.start]
    command += ["-openings", f"file={starts}", "format=epd", "order=random"]
    command += ["-games", "1", "-rounds", str(games), "-concurrency", str((os.cpu_count() or 2) // cores_each)]
    return command + ADJUDICATION.split() * round_.adjudicates


def memory_of_children(parent: int) -> dict[str, int]:
    """The kilobytes that each child process has allocated."""
    found = subprocess.run(["pgrep", "-P", str(parent)], capture_output=True, text=True, check=False).stdout.split()
    paths = [f"/proc/{child}/status" for child in found] + [os.devnull]
    lines = subprocess.run(["grep", "-s", "RssAnon", *paths], capture_output=True, text=True, check=False).stdout
    return {child: int(size) for child, size in re.findall(r"/proc/(\d+)/\S+\s+(\d+)", lines)}


def play(command: list[str]) -> tuple[str, int]:
    """The runner's output, and the most that an engine's memory grew after the first quarter of its life."""
    sizes: dict[str, list[int]] = {}
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log) as runner:
        while runner.poll() is None:
            time.sleep(2)
            for child, size in memory_of_children(runner.pid).items():
                sizes.setdefault(child, []).append(size)
        log.seek(0)
        return log.read(), max((max(row) - row[len(row) // 4] for row in sizes.values()), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ferz", type=Path, default="target/release/ferz")
    parser.add_argument("--openings", required=True, help="an EPD file")
    parser.add_argument("--endings", required=True, help="an EPD file")
    parser.add_argument("--book", type=Path, required=True, help="a Polyglot book")
    parser.add_argument("--syzygy", type=Path, required=True)
    parser.add_argument("--games", type=int, default=2000)
    args = parser.parse_args()

    is_clean = True
    for round_ in ROUNDS:
        games = args.games * round_.percent // 100
        output, growth = play(command_for(round_, games, args))
        finished = output.count("Finished game")
        faults = [line for line in output.splitlines() if FAULT.search(line)]
        print(f"{round_}: {finished} games, {len(faults)} faults, grew {growth} kB", *faults, sep="\n  ", flush=True)
        is_clean &= finished == games and not faults and growth <= ALLOWED_GROWTH_KB
    sys.exit(0 if is_clean else "the soak failed")


if __name__ == "__main__":
    main()
