"""A labelled corpus: a folder with an index.tsv in the format of `imapsort evaluate`."""

import functools
from dataclasses import dataclass
from pathlib import Path

from imapsort.cli.index import read_index
from imapsort.learn.classifiers import Label
from imapsort.mail.message import Message
from imapsort.mail.reader import read


@dataclass(frozen=True)
class Sample:
    number: int
    label: Label
    path: Path

    @property
    def is_spam(self) -> bool:
        return self.label is Label.SPAM

    @functools.cached_property
    def message(self) -> Message:
        return read(self.path.read_bytes()).message

    def delivered(
        self, serial: int | None = None, date: str = "Thu, 1 Jan 2026 00:00:00 +0000"
    ) -> bytes:
        """With the Received line that a server would add. Its id is `serial`, or the number."""
        raw = self.path.read_bytes().replace(b"\0", b"")
        if raw.startswith(b"From "):
            raw = raw.partition(b"\n")[2]
        identity = self.number if serial is None else serial
        return f"Received: by mx.home.example id {identity};\n {date}\n".encode() + raw


@functools.cache
def load(folder: Path) -> list[Sample]:
    index = read_index(folder.absolute() / "index.tsv")
    return [Sample(number, label, path) for number, (label, path) in enumerate(index)]
