#!/usr/bin/env python3
"""Measures the levels by games, through match.py.

ladder    each level against the one that is --step higher
anchors   levels against a peer engine at the same UCI_Elo
"""

import argparse
import shlex

import match

LOWEST, HIGHEST = 500, 3000


def limited(command: str, elo: int) -> str:
    return f"{shlex.quote(command)} option.UCI_LimitStrength=true option.UCI_Elo={elo}"


def play(first: str, second: str, args: argparse.Namespace) -> match.Result:
    """The first engine's result. Weak players throw away won games, so nothing is adjudicated."""
    settings = ["--book", args.book, "--games", args.games, "--tc", args.tc, "--hash", 1, "--seed", args.seed]
    return match.play(first, second, "--play-out", *settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=["ladder", "anchors"])
    parser.add_argument("ratings", nargs="*", type=int, help="the lower levels of the ladder, or the anchors")
    parser.add_argument("--book", required=True, help="an EPD file of balanced openings")
    parser.add_argument("--ferz", default="target/release/ferz")
    parser.add_argument("--peer", default="/usr/games/stockfish")
    parser.add_argument("--step", type=int, default=300)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--tc", default="60+0.6", help="Ferz's levels need little of it, but a peer may use it all")
    parser.add_argument("--seed", default="1")
    args = parser.parse_args()

    if args.test == "ladder":
        for elo in args.ratings or sorted({LOWEST, *range(HIGHEST - args.step, LOWEST, -args.step)}):
            result = play(limited(args.ferz, elo + args.step), limited(args.ferz, elo), args)
            print(f"{elo + args.step} against {elo}: {result}", flush=True)
    else:
        for elo in args.ratings or [1500, 2000, 2500]:
            print(f"{elo} against the peer: {play(limited(args.ferz, elo), limited(args.peer, elo), args)}", flush=True)


if __name__ == "__main__":
    main()
