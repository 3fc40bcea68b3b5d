"""What a workspace costs, on its own model and on others."""

from collections.abc import Iterable
from typing import NamedTuple

from tally.budget.plan import Plan
from tally.chat.cost import Cost, cost_of
from tally.chat.models import Model, find_model, known_model
from tally.workspace.model import Workspace
from tally.workspace.request_targets import reply_tokens, with_model
from tally.workspace.requests import count_workspace


class ModelFit(NamedTuple):
    """A whole workspace on one model, with nothing cut or dropped."""

    model: Model
    tokens: int
    exact: bool
    limit: int
    fits: bool
    cost: Cost | None


def workspace_cost(workspace: Workspace, plan: Plan) -> Cost | None:
    """The cost of what the plan sends. None unless the workspace has a model with prices."""
    model = known_model(workspace.model)
    return cost_of(model, plan.tokens_used, reply_tokens(workspace)) if model else None


def across_models(workspace: Workspace, names: Iterable[str]) -> list[ModelFit]:
    return [_on_model(with_model(workspace, name), find_model(name)) for name in names]


def _on_model(workspace: Workspace, model: Model) -> ModelFit:
    tokens, exact = count_workspace(workspace)
    tokens += workspace.counter().count_bytes((workspace.separator or "").encode()) * len(workspace.segments)
    limit = max(0, workspace.config().limit)
    return ModelFit(
        model, tokens, exact, limit, tokens <= limit, cost_of(model, tokens, reply_tokens(workspace))
    )
