"""What the plan panel lists, in sections: pools, each fate with its reasons, and a comparison."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tally.budget.config import PoolQuota
from tally.budget.explain import explain
from tally.budget.ledger import Loan
from tally.budget.outcome import Fate
from tally.budget.plan import Plan
from tally.display import plural
from tally_gui.budget.fitted import Fitted, Lot
from tally_gui.budget.wording import FATE_TONES, reason, title_of
from tally_gui.figures import figure
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import sentence

if TYPE_CHECKING:
    from tally.workspace.compare import Comparison

POOLS, COMPARISON = "Pools", "Comparison"


class Gauge(NamedTuple):
    """A pool's bar. `scale` is the tokens that the whole width stands for, the same for every pool."""

    colour: int
    quota: int
    used: int
    scale: int
    lent: Sequence[tuple[int, int]]
    """The borrower's colour and the tokens, for each loan."""


@dataclass(frozen=True)
class Entry:
    title: str
    aside: str = ""
    """Follows the title."""
    figure: str = ""
    """At the right."""
    text: str = ""
    icon: str = ""
    tone: str = "muted"
    is_heading: bool = False
    button: str = ""
    """The icon of what a click does."""
    segment: int | None = None
    pool: PoolQuota | None = None
    gauge: Gauge | None = None

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, (self.title, self.aside, self.figure, self.text)))


class Section(NamedTuple):
    heading: Entry
    size: int = 0
    item: Callable[[int], Entry] | None = None
    """Called only for the entries on screen."""


def sections_of(
    fitted: Fitted, comparison: "Comparison | None", baseline: str, folded: set[str]
) -> list[Section]:
    """`baseline` names what the plan is compared with."""
    plan, sections = fitted.plan, []
    if fitted.error:
        sections.append(_notice("There is no plan", sentence(fitted.error), "failed", "fail"))
    elif fitted.overflow:
        sections.append(_notice("Overflow", fitted.overflow, "warning", "fail"))
    elif fitted.caution:
        sections.append(_notice(*fitted.caution, "warning", "warn"))
    if fitted.notes:
        sections.append(_notice("About this count", "\n".join(fitted.notes), "info", "muted"))
    if comparison:
        sections.append(_comparison(comparison, baseline))
    sections.append(_pools(fitted))
    if plan:
        sections += [_fate(plan, lot, lot.fate.title() in folded) for lot in fitted.lots]
    return sections


def _notice(title: str, text: str, icon: str, tone: str) -> Section:
    return Section(Entry(title, text=text, icon=icon, tone=tone, is_heading=True))


def _fate(plan: Plan, lot: Lot, folded: bool) -> Section:
    fate, outcomes = lot.fate, lot.outcomes

    def item(number: int) -> Entry:
        outcome = outcomes[number]
        tokens = figure(outcome.original_tokens, plan.exact)
        if fate == Fate.TRUNCATED:
            tokens += f" → {figure(outcome.tokens, plan.exact)}"
        # In a request, every call of a tool has that tool's name.
        aside = "" if outcome.segment.name and not outcome.segment.origin else f"segment {outcome.index}"
        why = reason(explain(plan, outcome.index), plan.exact)
        return Entry(title_of(outcome.segment), aside, tokens, why, segment=outcome.index)

    total = f"{figure(lot.tokens, plan.exact)} {'not sent' if fate == Fate.DROPPED else 'sent'}"
    heading = Entry(
        fate.title(),
        f"{len(outcomes):,}",
        total if outcomes else "",
        lot.about,
        fate.value,
        FATE_TONES[fate],
        is_heading=True,
        button=("chevron-right" if folded else "chevron-down") if outcomes else "",
    )
    return Section(heading, 0 if folded else len(outcomes), item)


def _pools(fitted: Fitted) -> Section:
    plan, pools = fitted.plan, fitted.workspace.pools
    colours = {pool.name: number for number, pool in enumerate(pools)}
    scale = max((max(pool.quota, pool.used) for pool in plan.pools), default=0) if plan else 0
    lending: dict[str, list[Loan]] = defaultdict(list)
    for loan in plan.loans if plan else ():
        lending[loan.lender].append(loan)

    def item(number: int) -> Entry:
        pool = pools[number]
        if plan is None:
            return Entry(short(pool.name), f"quota {pool.quota:,}", pool=pool)
        usage, loans = plan.pools[number], lending[pool.name]
        if usage.borrowed:
            state = f"borrowed {figure(usage.borrowed, plan.exact)}"
        elif loans:
            borrowers = short(loans[0].borrower) if len(loans) == 1 else plural(len(loans), "pool")
            state = f"lent {figure(usage.lent, plan.exact)} to {borrowers}"
        else:
            spare = pool.quota - usage.used
            state = f"{figure(abs(spare), plan.exact)} {'unused' if spare >= 0 else 'over'}"
        lent = [(colours[loan.borrower], loan.tokens) for loan in loans]
        return Entry(
            short(pool.name),
            f"{figure(usage.used, plan.exact)} of {pool.quota:,}",
            state,
            tone="text" if usage.borrowed or loans else "muted",
            pool=pool,
            gauge=Gauge(number, pool.quota, usage.used, max(1, scale), lent),
        )

    aside, key = ("", "quota") if pools else ("none", "")
    return Section(Entry(POOLS, aside, key, is_heading=True, button="plus"), len(pools), item)


def _comparison(comparison: "Comparison", baseline: str) -> Section:
    exact = comparison.before.exact and comparison.after.exact

    def item(number: int) -> Entry:
        change = comparison.changes[number]
        segment = change.after.number if change.after else None
        aside = "" if segment is None else f"segment {segment}"
        return Entry(short(change.label), aside, text=reason(change.describe(), exact), segment=segment)

    changes = plural(len(comparison.changes), "change")
    text = "\n".join([f"With {short(baseline)}", *comparison.summary()])
    heading = Entry(COMPARISON, "", changes, text, "compare", "accent", is_heading=True, button="close")
    return Section(heading, len(comparison.changes), item)
