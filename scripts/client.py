"""A bare UCI client."""

import subprocess
from typing import Self


class Engine:
    """A UCI engine, driven with as little overhead as Python allows."""

    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> Self:
        self.ask("uci\nisready", "readyok")
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("quit\n")

    def ask(self, commands: str, last: str) -> str:
        """Sends commands, and returns the output up to the line that starts with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(last):
                return "".join(lines)
        raise EOFError(f"the engine ended before '{last}'")
