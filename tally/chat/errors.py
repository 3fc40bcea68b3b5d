"""What can be wrong with a request or with the name of a model."""

from collections.abc import Sequence

from tally.display import printable
from tally.errors import TallyError


class RequestError(TallyError):
    """Something is not a request that tally can read. The message gives the place and what was expected."""


class ModelError(TallyError):
    """A model cannot be used as asked, or the user's file of models is wrong."""


class UnknownModelError(ModelError):
    def __init__(self, name: str, suggestions: Sequence[str]) -> None:
        super().__init__(name, suggestions)
        self.name = name
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        hint = f" Did you mean {' or '.join(self.suggestions)}?" if self.suggestions else ""
        return (
            f"no model is named `{printable(self.name)}`.{hint} "
            "`tally models` lists them, and says how to add your own."
        )
