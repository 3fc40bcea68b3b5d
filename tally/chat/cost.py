"""What a request costs at a model's list prices."""

from typing import NamedTuple

from tally.chat.models import Model


class Cost(NamedTuple):
    """US dollars for one request."""

    input: float
    cached_input: float | None
    """If all of the input is read from the provider's cache."""
    output: float
    """If the reply runs to `output_tokens`."""
    output_tokens: int


def cost_of(model: Model, input_tokens: int, output_tokens: int = 0) -> Cost | None:
    """None for a model without prices."""
    is_long = model.long_from is not None and input_tokens > model.long_from
    prices = (is_long and model.long_prices) or model.prices
    if prices is None:
        return None
    return Cost(
        input=input_tokens * prices.input / 1e6,
        cached_input=None if prices.cached is None else input_tokens * prices.cached / 1e6,
        output=output_tokens * prices.output / 1e6,
        output_tokens=output_tokens,
    )


def dollars(amount: float) -> str:
    """Cents, and three figures of anything less than a dollar: `$1,234.50`, `$0.25`, `$0.0000425`."""
    places = 2
    while 0 < amount < 10 ** (2 - places):
        places += 1
    whole, fraction = f"{amount:,.{places}f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
