"""Annotates PGN files, and checks through python-chess that all they held is still there: pgn_survives.py FERZ FILE..."""

import io
import re
import subprocess
import sys
from pathlib import Path

import chess.pgn


def games(data):
    # python-chess takes a blank line for the end of a game, even when only the result is still to come.
    text = re.sub(r"\s+(1-0|0-1|1/2-1/2)\s*$", r" \1\n", data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def is_subsequence(words, of):
    remaining = iter(of)
    return all(word in remaining for word in words)


def words(comments):
    return " ".join(comments).split()


def check_game(before, after):
    after.headers.pop("FerzReview", None)
    assert before.headers == after.headers and not after.errors, after.errors
    pairs = [(before, after)]
    while pairs:
        old, new = pairs.pop()
        assert old.move == new.move and old.nags <= new.nags
        assert old is before or words(old.starting_comments) == words(new.starting_comments)
        assert is_subsequence(words(old.comments), words(new.comments)), (old.comments, new.comments)
        assert len(new.comments) <= 1 and "[%ferz" not in "".join(new.comments)
        assert old.eval() is None or old.eval() == new.eval()
        assert len(new.variations) - len(old.variations) in (0, 1)
        pairs += zip(old.variations, new.variations)
    assert all(node.eval() is not None for node in list(after.mainline())[:-1])


def annotate(ferz, data, nodes=200):
    return subprocess.check_output([ferz, "annotate", "-", "--nodes", str(nodes)], input=data)


def main(ferz, *paths):
    assert paths
    for path in paths:
        original = Path(path).read_bytes()
        annotated = annotate(ferz, original)
        movetext = [
            line for line in annotated.splitlines() if not line.startswith((b"[", b"\xef\xbb\xbf[")) and b" " in line
        ]
        assert all(len(line) <= 79 for line in movetext), max(movetext, key=len)
        again = annotate(ferz, annotate(ferz, annotated, nodes=50))
        assert again.split() == annotated.split(), f"{path}: a later run differs"
        pairs = list(zip(games(original), games(annotated), strict=True))
        for before, after in pairs:
            check_game(before, after)
        print(f"{Path(path).name}: {len(pairs)} games survive")


if __name__ == "__main__":
    main(*sys.argv[1:])
