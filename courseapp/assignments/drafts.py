"""What a student has typed in one part and not yet had graded."""

from dataclasses import dataclass, field

Text = dict[str, str]  # by field


@dataclass(frozen=True)
class Stamp:
    """Where a save comes from."""

    revision: int  # of the draft, as that tab last knew it
    tab: str = ""
    sequence: int = 0  # counts that tab's edits


@dataclass(frozen=True)
class Draft:
    text: Text = field(default_factory=dict)
    readable: Text | None = None  # in a sitting: the last text that could be read
    revision: int = 0
    tab: str = ""
    sequence: int = 0

    @property
    def is_unreadable(self) -> bool:
        return self.text != self.readable and not is_blank(self.text)

    def yields_to(self, stamp: Stamp) -> bool:
        """A tab whose last save went through unconfirmed is behind, but only on its own text."""
        if stamp.tab and stamp.tab == self.tab:
            return stamp.sequence > self.sequence
        return stamp.revision == self.revision


def is_blank(text: Text) -> bool:
    return not any(each.strip() for each in text.values())


def grew_from(text: Text, earlier: Text) -> bool:
    """If so, the earlier text may be no answer at all, but only a save that came in mid-line."""
    return all(text.get(name, "").startswith(each.rstrip()) for name, each in earlier.items())
