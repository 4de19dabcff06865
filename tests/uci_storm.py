"""Commands in random order and timing get one bestmove for each go: uci_storm.py FERZ COMMANDS SYZYGY BOOK"""

import random
import subprocess
import sys
import threading
import time

ferz, count, syzygy, book = sys.argv[1:]
random.seed(1)

POSITIONS = [
    "startpos",
    "startpos moves e2e4 e7e5",
    "startpos moves e2e5",
    "fen 7k/5Q2/6K1/8/8/8/8/8 b",
    "fen 8/8/8/4k3/8/8/8/KBN5 w - - 60 80",
    "fen 8/5pk1/8/R7/8/r7/5PK1/8 w",
    "fen kbK5/pp6/1P6/8/8/8/8/R7 w",
]
LIMITS = ["", "infinite", "depth 3", "nodes 200", "movetime 1", "wtime 20 btime 20", "mate 2", "ponder wtime 9 btime 9"]
SWITCH = ["true", "false"]
OPTIONS = {
    "Threads": [1, 2],
    "Hash": [1, 2],
    "MultiPV": [1, 3],
    "SyzygyPath": ["", syzygy, syzygy, "nowhere"],
    "SyzygyProbeLimit": [0, 4, 7],
    "Syzygy50MoveRule": SWITCH,
    "OwnBook": SWITCH,
    "BookFile": ["", book, book, "nowhere"],
    "UCI_AnalyseMode": SWITCH,
    "UCI_LimitStrength": SWITCH,
    "UCI_Elo": [500, 1700, 3000],
    "Contempt": [-200, 0, 200],
}


def command():
    name = random.choice(list(OPTIONS))
    return random.choice(
        [
            *[f"go {random.choice(LIMITS)}"] * 3,
            *[f"position {random.choice(POSITIONS)}"] * 2,
            f"setoption name {name} value {random.choice(OPTIONS[name])}",
            *["stop", "stop", "ponderhit", "isready", "ucinewgame"],
        ]
    )


engine = subprocess.Popen([ferz], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
answers = {"bestmove": threading.Semaphore(0), "readyok": threading.Semaphore(0)}
owed = dict.fromkeys(answers, 0)


def listen():
    for line in engine.stdout:
        if (word := line.split()[0]) in answers:
            answers[word].release()


def collect():
    print("stop", file=engine.stdin, flush=True)
    for word, answer in answers.items():
        assert all(answer.acquire(timeout=20) for _ in range(owed[word])), f"a {word} is missing"
        owed[word] = 0


listener = threading.Thread(target=listen, daemon=True)
listener.start()
try:
    for _ in range(int(count)):
        line = command()
        owed["bestmove"] += line.startswith("go")
        owed["readyok"] += line == "isready"
        print(line, file=engine.stdin, flush=True)
        if random.random() < 0.2:
            time.sleep(random.expovariate(1000))
        if random.random() < 0.02:
            collect()
    collect()
    print("quit", file=engine.stdin, flush=True)
    assert engine.wait(timeout=20) == 0 and not engine.stderr.read()
finally:
    engine.kill()
listener.join()
assert not any(answer.acquire(blocking=False) for answer in answers.values()), "an answer came twice"
print(f"{count} commands were answered")
