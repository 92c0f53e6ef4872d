"""Address books of made-up people, in the two forms that `contacts` reads."""

import random
from collections.abc import Iterator
from pathlib import Path

_SYLLABLES = "an bel cor da el fi gus ha il jo ka lin mo ne or pa ri sa to ul vi".split()


def vcard(path: Path, size: int) -> None:
    path.write_text(
        "".join(
            f"BEGIN:VCARD\nVERSION:3.0\nFN:{first} {last}\nEMAIL:{address}\nEND:VCARD\n"
            for first, last, address in _people(size, seed=1)
        )
    )


def csv(path: Path, size: int) -> None:
    rows = [("First Name", "Last Name", "E-mail Address"), *_people(size, seed=2)]
    path.write_text("".join(f"{','.join(row)}\n" for row in rows))


def _people(size: int, seed: int) -> Iterator[tuple[str, str, str]]:
    chance = random.Random(seed)
    for _ in range(size):
        first, last, firm = ("".join(chance.choices(_SYLLABLES, k=k)) for k in (2, 3, 3))
        yield first.title(), last.title(), f"{first}.{last}@{firm}.example"
