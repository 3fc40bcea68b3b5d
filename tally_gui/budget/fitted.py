"""All that the page shows of a plan. Whatever passes over every segment is done here, off the UI thread."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tally.budget.explain import explain_kept
from tally.budget.outcome import Fate, Outcome
from tally.budget.plan import Plan
from tally.budget.segment import Priority
from tally.chat.cost import Cost
from tally.errors import TallyError
from tally.vocab.tokenizer import Tokenizer
from tally.workspace.cautions import Caution, caution_about
from tally.workspace.costs import workspace_cost
from tally.workspace.counters import open_tokenizer
from tally.workspace.model import Workspace
from tally.workspace.request_targets import overflow_advice
from tally.workspace.requests import needs_window, request_notes
from tally_gui.budget.wording import reason
from tally_gui.widgets.drawing import short

_MOST_SHARES = 6


@dataclass
class Share:
    label: str
    look: int | str
    """The number of a pool's colour, or "pinned", "faint", "free" or "hatched"."""
    tokens: int = 0
    outcomes: list[Outcome] = field(default_factory=list)


class Lot(NamedTuple):
    """The segments of one fate."""

    fate: Fate
    outcomes: tuple[Outcome, ...]
    tokens: int
    """Sent, or for the dropped ones not sent."""
    about: str = ""


@dataclass(frozen=True)
class Fitted:
    """A workspace with its plan, or else the reason why there is none."""

    workspace: Workspace
    tokenizer: Tokenizer | None = None
    plan: Plan | None = None
    offered: int = 0
    lots: tuple[Lot, ...] = ()
    shares: tuple[Share, ...] = ()
    overflow: str = ""
    caution: Caution | None = None
    cost: Cost | None = None
    notes: tuple[str, ...] = ()
    error: str = ""


def work_out(workspace: Workspace) -> Fitted:
    tokenizer = None
    try:
        tokenizer = open_tokenizer(workspace.vocab)
        plan = workspace.fit()
        shares, has_window = _shares(plan, workspace.margin_tokens), not needs_window(workspace)
        return Fitted(
            workspace,
            tokenizer,
            plan,
            plan.tokens_offered,
            _lots(plan, reason(explain_kept(plan), plan.exact) if has_window else ""),
            tuple(share for share in shares if share.outcomes or has_window),
            reason(overflow_advice(workspace, plan), plan.exact),
            caution_about(workspace, plan),
            workspace_cost(workspace, plan),
            tuple(request_notes(workspace)),
        )
    except TallyError as error:
        return Fitted(workspace, tokenizer, error=str(error))


def _lots(plan: Plan, about_kept: str) -> tuple[Lot, ...]:
    shortened = sum(outcome.tokens for outcome in plan.truncated)
    return (
        Lot(Fate.KEPT, plan.kept, plan.tokens_used - shortened, about_kept),
        Lot(Fate.TRUNCATED, plan.truncated, shortened),
        Lot(Fate.DROPPED, plan.dropped, sum([outcome.original_tokens for outcome in plan.dropped])),
    )


def _shares(plan: Plan, margin: int) -> tuple[Share, ...]:
    """What is pinned, each pool, each role outside the pools, and then the room that is not used."""
    pinned = Share("pinned", "pinned")
    pools = {pool.name: Share(short(pool.name), number) for number, pool in enumerate(plan.pools)}
    roles: dict[str, Share] = {}
    for outcome in plan.outcomes:
        segment = outcome.segment
        if segment.priority == Priority.PINNED:
            share = pinned
        elif segment.pool in pools:
            share = pools[segment.pool]
        elif segment.role in roles:
            share = roles[segment.role]
        else:
            share = roles[segment.role] = Share(short(segment.role), len(pools) + len(roles))
        if outcome.tokens:
            share.tokens += outcome.tokens
            share.outcomes.append(outcome)
    used = [share for share in (pinned, *pools.values(), *roles.values()) if share.tokens]
    if len(used) > _MOST_SHARES:
        largest = set(map(id, sorted(used, key=lambda share: share.tokens)[1 - _MOST_SHARES :]))
        rest = [outcome for share in used if id(share) not in largest for outcome in share.outcomes]
        used = [share for share in used if id(share) in largest]
        used.append(Share("other", "faint", sum(outcome.tokens for outcome in rest), rest))
    unused = [
        Share("free", "free", max(0, plan.limit - plan.tokens_used)),
        Share("margin", "hatched", margin),
        Share("reserve", "hatched", plan.reserve - margin),
    ]
    return (*used, *(share for share in unused if share.tokens or share.look == "free"))
