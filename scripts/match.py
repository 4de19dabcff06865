#!/usr/bin/env python3
"""Plays two UCI engines against each other through fastchess, which must be on PATH.

An engine is its command, then any fastchess settings:

    scripts/match.py target/release/ferz /usr/games/stockfish --book openings.epd --games 400
    scripts/match.py 'new/ferz option.EvalFile=a.net' old/ferz --book openings.epd --sprt 0 5

Arguments after `--` go to fastchess as they are.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SPRT_GAME_LIMIT = 100_000
ADJUDICATION = "-resign movecount=3 score=500 twosided=true -draw movenumber=34 movecount=8 score=10"


def engine_arguments(description: str, label: str) -> list[str]:
    command, *settings = shlex.split(description)
    return ["-engine", f"cmd={shutil.which(command) or command}", f"name={label}-{Path(command).stem}", *settings]


def fastchess_command(words: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("first")
    parser.add_argument("second")
    parser.add_argument("--book", required=True, help="an EPD file of openings; each is played with both colours")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--games", type=int, default=400)
    length.add_argument("--sprt", nargs=2, metavar=("ELO0", "ELO1"), help="play until one of the two is accepted")
    parser.add_argument("--tc", default="2+0.02", help="seconds and increment")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--hash", type=int, default=16)
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--play-out", action="store_true", help="adjudicate nothing")
    parser.add_argument("--seed", default="1", help="decides the order of the openings")
    parser.add_argument("--pgn", help="append the games to this file")
    split = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:split])

    fastchess = shutil.which("fastchess") or sys.exit("fastchess is not on PATH: see github.com/Disservin/fastchess")
    games = SPRT_GAME_LIMIT if args.sprt else args.games
    command = [fastchess, *engine_arguments(args.first, "A"), *engine_arguments(args.second, "B")]
    command += ["-each", f"tc={args.tc}", f"option.Threads={args.threads}", f"option.Hash={args.hash}"]
    command += ["-openings", f"file={args.book}", "format=epd", "order=random", "-srand", args.seed]
    command += ["-rounds", str((games + 1) // 2), "-repeat", "-check-mate-pvs", "-ratinginterval", "100"]
    command += ["-concurrency", str(max(1, (os.cpu_count() or 1) // args.threads)), "-config", f"outname={os.devnull}"]
    if args.sprt:
        command += ["-sprt", f"elo0={args.sprt[0]}", f"elo1={args.sprt[1]}", "alpha=0.05", "beta=0.05"]
    if args.chess960:
        command += ["-variant", "fischerandom"]
    if not args.play_out:
        command += ADJUDICATION.split()
    if args.pgn:
        command += ["-pgnout", f"file={args.pgn}"]
    return command + words[split + 1 :]


@dataclass
class Result:
    """A match as the first engine sees it. The margin is 95%."""

    elo: float
    margin: float
    won: int
    drawn: int
    lost: int
    forfeits: int

    def __str__(self) -> str:
        percent = 100 * (self.won + self.drawn / 2) / (self.won + self.drawn + self.lost)
        games = f"{self.won} won, {self.drawn} drawn, {self.lost} lost; {self.forfeits} on time"
        return f"{percent:.1f}%, {self.elo:+.0f} +/- {self.margin:.0f} Elo ({games})"


def play(*words: object) -> Result:
    """Plays the match that these command-line words describe, in silence."""
    output = subprocess.check_output(fastchess_command([str(word) for word in words]), text=True)
    elo, margin = map(float, re.findall(r"^Elo: (\S+) \+/- ([^,]+)", output, re.MULTILINE)[-1])
    won, lost, drawn = map(int, re.findall(r"Wins: (\d+), Losses: (\d+), Draws: (\d+)", output)[-1])
    return Result(elo, margin, won, drawn, lost, output.count("loses on time"))


if __name__ == "__main__":
    command = fastchess_command(sys.argv[1:])
    os.execv(command[0], command)
