"""Writing a plan down: the `tally-plan v3` report, and the same facts as JSON."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from tally.budget import original
from tally.budget.config import Rules
from tally.budget.explain import explain
from tally.budget.outcome import Outcome
from tally.budget.segment import TruncateStrategy

if TYPE_CHECKING:
    from tally.budget.plan import Plan

_WHAT_IS_KEPT = {
    TruncateStrategy.TAIL: "prefix",
    TruncateStrategy.HEAD: "suffix",
    TruncateStrategy.COMPRESS: "compress",
}


def render_report(plan: "Plan") -> str:
    lines = [
        "tally-plan v3",
        f"counter {plan.counter} exact={str(plan.exact).lower()}",
        f"window {plan.window}",
        f"reserve {plan.reserve}",
        f"input_limit {plan.limit}",
        f"used {plan.tokens_used}",
        f"pinned {plan.pinned_tokens}",
        f"overflow {str(plan.overflow).lower()}",
        "[pools]",
        *(f"{p.name} {p.quota} {p.demand} {p.used} {p.borrowed} {p.lent}" for p in plan.pools),
        "[kept]",
        *map(_row, plan.kept),
        "[truncated]",
        *(f"{_row(t)}->{t.tokens} {_WHAT_IS_KEPT[t.strategy]} omitted={t.omitted}" for t in plan.truncated),
        "[dropped]",
        *(f"{_row(dropped)} {dropped.reason}" for dropped in plan.dropped),
    ]
    if plan.overflow:
        lines.append(f"-1 pinned *overflow* {plan.excess} {_overflow_reason(plan)}")
    return "\n".join(lines) + "\n"


def report_json(plan: "Plan") -> dict[str, Any]:
    def entry(outcome: Outcome, **more: object) -> dict[str, object]:
        return {
            "index": outcome.index,
            "priority": outcome.priority,
            "role": outcome.role,
            "name": outcome.segment.name,
            "original_tokens": outcome.original_tokens,
            "tokens": outcome.tokens,
            **more,
            "explanation": explain(plan, outcome.index),
        }

    return {
        "counter": plan.counter,
        "exact": plan.exact,
        "window": plan.window,
        "reserve": plan.reserve,
        "limit": plan.limit,
        "used": plan.tokens_used,
        "pinned": plan.pinned_tokens,
        "overflow": plan.overflow,
        "excess": plan.excess,
        "pools": [asdict(pool) for pool in plan.pools],
        "kept": [entry(kept) for kept in plan.kept],
        "truncated": [entry(cut, strategy=cut.strategy, omitted=cut.omitted) for cut in plan.truncated],
        "dropped": [entry(dropped, reason=dropped.reason) for dropped in plan.dropped],
    }


def _row(outcome: Outcome) -> str:
    segment = outcome.segment
    return f"{outcome.index} {segment.priority!s} {segment.role} {outcome.original_tokens}"


def _overflow_reason(plan: "Plan") -> str:
    if plan.config.rules == Rules.ORIGINAL:
        return original.OVERFLOW_REASON
    if plan.pinned_tokens > plan.limit:
        return "pinned segments exceed the input limit"
    return "segments that cannot be dropped exceed the input limit"
