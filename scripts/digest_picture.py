"""Redraws docs/digest.png: a digest of sample mail at a phone's width, light and dark.

Needs Pillow, and `chromium` on the PATH, which is shown only a local file.
"""

import html
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from imapsort.demo import samples
from imapsort.digest.content import Digest, Item, Publisher
from imapsort.digest.render import as_html
from imapsort.learn.classifiers import Recipe, create
from imapsort.mail.reader import read

WIDTH, HEIGHT, GAP = 375, 915, 16
SCALE = 1.5
POSING = "may pose as Choir Office (usually office@choir.example): their name on a new address"
MORNING = time.mktime((2025, 3, 4, 7, 0, 0, 0, 0, -1))
QUIET = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars""".split()


def sample_digest() -> Digest:
    chance = random.Random(4)

    built_in = create(Recipe())

    def item(kind: samples.Template, reason: str = "") -> Item:
        message = read(samples.compose(kind, chance)).message
        (opinion,) = built_in.assess([message])
        why = (reason, None) if reason else ("; ".join(opinion.reasons), opinion.probability)
        arrived = MORNING - chance.randrange(86400)
        return Item(message.sender, "", message.subject, arrived, "Junk", *why, 1)

    impostor = Item(
        sender="choir.office@post.example",
        name="Choir Office",
        subject="Our new bank details",
        time=MORNING - 3600,
        folder="Unsure",
        reason=POSING,
        probability=None,
        id=1,
        is_impostor=True,
    )
    return Digest(
        account="home",
        address=samples.ADDRESS,
        since=MORNING - 86400,
        until=MORNING,
        shadow=False,
        junk_folder="Junk",
        unsure_folder="Unsure",
        mailings_folder="Mailings",
        provider_junked=[item(samples.GOOD[1], "you know this sender")],
        set_aside=[impostor],
        junked=[item(samples.PHISHING)],
        mailings=[
            Publisher("news@garden.example", "The Garden Shop", 1, is_new=True),
            Publisher("letter@birds.example", "The Bird Letter", 3, is_new=False),
        ],
        arrived=31,
        corrections=1,
    )


def photograph(page: str, picture: Path, height: int = HEIGHT) -> None:
    """A frame's `color-scheme` is what the page in it takes for the user's preference."""
    browser = shutil.which("chromium") or sys.exit("Install chromium, and put it on the PATH.")
    frames = "".join(
        f'<iframe srcdoc="{html.escape(page)}" width="{WIDTH}" height="{height}" '
        f'style="color-scheme:{scheme};border:0;border-radius:18px"></iframe>'
        for scheme in ("light", "dark")
    )
    with tempfile.TemporaryDirectory() as folder:
        both = Path(folder, "both.html")
        both.write_text(
            f'<meta charset="utf-8"><body style="margin:0;display:flex;gap:{GAP}px">{frames}',
            "utf-8",
        )
        options = [
            f"--user-data-dir={folder}/profile",
            f"--window-size={2 * WIDTH + GAP},{height}",
            f"--force-device-scale-factor={SCALE}",
            "--disable-lcd-text",
            f"--screenshot={picture}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),  # it will not start as root otherwise
        ]
        subprocess.run([browser, *QUIET, *options, both.as_uri()], check=True, capture_output=True)
    Image.open(picture).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        picture, optimize=True
    )


if __name__ == "__main__":
    photograph(as_html(sample_digest()), Path(__file__).resolve().parents[1] / "docs/digest.png")
