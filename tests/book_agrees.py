"""Ferz reads a Polyglot book as python-chess does: book_agrees.py FERZ BOOK"""

import random
import subprocess
import sys

import chess
import chess.engine
import chess.polyglot

POSITIONS = 1000
ferz, path = sys.argv[1:]
random.seed(1)

with chess.polyglot.open_reader(path) as book, chess.engine.SimpleEngine.popen_uci(ferz) as engine:
    boards = {}
    while len(boards) < POSITIONS:
        board = chess.Board()
        while entries := list(book.find_all(board)):
            boards[board.epd()] = board.copy(stack=False)
            board.push(random.choice(entries).move)
            if board.is_repetition(2):
                break

    engine.configure({"OwnBook": True, "BookFile": path, "BookChoice": "Best"})
    for board in boards.values():
        entries = sorted(book.find_all(board), key=lambda entry: -entry.weight)
        listed = subprocess.check_output([ferz, "book", path, board.fen()], text=True).splitlines()
        assert [line.split()[:2] for line in listed] == [[board.san(e.move), str(e.weight)] for e in entries], board
        assert engine.play(board, chess.engine.Limit(depth=1)).move == book.find(board).move, board
print(f"{len(boards)} book positions agree")
