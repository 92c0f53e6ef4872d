"""What is new in one folder."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from imapsort.errors import CommandRefusedError
from imapsort.imap.replies import Opened, Row
from imapsort.rules.facts import Mark
from imapsort.rules.folders import Folder, Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Appearance, Cursor, Survey

MAX_REVISITS = 500


@dataclass
class Listing:
    folder: Folder
    role: Role
    opened: Opened
    status: str | None
    filed_into: bool
    next_uid: int = 1
    news: dict[int, Appearance] = field(default_factory=dict)  # by UID
    revisit: dict[int, bool] = field(default_factory=dict)
    new_since: float | None = None
    among_spam: bool = False  # it is Junk or the unsure folder, renamed

    def add(self, row: Row, *, reread: bool, revisited: bool = False) -> None:
        self.next_uid = max(self.next_uid, row.uid + 1)
        if row.gmail_labels & {"\\sent", "\\draft", "\\drafts"}:
            return
        if row.deleted or "\\inbox" in row.gmail_labels:
            # Undeleting it, or archiving it in Gmail, will bring no new UID.
            self.revisit[row.uid] = reread and row.deleted
        else:
            self.news[row.uid] = self.appearance(row, reread=reread, revisited=revisited)

    def appearance(self, row: Row, *, reread: bool, revisited: bool = False) -> Appearance:
        flagged = {
            Mark.READ: row.read,
            Mark.ANSWERED_OR_FLAGGED: row.answered_or_flagged,
            Mark.JUNK_KEYWORD: row.junk_keyword,
            Mark.AMONG_SPAM: self.among_spam,
        }
        return Appearance(
            self.role,
            Location(self.folder.wire_name, self.opened.uidvalidity, row.uid),
            row.arrived,
            frozenset(mark for mark, is_set in flagged.items() if is_set),
            reread,
            row.not_junk_keyword,
            self.folder.all_mail,
            undeleted=revisited and self.role is Role.INBOX,
        )

    def try_again_later(self, uid: int, reread: bool, survey: Survey) -> None:
        self.revisit[uid] = reread
        old = survey.before.get(self.folder.wire_name)
        if not old or uid not in old.revisit:
            self.status = None  # once more even if the folder does not change
            survey.unreadable_arrivals += self.role is Role.INBOX and not reread
            survey.problems.append(f"A message in {self.folder.name} could not be read.")

    def stop_before(self, uid: int, new_since: float) -> None:
        """Leaves the rest to later passes, for which it is as new as it is now."""
        self.news = {each: found for each, found in self.news.items() if each < uid}
        self.revisit = {each: reread for each, reread in self.revisit.items() if each < uid}
        self.next_uid, self.status, self.new_since = uid, None, new_since

    def cursor(self) -> Cursor:
        revisit = dict(sorted(self.revisit.items())[-MAX_REVISITS:])
        return Cursor(
            role=self.role,
            uidvalidity=self.opened.uidvalidity,
            next_uid=self.next_uid,
            size=self.opened.size,
            status=self.status,
            revisit=revisit,
            filed_into=self.filed_into,
            new_since=self.new_since,
        )


@contextlib.contextmanager
def unless_unreadable(folder: Folder, survey: Survey) -> Iterator[None]:
    """Its cursor stays where it is. Without INBOX or Junk, though, nothing can be decided."""
    try:
        yield
    except CommandRefusedError as error:
        if folder in (survey.layout.inbox, survey.layout.junk):
            raise
        survey.problems.append(str(error))
