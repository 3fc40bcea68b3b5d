"""Regenerate resources/models.json from the installed litellm's data and resources/models-supplement.toml.

pip install --upgrade litellm
python scripts/update_models.py
"""

import datetime
import json
import re
import tomllib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import msgspec
import tiktoken

from tally.chat.families import family_of
from tally.chat.models import Model, Prices, read_models

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
PROVIDERS = ("openai", "anthropic", "gemini", "deepseek", "mistral", "xai")
MODES = ("chat", "responses", "completion", "embedding")
NOT_FOR_TEXT = re.compile("lyria|genie|-tts")


def build_models(data: dict[str, Any], supplement: dict[str, Any]) -> list[Model]:
    models = {}
    for key, entry in data.items():
        provider = entry.get("litellm_provider", "").removeprefix("text-completion-")
        wanted = provider in PROVIDERS and entry.get("mode") in MODES and not NOT_FOR_TEXT.search(key)
        if wanted and entry.get("max_input_tokens"):
            name = key.removeprefix(f"{provider}/").lower()
            models[name] = model_of(name, provider, entry, supplement["window_of_input_cap"])
    merged = read_models(supplement["models"], models, "the supplement").values()
    ordered = sorted(merged, key=lambda model: (PROVIDERS.index(model.provider), model.name))
    return [msgspec.structs.replace(model, vocab=vocab_of(model.name)) for model in ordered]


def model_of(name: str, provider: str, entry: dict[str, Any], windows: dict[str, int]) -> Model:
    most_input = entry["max_input_tokens"]
    window = windows.get(str(most_input), most_input) if provider == "openai" else most_input
    tiers = (re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", key) for key in entry)
    tier = next((match for match in tiers if match and entry[match[0]]), None)
    return Model(
        name=name,
        provider=provider,
        window=window,
        input_cap=most_input if most_input < window else None,
        output_cap=entry.get("max_output_tokens") or None,
        prices=prices_of(entry),
        long_from=int(tier[2]) * 1000 if tier else None,
        long_prices=prices_of(entry, tier[1]) if tier else None,
    )


def prices_of(entry: dict[str, Any], tier: str = "") -> Prices | None:
    def per_million(key: str) -> float:
        return round((entry.get(key + tier) or entry.get(key) or 0) * 1e6, 6)

    if not per_million("input_cost_per_token"):
        return None
    return Prices(
        input=per_million("input_cost_per_token"),
        cached=per_million("cache_read_input_token_cost") or None,
        output=per_million("output_cost_per_token"),
    )


def vocab_of(name: str) -> str:
    """A vocabulary counts as known only where OpenAI's own library names it."""
    try:
        return tiktoken.encoding_name_for_model(name.removeprefix("ft:"))
    except KeyError:
        return family_of(name).vocab


def main() -> None:
    litellm = distribution("litellm")  # never imported: that would fetch from the network
    data = Path(str(litellm.locate_file("litellm/model_prices_and_context_window_backup.json")))
    supplement = tomllib.loads((RESOURCES / "models-supplement.toml").read_text("utf-8"))
    models = build_models(json.loads(data.read_bytes()), supplement)
    heading = f'"date": "{datetime.date.today()}", "source": "litellm {litellm.version}"'
    rows = ",\n".join(msgspec.json.encode(model).decode() for model in models)
    (RESOURCES / "models.json").write_text(f'{{{heading}, "models": [\n{rows}\n]}}\n', "utf-8", newline="\n")
    print(f"wrote {len(models)} models")


if __name__ == "__main__":
    main()
