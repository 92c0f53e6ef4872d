"""What an OAuth provider grants, and what is stored of it."""

import json
from dataclasses import asdict, dataclass


@dataclass(frozen=True, repr=False)
class Grant:
    access_token: str
    refresh_token: str
    expires_at: float

    def to_json(self) -> str:
        return json.dumps(asdict(self))
