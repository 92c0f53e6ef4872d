"""One account on Dovecot with a clock. The user and the provider act straight on its Maildir."""

import itertools
import json
import os
import random
import shutil
import subprocess
import zlib
from collections.abc import Iterable, Sequence
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

from imapclient.imap_utf7 import encode

from benchmarks.life.aims import Aim
from tests.support.mailbox import DAY, Mailbox
from tests.support.servers import MAIL_OWNER, Server
from tests.support.sorter import Sorter

GOOD, SPAM = "good", "spam"
_SET_CLOCK = "import time; time.time = lambda now=time.time: now() + {}"


class Score(NamedTuple):
    caught: int
    spam: int
    junked: int
    good: int

    def keeps_up_with(self, twin: "Score") -> bool:
        """At least 90% of what the twin catches, and at most 2 more good messages junked."""
        return self.caught >= 0.9 * twin.caught and self.junked <= twin.junked + 2

    def __str__(self) -> str:
        return f"{self.caught}, {self.junked}"


class World:
    """Each message has a kind, such as GOOD or SPAM, by which the user finds it again."""

    def __init__(
        self, server: Server, folder: Path, mail: dict[str, list[bytes]], probes: int, seed: int = 0
    ) -> None:
        self._mailbox = Mailbox(server)
        self._mailbox.close()
        self._maildir, self._serials = server.maildir(self._mailbox.user), itertools.count()
        self.sorter = Sorter(folder / self._mailbox.user, self._mailbox)
        self.old_command: Path | None = None  # while set, it makes the passes
        self.chance, self._seed = random.Random(seed), seed
        self._mail, self._probes = mail, probes
        self._taken = dict.fromkeys((GOOD, SPAM), probes)
        self._kinds: dict[int, str] = {}  # by serial, so that no message gives its own away
        self._saved: dict[str, tuple[dict[str, int], float]] = {}
        self.save("empty")

    def take(self, kind: str, number: int) -> list[bytes]:
        """Corpus mail that the mailbox has not had."""
        start = self._taken[kind]
        self._taken[kind] += number
        if self._taken[kind] > len(self._mail[kind]):
            raise LookupError(f"the corpus has too little {kind} mail")
        return self._mail[kind][start : start + number]

    def pile(self, kind: str) -> list[bytes]:
        """All the corpus mail of a kind other than GOOD and SPAM."""
        return self._mail[kind]

    def deliver(
        self, kind: str, number: int, folder: str = "INBOX", *, read: bool = False, age: float = 0
    ) -> list[Path]:
        return self.put(kind, self.take(kind, number), folder, read=read, age=age)

    def put(
        self,
        kind: str,
        mail: Sequence[bytes],
        folder: str = "INBOX",
        *,
        read: bool = False,
        age: float = 0,
    ) -> list[Path]:
        """Mail that is `age` days old is spread over as many days before that."""
        files = []
        for index, raw in enumerate(mail):
            when = self._mailbox.now() - age * DAY * (2 - index / len(mail))
            serial = next(self._serials)
            self._kinds[serial] = kind
            identity = zlib.crc32(kind.encode() + raw)  # the same for the twin, but no clue
            trace = f"Received: by mx.home.example id {identity:08x}; {formatdate(when)}"
            file = self._new_file(folder, "S" * read)
            _write(file, f"X-Serial: {serial}\n{trace}\n".encode() + raw, when)
            files.append(file)
        return files

    def find(self, folder: str, kind: str = "", *, unread: bool = False) -> list[Path]:
        """Oldest first."""
        files = [file for part in ("cur", "new") for file in self._path(folder).glob(f"{part}/*")]
        found = sorted((_serial(file), file) for file in files if not (unread and _flags(file)))
        return [file for serial, file in found if kind in ("", self._kinds[serial])]

    def read(self, files: Iterable[Path]) -> list[Path]:
        return [
            file.rename(file.parent.with_name("cur") / f"{file.name.partition(':')[0]}:2,S")
            for file in files
        ]

    def drag(self, files: Iterable[Path], to: str) -> list[Path]:
        return [file.rename(self._new_file(to, _flags(file))) for file in files]

    def copy(self, files: Iterable[Path], to: str) -> None:
        for file in files:
            os.link(file, self._new_file(to, _flags(file)))

    def flag(self, files: Iterable[Path], flags: str) -> None:
        """In Maildir's letters: F is flagged, R answered and T deleted."""
        for file in files:
            letters = "".join(sorted({*_flags(file), *flags}))
            file.rename(file.with_name(f"{file.name.partition(':')[0]}:2,{letters}"))

    def renumber(self, *, redated: bool = False) -> None:
        """As a restore from backup does: each folder gets a new UIDVALIDITY, and new UIDs."""
        for uids in self._maildir.rglob("dovecot-uidlist"):
            uids.write_text(f"3 V{1000 + next(self._serials)} N1\n")
        for index in self._maildir.rglob("dovecot*.index*"):
            index.unlink()
        for file in self._maildir.rglob("cur/*") if redated else ():
            raw, now = file.read_bytes(), self._mailbox.now()
            file.unlink()  # snapshots hold links to it
            _write(file, raw, now)

    def rename(self, folder: str, to: str) -> None:
        self._path(folder).rename(self._path(to))

    def expunge(self, files: Iterable[Path]) -> None:
        for file in files:
            file.unlink()

    def run(self, days_later: float = 0) -> None:
        self.sorter.days_ahead += days_later
        self.command("run")

    def command(self, *words: str) -> None:
        if not self.old_command:
            self.sorter.ok(*words)
            return
        folder = self.sorter.folder
        (folder / "sitecustomize.py").write_text(_SET_CLOCK.format(self.sorter.days_ahead * DAY))
        environment = {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [self.old_command, "--config", self.sorter.config, *words]
        subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)

    def wait(self, days: float) -> None:
        self.sorter.days_ahead += days

    def lose_state(self) -> None:
        """The next pass is a newcomer's first."""
        for file in self.sorter.folder.glob(f"{self.sorter.database.name}*"):
            file.unlink()

    def score(self) -> Score:
        """What a dry run would junk of the probes, which are never learned."""
        caught, junked = (
            self.would_move(Aim(kind, self._mail[kind][: self._probes])) for kind in (SPAM, GOOD)
        )
        return Score(caught, self._probes, junked, self._probes)

    def would_move(self, aim: Aim) -> int:
        """How much of its mail a dry run would move."""
        if not aim.mail:
            return 0
        self.put("probe", aim.mail, aim.arrives_in)
        self.sorter.configure(**aim.settings)
        try:
            (outcome,) = json.loads(self.sorter.run("--dry-run", "--json").out)
        finally:
            self.sorter.configure(**dict.fromkeys(aim.settings))
        if aim.arrives_in == "INBOX":
            assert outcome["new"] == len(aim.mail), f"{outcome['new']} of {len(aim.mail)} were new"
        self.expunge(self.find(aim.arrives_in, "probe", unread=True))
        return sum(len(outcome[field]) for field in aim.moves)

    def save(self, name: str) -> None:
        self._saved[name] = dict(self._taken), self.sorter.days_ahead
        target = self.sorter.folder / name
        _copy_maildir(self._maildir, target / "Maildir")
        if self.sorter.database.exists():
            shutil.copy2(self.sorter.database, target)

    def restore(self, name: str) -> bool:
        """Returns whether there is such a snapshot."""
        if name not in self._saved:
            return False
        taken, self.sorter.days_ahead = self._saved[name]
        self._taken, source = dict(taken), self.sorter.folder / name
        self.chance.seed(self._seed)
        shutil.rmtree(self._maildir)
        _copy_maildir(source / "Maildir", self._maildir)
        self.lose_state()
        for file in source.glob(self.sorter.database.name):
            shutil.copy2(file, self.sorter.database)
        return True

    def _path(self, folder: str) -> Path:
        return self._mailbox.server.maildir(self._mailbox.user, encode(folder).decode())

    def _new_file(self, folder: str, flags: str) -> Path:
        path = self._path(folder)
        if not (path / "cur").exists():
            for part in (path, path / "cur", path / "new", path / "tmp"):
                part.mkdir(exist_ok=True)
                os.chown(part, MAIL_OWNER.pw_uid, MAIL_OWNER.pw_gid)
        return path / "cur" / f"1000000000.M{next(self._serials):09}.life:2,{flags}"


def _write(file: Path, raw: bytes, arrived: float) -> None:
    file.write_bytes(raw)
    os.chown(file, MAIL_OWNER.pw_uid, MAIL_OWNER.pw_gid)
    os.utime(file, (arrived, arrived))


def _flags(file: Path) -> str:
    return file.name.partition(":2,")[2]


def _serial(file: Path) -> int:
    with file.open("rb") as opened:
        return int(opened.readline().split()[-1])


def _copy_maildir(source: Path, target: Path) -> None:
    """Messages never change, so they are linked. The server's own files are copied."""

    def copy(old: str, new: str) -> None:
        is_message = Path(old).parent.name in ("cur", "new")
        (os.link if is_message else shutil.copy2)(old, new)

    shutil.copytree(source, target, copy_function=copy)
    for path in (target, *target.rglob("*")):
        os.chown(path, MAIL_OWNER.pw_uid, MAIL_OWNER.pw_gid)
