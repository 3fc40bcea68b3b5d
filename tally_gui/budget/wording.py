"""The words that the parts of the page share."""

from tally.budget.outcome import Fate
from tally.budget.segment import Segment, TruncateStrategy
from tally_gui.widgets.drawing import LONGEST_LABEL, short

STRATEGIES = {
    TruncateStrategy.NONE: "Drop whole",
    TruncateStrategy.TAIL: "Keep the start",
    TruncateStrategy.HEAD: "Keep the end",
    TruncateStrategy.COMPRESS: "Mark the cut",
}
FATE_TONES = {Fate.KEPT: "passed", Fate.TRUNCATED: "warn", Fate.DROPPED: "muted"}


def reason(text: str, exact: bool) -> str:
    """The library's sentences give their figures bare."""
    return text if exact or not any(map(str.isdigit, text)) else f"{text} (Estimated.)"


def title_of(segment: Segment) -> str:
    return short(segment.name or segment.role)


def preview(segment: Segment) -> str:
    return short(" ".join(segment.data[: 4 * LONGEST_LABEL].decode(errors="ignore").split()))


def menu_text(text: str) -> str:
    return short(text).replace("&", "&&")
