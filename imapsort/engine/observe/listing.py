"""What is new in one folder."""

from imapsort.imap.replies import Opened, Row
from imapsort.rules import newness
from imapsort.rules.facts import Mark
from imapsort.rules.folders import Folder, Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Appearance, Cursor, Sighting

MAX_REVISITS = 500


class Listing:
    """Grows as the folder is listed and its mail is downloaded, and then gives the next cursor."""

    def __init__(
        self,
        folder: Folder,
        role: Role,
        opened: Opened,
        status: str | None,
        filed_into: bool,
        before: Cursor | None,
    ) -> None:
        self.folder, self.role, self.opened = folder, role, opened
        self.status, self.filed_into = status, filed_into
        self.before = before  # where the last pass left off
        self.next_uid = 1
        self.news: dict[int, Appearance] = {}  # by UID
        self.flags_reread: list[Sighting] = []  # of known mail
        self.revisit: dict[int, bool] = {}
        self.new_since: float | None = None
        self.among_spam = False  # it is Junk or the unsure folder, renamed
        self.was_refused = False  # the server would not give its mail, so its cursor must stay
        self.unreadable_arrivals = 0
        self.problems: list[str] = []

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

    def try_again_later(self, uid: int, reread: bool) -> None:
        """Leaves a message that could not be read to later passes, and reports it once."""
        self.revisit[uid] = reread
        if not self.before or uid not in self.before.revisit:
            self.status = None  # once more even if the folder does not change
            self.unreadable_arrivals += self.role is Role.INBOX and not reread
            self.problems.append(f"A message in {self.folder.name} could not be read.")

    def keep_arrivals(self, most: int, new_since: float | None) -> None:
        """Leaves all after that many arrivals to later passes, where it will count as new too."""
        new = sorted(uid for uid, each in self.news.items() if newness.is_new(each, new_since))
        if len(new) > most:
            stop = new[most]
            self.news = {uid: each for uid, each in self.news.items() if uid < stop}
            self.revisit = {uid: reread for uid, reread in self.revisit.items() if uid < stop}
            self.next_uid, self.status, self.new_since = stop, None, new_since

    def keep_latest_read(self, most: int) -> None:
        read = sorted(uid for uid, each in self.news.items() if not each.untouched)
        self.news = {uid: self.news[uid] for uid in read[-most:]}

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
