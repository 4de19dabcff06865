"""Kills two engines that share an analysis file, and checks that nothing is lost: store_killed.py FERZ EPD ROUNDS"""

import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def start(ferz, path, fen, limit):
    process = subprocess.Popen([ferz], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    print(f"setoption name Analysis File value {path}\nposition fen {fen}\ngo {limit}", file=process.stdin, flush=True)
    return process


def depth_reported(output):
    assert not [line for line in output.splitlines() if "ERROR" in line and "does not end in" not in line], output
    return max(map(int, re.findall(r"info depth (\d+) .* score cp -?\d+ nodes", output)), default=0)


def main(ferz, epd, rounds):
    chance, before, checked = random.Random(1), b"", 0
    fens = chance.sample(Path(epd).read_text().splitlines(), int(rounds))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "analysis.txt")
        for pair in zip(fens[::2], fens[1::2], strict=True):
            processes = [start(ferz, path, fen, "infinite") for fen in pair]
            for process in processes:
                time.sleep(chance.uniform(0, 0.1))
                process.kill()
            depths = [depth_reported(process.communicate()[0]) for process in processes]
            now = path.read_bytes() if path.exists() else b""
            assert now.startswith(before)
            before = now
            for fen, depth in zip(pair, depths, strict=True):
                if depth >= 8:
                    assert depth_reported(start(ferz, path, fen, "nodes 1").communicate()[0]) >= depth, fen
                    checked += 1
    assert checked > 0
    print(f"nothing lost in {rounds} kills; {checked} searches went on at the depth that they had reported")


if __name__ == "__main__":
    main(*sys.argv[1:])
