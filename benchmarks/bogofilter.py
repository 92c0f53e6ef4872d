"""Debian's bogofilter, at its defaults."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpus import Sample


class Bogofilter:
    def __init__(self, folder: Path) -> None:
        self._command = ["bogofilter", "-C", "-d", str(folder)]
        subprocess.run([*self._command, "-n"], input=b"", check=True)  # creates the word list

    def learn(self, samples: Sequence[Sample]) -> None:
        for flag, is_spam in (("-s", True), ("-n", False)):
            if chosen := [each for each in samples if each.is_spam is is_spam]:
                self._run(flag, chosen)

    def judge(self, samples: Sequence[Sample]) -> list[tuple[float, bool]]:
        """Each one's score, and whether bogofilter calls it spam."""
        lines = [line.split() for line in self._run("-T", samples).splitlines()]
        assert len(lines) == len(samples)
        return [(float(words[-1]), words[-2] == "S") for words in lines]

    def _run(self, flag: str, samples: Sequence[Sample]) -> str:
        paths = "".join(f"{each.path}\n" for each in samples)
        done = subprocess.run(
            [*self._command, flag, "-b"], input=paths, capture_output=True, text=True
        )
        if done.returncode > 2:  # 0 to 2 are its verdicts
            raise RuntimeError(done.stderr)
        return done.stdout
