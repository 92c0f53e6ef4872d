"""What a digest tells, before it is cut to length and worded. Its texts are raw and untrusted."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Item:
    sender: str  # the address
    name: str  # the display name, or ""
    subject: str
    time: float
    folder: str  # where it lies; in shadow, where it would have gone; "" if it was not moved
    reason: str  # a short phrase
    probability: float | None  # of spam
    id: int | None  # in the log
    is_impostor: bool = False  # its reason then says whom it poses as


@dataclass(frozen=True, slots=True)
class Publisher:
    """One whose mailings went to the mailings folder."""

    sender: str  # the address
    name: str
    count: int
    is_new: bool  # no mail of theirs had come before


@dataclass(frozen=True, slots=True)
class Digest:
    account: str
    address: str
    since: float
    until: float
    shadow: bool
    junk_folder: str
    unsure_folder: str | None
    mailings_folder: str | None = None
    recipient: str | None = None  # the address of another account, which gets this digest
    warned: list[Item] = field(default_factory=list)  # possible impostors that were not moved
    provider_junked: list[Item] = field(default_factory=list)  # and yet it looks good
    close_calls: list[Item] = field(default_factory=list)  # our likeliest mistakes, in Junk
    set_aside: list[Item] = field(default_factory=list)
    waiting: list[Item] = field(default_factory=list)  # in the unsure folder, from before
    repeated: list[Item] = field(default_factory=list)  # from unread digests that this replaces
    junked: list[Item] = field(default_factory=list)  # less the close calls
    filed: list[Item] = field(default_factory=list)  # less the mailings
    mailings: list[Publisher] = field(default_factory=list)
    rescued: list[Item] = field(default_factory=list)  # brought from Junk by `rescue`
    only_logged: int = 0  # by shadow mode, where the moves listed are real
    arrived: int = 0
    corrections: int = 0
    troubles: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """Counts alone are not worth a message."""
        moved = self.close_calls or self.set_aside or self.junked or self.filed or self.rescued
        left = self.warned or self.provider_junked or self.waiting or self.repeated
        return not (moved or self.mailings or left or self.troubles)
