#!/usr/bin/env python3
"""Measures Ferz and a peer engine side by side, on Linux. Runs take turns, and each rate is the best of `--rounds`.

elo       a match, through match.py
search    nodes a second
perft     leaves a second, also against three crates
mates     the shortest mates that an ordinary search finds, and that `go mate` finds
suites    the test positions solved
latency   launch to first move, peak memory, and the answer to `stop`
size      the size of the program
threads   nodes a second on two threads, against one thread and against two processes
batch     `ferz analyse` against a python-chess script that drives the peer on as many cores

With none named, all are run.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import chess
import chess.engine
import match
from chart import Figure, draw
from client import Engine

PEERS_PACKAGE = Path(__file__).resolve().parent.parent / "benches/peers"
CRATES = ("cozy-chess", "chess", "shakmaty")
POSITIONS = (  # Two openings, two middlegames and two endings, each with a perft depth.
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("rn1qkb1r/1p3ppp/p2pbn2/4p3/4P3/1NN1BP2/PPP3PP/R2QKB1R b KQkq - 0 8", 5),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
    ("2r3k1/1b3pp1/p3p2p/1p6/3N4/P1P2P2/1P1R2PP/6K1 w - - 0 30", 6),
)
SEARCH_MILLISECONDS = 200
BATCH_NODES = 1000
MATE_MILLISECONDS = 100
LONGEST_MATE = 12
EVERY_NTH_MATE = 10


def timed(action: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def best_of(rounds: int, measures: dict[str, Callable[[], float]]) -> dict[str, float]:
    """The highest value of each measure."""
    runs = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: max(run[name] for run in runs) for name in measures}


def report(title: str, rates: list[dict[str, float]]) -> Figure:
    """Prints the geometric mean of each rate, and how many times that the first one is. The last is the peer's."""
    means = {name: statistics.geometric_mean(rate[name] for rate in rates) for name in rates[0]}
    print(title)
    for name, mean in means.items():
        print(f"  {name:<32} {mean / 1e6:8.2f}   first / this = {next(iter(means.values())) / mean:.2f}")
    ours, *_, theirs = means.values()
    return Figure(title, ours / 1e6, theirs / 1e6)


def perft(args: argparse.Namespace) -> list[Figure]:
    native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=PEERS_PACKAGE, env=native, check=True)
    commands = {"ferz": [args.ferz, "perft"]} | {
        name: [PEERS_PACKAGE / "target/release/peers", name] for name in CRATES
    }

    def rate(count: Callable[[], str], expected: int) -> float:
        seconds, output = timed(count)
        assert str(output).split()[-1] == str(expected), f"the counts differ: {output}"
        return expected / seconds

    rates = []
    with Engine(args.peer) as peer:
        for fen, depth in POSITIONS:
            counts: dict[str, Callable[[], str]] = {
                name: partial(subprocess.check_output, [*command, str(depth), fen], text=True)
                for name, command in commands.items()
            }
            counts[args.peer] = partial(peer.ask, f"position fen {fen}\ngo perft {depth}", "Nodes searched")
            leaves = int(counts["ferz"]())
            rates.append(best_of(args.rounds, {name: partial(rate, count, leaves) for name, count in counts.items()}))
    return [report("Perft, million leaves a second", rates)]


def search_afresh(engine: Engine, fen: str, go: str, threads: int = 1) -> str:
    engine.ask(f"setoption name Threads value {threads}\nucinewgame\nposition fen {fen}\nisready", "readyok")
    return engine.ask(go, "bestmove")


def search_rate(engine: Engine, fen: str, threads: int = 1) -> float:
    output = search_afresh(engine, fen, f"go movetime {SEARCH_MILLISECONDS}", threads)
    return float(re.findall(r" nps (\d+)", output)[-1])


def search(args: argparse.Namespace) -> list[Figure]:
    with Engine(args.ferz) as ferz, Engine(args.peer) as peer:
        rates = [
            best_of(args.rounds, {"ferz": partial(search_rate, ferz, fen), args.peer: partial(search_rate, peer, fen)})
            for fen, _ in POSITIONS
        ]
    return [report("Million nodes a second", rates)]


def threads(args: argparse.Namespace) -> list[Figure]:
    with Engine(args.ferz) as first, Engine(args.ferz) as second, ThreadPoolExecutor() as pool:

        def measures(fen: str) -> dict[str, Callable[[], float]]:
            return {
                "two threads": lambda: search_rate(first, fen, threads=2),
                "one thread": lambda: search_rate(first, fen),
                "two processes": lambda: sum(pool.map(search_rate, (first, second), (fen, fen))),
            }

        report("Million nodes a second", [best_of(args.rounds, measures(fen)) for fen, _ in POSITIONS])
    return []


def latency(args: argparse.Namespace) -> list[Figure]:
    def measure(command: str) -> tuple[float, int, float]:
        launch = time.perf_counter()
        with Engine(command) as engine:
            engine.ask("position startpos\ngo depth 1", "bestmove")
            first_move = time.perf_counter() - launch
            engine.ask("go infinite\nisready", "readyok")
            time.sleep(SEARCH_MILLISECONDS / 1000)
            stop, _ = timed(lambda: engine.ask("stop", "bestmove"))
            status = Path(f"/proc/{engine.process.pid}/status").read_text()
        return first_move, int(re.findall(r"VmHWM:\s+(\d+)", status)[0]), stop

    runs = [{command: measure(command) for command in (args.ferz, args.peer)} for _ in range(args.rounds)]
    medians, largest = [], []
    for command in runs[0]:
        first_moves, peaks, stops = zip(*(run[command] for run in runs), strict=True)
        print(
            f"{command}: first move {1000 * statistics.median(first_moves):.1f} ms (median), "
            f"peak {max(peaks) / 1024:.0f} MB, stop {1000 * max(stops):.2f} ms (slowest)"
        )
        medians.append(1000 * statistics.median(first_moves))
        largest.append(max(peaks) / 1024)
    return [
        Figure("Milliseconds from launch to a first move", medians[0], medians[1], less_is_better=True),
        Figure("Peak memory in MB", largest[0], largest[1], less_is_better=True),
    ]


def size(args: argparse.Namespace) -> list[Figure]:
    ours, theirs = (os.path.getsize(shutil.which(command) or command) / 2**20 for command in (args.ferz, args.peer))
    print(f"Program size: ferz {ours:.1f} MB, {args.peer} {theirs:.1f} MB")
    return [Figure("Program size in MB", ours, theirs, less_is_better=True)]


def elo(args: argparse.Namespace) -> list[Figure]:
    settings = ["--book", args.book, "--games", args.games, "--tc", args.tc, "--seed", args.seed]
    result = match.play(args.ferz, args.peer, *settings, *["--pgn", args.pgn] * bool(args.pgn))
    print(f"Ferz against {args.peer} at {args.tc}: {result}")
    return [Figure(f"Elo at {args.tc} s, {args.games} games", result.elo, 0, margin=result.margin)]


def mates(args: argparse.Namespace) -> list[Figure]:
    lines = re.findall(r"^(.+?) bm #(-?\d+)", Path(args.problems).read_text(), re.MULTILINE)
    problems = [(fen, int(moves)) for fen, moves in lines if abs(int(moves)) <= LONGEST_MATE][::EVERY_NTH_MATE]

    def count(command: str, go: str) -> int:
        found = []
        with Engine(command) as engine:
            for fen, moves in problems:
                output = search_afresh(engine, fen, go.replace("N", str(abs(moves))))
                claims = re.findall(r"score (cp|mate) (-?\d+) nodes", output)[-1:]
                found += [int(value) == moves for kind, value in claims if kind == "mate"]
        print(f"{command}, {go}: {len(found)} mates in {len(problems)} problems, {sum(found)} of the shortest length")
        return sum(found)

    return [
        Figure(f"Shortest mates of {len(problems)} with '{go}'", count(args.ferz, go), count(args.peer, go))
        for go in (f"go movetime {SEARCH_MILLISECONDS}", f"go mate N movetime {MATE_MILLISECONDS}")
    ]


def suites(args: argparse.Namespace) -> list[Figure]:
    def solves(engine: Engine, line: str) -> bool:
        board, operations = chess.Board.from_epd(line)
        output = search_afresh(engine, board.fen(), f"go movetime {SEARCH_MILLISECONDS}")
        move = chess.Move.from_uci(re.findall(r"bestmove (\S+)", output)[0])
        best, avoided = operations.get("bm", [move]), operations.get("am", [])
        assert isinstance(best, list) and isinstance(avoided, list)
        return move in best and move not in avoided

    totals = []
    with Engine(args.ferz) as ferz, Engine(args.peer) as peer:
        for path in args.suites:
            results = [(solves(ferz, line), solves(peer, line)) for line in path.read_text().splitlines()]
            ours, theirs = map(sum, zip(*results, strict=True))
            print(f"{path.name}, {len(results)} positions: ferz {ours}, {args.peer} {theirs}")
            totals += results
    ours, theirs = map(sum, zip(*totals, strict=True))
    return [Figure(f"Test positions solved in {SEARCH_MILLISECONDS} ms, of {len(totals)}", ours, theirs)]


def analyse_with_python(command: str, fens: list[str]) -> list[chess.Move]:
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        return [engine.analyse(chess.Board(fen), chess.engine.Limit(nodes=BATCH_NODES))["pv"][0] for fen in fens]


def batch(args: argparse.Namespace) -> list[Figure]:
    fens, cores = Path(args.book).read_text().splitlines()[: args.positions], os.cpu_count() or 1
    with tempfile.NamedTemporaryFile("w") as file, ProcessPoolExecutor(cores) as pool:
        print(*fens, sep="\n", file=file, flush=True)
        command = [args.ferz, "analyse", file.name, "--nodes", str(BATCH_NODES), "--format", "json"]
        shares = [fens[core::cores] for core in range(cores)]
        ours, _ = timed(lambda: subprocess.check_output(command))
        theirs, _ = timed(lambda: list(pool.map(partial(analyse_with_python, args.peer), shares)))
    print(f"{len(fens)} positions on {cores} cores: ferz {ours:.2f} s, python-chess with {args.peer} {theirs:.2f} s")
    return []


def main() -> None:
    comparisons = {each.__name__: each for each in (elo, search, perft, mates, suites, latency, size, threads, batch)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="comparison")
    parser.add_argument("--ferz", default="target/release/ferz")
    parser.add_argument("--peer", default="/usr/games/stockfish")
    parser.add_argument("--chart", help="draw the figures into this picture")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--book", help="for elo and batch: a file with a FEN on each line")
    parser.add_argument("--positions", type=int, default=10_000, help="for batch: how many of them to use")
    parser.add_argument("--games", type=int, default=1000, help="for elo")
    parser.add_argument("--tc", default="2+0.02", help="for elo: seconds and increment")
    parser.add_argument("--seed", default="1", help="for elo: decides the openings")
    parser.add_argument("--pgn", help="for elo: append the games to this file")
    parser.add_argument("--problems", help="for mates: an EPD file with 'bm #N' on each line")
    parser.add_argument("--suites", type=Path, nargs="+", help="for suites: EPD files with 'bm' or 'am' on each line")
    args = parser.parse_args()
    for name in (names := args.names or list(comparisons)):
        needed = {"elo": "book", "batch": "book", "mates": "problems", "suites": "suites"}.get(name)
        if name not in comparisons:
            parser.error(f"there is no comparison '{name}'")
        if needed and not getattr(args, needed):
            parser.error(f"{name} needs --{needed}")
    figures = [figure for name in names for figure in comparisons[name](args)]
    if args.chart and figures:
        draw(figures, Path(args.peer).name, args.chart)


if __name__ == "__main__":
    main()
