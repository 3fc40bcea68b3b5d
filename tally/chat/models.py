"""The table of models, with the user's own laid over it, and finding a model by any of its names."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import platformdirs

from tally import limits
from tally.chat.errors import ModelError, UnknownModelError
from tally.files import read_text

if TYPE_CHECKING:
    from tally.vocab.vocab import Vocab

UNKNOWN_VOCAB = "estimate@o200k_base+0%"
"""What counts for a model whose tokenizer nobody has named."""

_Tokens = Annotated[int, msgspec.Meta(gt=0, le=limits.TOKENS)]
_Dollars = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class Prices(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """US dollars for a million tokens."""

    input: _Dollars
    cached: _Dollars | None = None
    output: _Dollars = 0


class Model(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    provider: str = "custom"
    vocab: Annotated[str, msgspec.Meta(min_length=1)] = UNKNOWN_VOCAB
    window: _Tokens
    """Input and output together."""
    input_cap: _Tokens | None = None
    """Set only where the input may not fill the window."""
    output_cap: _Tokens | None = None
    prices: Prices | None = None
    long_from: _Tokens | None = None
    """An input longer than this is billed, all of it, at `long_prices`."""
    long_prices: Prices | None = None

    @property
    def exact(self) -> bool:
        """Whether its tokenizer is public."""
        return not self.vocab.startswith("estimate@")


class Table(msgspec.Struct, frozen=True):
    date: str
    source: str
    models: list[Model]


def table_date() -> str:
    return _bundled().date


def user_models_path() -> Path:
    return Path(
        os.environ.get("TALLY_MODELS") or platformdirs.user_config_path("tally", False) / "models.toml"
    )


def known_model(name: str | None) -> Model | None:
    models = _models()
    return next((models[spelling] for spelling in spellings(name or "") if spelling in models), None)


def find_model(name: str) -> Model:
    """The model of this name, which may carry a date or a provider's prefix."""
    if model := known_model(name):
        return model
    *_, bare = spellings(name)
    containing = sorted((known for known in _models() if bare and bare in known), key=len)
    alike = difflib.get_close_matches(bare, _models(), cutoff=0.7)
    raise UnknownModelError(name, list(dict.fromkeys(containing + alike))[:3])


def search_models(query: str = "") -> list[Model]:
    """The models whose provider and name hold every word of `query`. The one that it names comes first."""
    words = query.lower().split()
    named = known_model(query)
    return ([named] if named else []) + [
        model
        for model in sorted(_models().values(), key=lambda model: model.name.startswith("ft:"))
        if model is not named and all(word in f"{model.provider} {model.name}".lower() for word in words)
    ]


def vocab_for_model(model: str) -> "Vocab":
    from tally.vocab.bundled import BUNDLED, get_vocab

    found = find_model(model)
    if found.vocab in BUNDLED:
        return get_vocab(found.vocab)
    raise ModelError(
        f"the vocabulary of {found.name} is not one that tally ships. It is counted with {found.vocab}: "
        "use `count_request`, or `tally count --model`."
    )


def spellings(name: str) -> Iterator[str]:
    """A name, then ever barer forms of it: `us.anthropic.claude-opus-4-v1:0` ends as `claude-opus-4`."""
    yield (name := name.strip().lower()[:200])
    for pattern, replacement in _DECORATIONS:
        yield (name := re.sub(pattern, replacement, name))


_DECORATIONS = (
    (r"^.*/", ""),  # openai/gpt-4o, models/gemini-2.5-pro
    (r"^([a-z-]+\.)?(anthropic|openai)[.:]|^google[a-z-]*:", ""),  # Bedrock, and provider:model
    (r"-v\d+(:\d+)?(?=@|$)", ""),
    (r"^(ft:[^:]+):.*", r"\1"),  # a fine-tuned model's owner and id
    (r"^gpt-35", "gpt-3.5"),  # Azure
    (r"^(claude-.*\d)\.(\d)", r"\1-\2"),  # routers write claude-sonnet-4.5
    (r"@", "-"),  # Vertex
    (r"-(\d{4}-\d\d-\d\d|\d{8}|[01]\d[0-3]\d|00\d|latest)$", ""),
    (r"^(claude-[a-z]+-\d)-0$", r"\1"),
)


def read_models(entries: Mapping[str, Any], known: Mapping[str, Model], source: str) -> dict[str, Model]:
    """`known`, with the tables of a TOML file added. A known model changes only in what is named."""
    models = dict(known)
    for name, entry in entries.items():
        base = msgspec.to_builtins(models[name.lower()]) if name.lower() in models else {}
        try:
            fields = msgspec.convert(entry, dict[str, Any])
            if isinstance(fields.get("prices"), dict):
                # The provider's price for long inputs says nothing about a price that the user was given.
                base.pop("long_prices", None)
                fields["prices"] = base.get("prices", {}) | fields["prices"]
            models[name.lower()] = msgspec.convert(base | fields | {"name": name}, Model)
        except msgspec.ValidationError as error:
            raise ModelError(
                f'{source}, model `{name}`: {error}. Each model is a table, such as ["gpt-4.1"] with '
                "its quotes, of window, vocab, input_cap, output_cap and prices."
            ) from None
    return models


@cache
def _bundled() -> Table:
    return msgspec.json.decode((files("tally_resources") / "models.json").read_bytes(), type=Table)


def _models() -> Mapping[str, Model]:
    path = user_models_path()
    return _with_user_models(read_text(path) if path.exists() else "", path)


@lru_cache(maxsize=1)
def _with_user_models(text: str, path: Path) -> Mapping[str, Model]:
    from tally.vocab.bundled import BUNDLED

    try:
        entries = msgspec.toml.decode(text)
    except msgspec.DecodeError as error:
        raise ModelError(f"{path} is not TOML: {error}") from None
    except RecursionError:
        raise ModelError(f"{path} is nested too deeply to be a file of models") from None
    models = read_models(entries, {model.name: model for model in _bundled().models}, str(path))
    for name in map(str.lower, entries):
        model = models[name]
        if model.exact and model.vocab not in BUNDLED:
            vocab = path.absolute().parent / os.path.expanduser(model.vocab)  # noqa: PTH111 (never raises)
            models[name] = msgspec.structs.replace(model, vocab=str(vocab))
    return models
