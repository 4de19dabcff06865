"""Kills `annotate` at random moments, and checks that no word is ever lost: annotate_killed.py FERZ PGN ROUNDS"""

import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

SIGNALS = ["INT", "TERM", "KILL", "HUP", "QUIT", "ABRT", "USR1", "ALRM"]


def words(data):
    return Counter(re.findall(rb"[A-Za-z][\w-]*", data))


def main(ferz, pgn, rounds):
    original, chance, endings = Path(pgn).read_bytes(), random.Random(1), Counter()
    for number in range(int(rounds)):
        with tempfile.TemporaryDirectory() as name:
            source, report = Path(name, "in.pgn"), Path(name, "report.html")
            output = source if number % 2 else Path(name, "out.pgn")
            source.write_bytes(original)
            command = [Path(ferz).resolve(), "annotate", source, "-o", output, "--html", report, "--nodes", "100"]
            if number == 0:
                started = time.monotonic()
                whole = subprocess.check_output(command[:3] + command[-2:])
                seconds = time.monotonic() - started
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=name)
            time.sleep(chance.uniform(0, 1.1 * seconds))
            sent = SIGNALS[number // 2 % len(SIGNALS)]
            process.send_signal(signal.Signals["SIG" + sent])
            endings[process.wait()] += 1

            assert output == source or source.read_bytes() == original
            assert not output.exists() or words(original) <= words(output.read_bytes()), number
            # A new file has a hidden name for an instant, and only the two signals that Ferz handles wait for that.
            litter = [path.name for path in Path(name).glob(".*")]
            assert not (litter and sent in ("INT", "TERM")), litter
            endings["litter"] += len(litter)
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            assert output.read_bytes() == whole, f"round {number} did not go on to the same result"
    print(f"nothing lost in {rounds} rounds; exit statuses and litter: {dict(endings)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
