"""The model-written stories of drags.yaml, as mail."""

import random
from collections.abc import Mapping
from pathlib import Path

import yaml

from benchmarks.life.streams import letter

STORIES = yaml.safe_load(Path(__file__).with_name("drags.yaml").read_text(encoding="utf-8"))


def mail_of(chance: random.Random, story: str, part: str) -> list[bytes]:
    """One part of a story, such as `dragged` or `good`. Empty if it has none."""
    usual = STORIES[story].get("usual", {})
    return [_message(chance, usual | each) for each in STORIES[story].get(part, [])]


def _message(chance: random.Random, fields: Mapping[str, str]) -> bytes:
    serial = chance.getrandbits(32)
    headers = {
        name: value.format(serial=serial)
        for name, value in fields.items()
        if name[0].isupper() and value
    }
    text = fields.get("template", "{text}").format(text=fields["text"])
    return letter(chance, headers, text, dmarc=fields.get("dmarc", "pass"))
