"""The keys under `oauth`, and what its `provider` stands for."""

import re

from imapsort.config.section import ConfigSection
from imapsort.config.settings import OAuth

KEYS = """provider client_id client_secret tenant token_command
    token_url device_url authorize_url scope""".split()
_SAFE_URL = re.compile(r"https://.+|http://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?/.*")
_MICROSOFT = "https://login.microsoftonline.com/{tenant}/oauth2/v2.0"
OAUTH_ENDPOINTS = {
    "microsoft": OAuth(
        token_url=f"{_MICROSOFT}/token",
        device_url=f"{_MICROSOFT}/devicecode",
        authorize_url=f"{_MICROSOFT}/authorize",
        scope="https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
    ),
    # Google's device flow refuses the mail scope.
    "google": OAuth(
        token_url="https://oauth2.googleapis.com/token",
        authorize_url="https://accounts.google.com/o/oauth2/v2/auth"
        "?access_type=offline&prompt=consent",
        scope="https://mail.google.com/",
    ),
}


def read(section: ConfigSection) -> OAuth:
    if command := section.command("token_command"):
        return OAuth(token_command=command)
    preset = OAuth()
    if section.has("provider"):
        preset = OAUTH_ENDPOINTS[section.choice("provider", OAUTH_ENDPOINTS, "")]

    def url(key: str, default: str | None) -> str | None:
        value = section.text(key) or default
        if value and not _SAFE_URL.fullmatch(value):
            raise section.error(key, f"`{key}` would carry secrets in the clear; use https://")
        return value and value.replace("{tenant}", section.text("tenant") or "common")

    token_url = url("token_url", preset.token_url)
    if not token_url:
        raise section.error(None, "`oauth` needs a `provider`, a `token_url` or a `token_command`")
    return OAuth(
        client_id=section.required("client_id"),
        client_secret=section.text("client_secret"),
        token_url=token_url,
        device_url=url("device_url", preset.device_url),
        authorize_url=url("authorize_url", preset.authorize_url),
        scope=section.text("scope") or preset.scope,
    )
