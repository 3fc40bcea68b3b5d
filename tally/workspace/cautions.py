"""A plan can fit its window and still be of no use."""

from typing import NamedTuple

from tally.budget.plan import Plan
from tally.chat.models import known_model
from tally.display import printable
from tally.workspace.model import Workspace
from tally.workspace.requests import needs_window


class Caution(NamedTuple):
    title: str
    advice: str


def caution_about(workspace: Workspace, plan: Plan) -> Caution | None:
    """None for a plan that can be sent as it is, and for an overflow, which has its own advice."""
    if not plan.fits:
        return None
    if needs_window(workspace):
        return Caution("No window yet", "Choose a model or a window to fit this request.")
    if plan.dropped and not plan.tokens_used:
        advice = "Every segment is dropped. Choose a truncation to keep part of one, or make more room."
        return Caution("Nothing is sent", advice)
    model = known_model(workspace.model)
    if model and plan.tokens_used > (most := model.input_cap or model.window):
        return Caution(
            "Too long for the model",
            f"It fits this window, but {printable(model.name)} takes at most {most:,} tokens of input. "
            "Choose the model again to get its own window back, or choose a larger one.",
        )
    return None
