"""The flags that describe a plan without a workspace file, for `fit`, `digest` and `verify`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any, TypeVar

import click

from tally import limits
from tally.budget.config import PoolQuota, Rules
from tally.budget.segment import Priority, Segment, TruncateStrategy, newest, pinned
from tally.cli.inputs import STANDARD_INPUT, Source, decoding_options, sources
from tally.cli.options import chosen_vocab, combine, vocab_options
from tally.cli.request_options import margin_option, open_request, request_options, with_margin
from tally.vocab.bundled import DEFAULT_VOCAB
from tally.workspace.file import load_workspace
from tally.workspace.model import Workspace

T = TypeVar("T")

_DEFAULT_LIMIT = 4096
_FOR_A_REQUEST = (
    "--request",
    "--line",
    "--vocab",
    "--model",
    "--limit",
    "--window",
    "--reserve",
    "--margin",
    "--cache-step",
    "--encoding",
)
_TOKENS = click.IntRange(0, limits.TOKENS)
_SOME_TOKENS = click.IntRange(1, limits.TOKENS)


def _choice(values: Iterable[str]) -> "click.Choice[str]":
    return click.Choice([str(value) for value in values], case_sensitive=False)


_OPTIONS = combine(
    vocab_options,
    click.option(
        "--limit", type=_SOME_TOKENS, metavar="N", help=f"Tokens for input.  [default: {_DEFAULT_LIMIT}]"
    ),
    click.option(
        "--window", type=_SOME_TOKENS, metavar="N", help="Tokens for input and reserve, in place of --limit."
    ),
    click.option("--reserve", type=_TOKENS, metavar="N", help="Tokens left free for the reply."),
    click.option(
        "--truncate", type=_choice(TruncateStrategy), help="What to cut from a segment that does not fit."
    ),
    click.option("--rules", type=_choice(Rules), help="Which fitting rules to follow."),
    click.option("--no-refill", is_flag=True, help="Never bring a dropped segment back."),
    click.option("--separator", metavar="TEXT", help="What goes between segments, taken as it is."),
    click.option("--cache-step", type=_SOME_TOKENS, metavar="N", help="Remove tokens in multiples of N."),
    request_options,
    margin_option,
    click.option("--text", help="One newest segment, with the role payload."),
    click.option("--file", metavar="FILE", help="The same, from a file."),
    click.option("--segment", multiple=True, metavar="ROLE:PRIORITY:PATH", help="A segment. Repeatable."),
    click.option("--pool", multiple=True, metavar="NAME=QUOTA", help="Declare a pool. Repeatable."),
    click.option(
        "--segment-pool", multiple=True, metavar="ROLE=NAME", help="Put a role's segments in a pool."
    ),
    click.option("--segment-score", multiple=True, metavar="ROLE=N", help="Score a role's segments."),
    decoding_options,
)


def plan_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and hands them to the command as `flags: PlanFlags`."""

    @wraps(command)
    def with_flags(**values: Any) -> Any:
        flags = PlanFlags(**{field.name: values.pop(field.name) for field in fields(PlanFlags)})
        return command(flags=flags, **values)

    return _OPTIONS(with_flags)


@dataclass(frozen=True)
class PlanFlags:
    vocab: str | None
    model: str | None
    limit: int | None
    window: int | None
    reserve: int | None
    truncate: str | None
    rules: str | None
    no_refill: bool
    separator: str | None
    cache_step: int | None
    request: str | None
    line: int | None
    margin: float | None
    text: str | None
    file: str | None
    segment: tuple[str, ...]
    pool: tuple[str, ...]
    segment_pool: tuple[str, ...]
    segment_score: tuple[str, ...]
    encoding: str | None
    raw: bool

    def given(self) -> list[str]:
        """The flags that were used, as they are typed."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return [
            f"--{name.replace('_', '-')}"
            for name, value in values.items()
            if value is not False and value not in (None, ())
        ]

    def workspace(self, path: str | None = None) -> Workspace:
        """The workspace at `path`, or else the one that the flags describe."""
        workspace = with_margin(self._without_margin(path), self.margin)
        if workspace.request is not None:
            from tally.workspace.requests import require_window

            require_window(workspace)
        return workspace

    def _without_margin(self, path: str | None) -> Workspace:
        if path is not None:
            others = [flag for flag in self.given() if flag not in ("--separator", "--margin")]
            self._refuse(others, "with a workspace, which holds its own settings")
            stored = load_workspace(path)
            return stored if self.separator is None else replace(stored, separator=self.separator)
        if self.limit and self.window:
            raise click.UsageError("Give --limit or --window, not both.")
        if self.request is not None:
            return self._imported(self.request)
        self._refuse(["--line"], "without --request")
        rules = Rules(self.rules or Rules.STANDARD)
        if rules == Rules.ORIGINAL:
            self._refuse(["--no-refill", "--cache-step", "--encoding"], "by the original rules")
            declared = _pairs("--pool", self.pool, "NAME=QUOTA", int)
            if set(_pairs("--segment-pool", self.segment_pool, "ROLE=NAME", str).values()) - set(declared):
                self._refuse(["--segment-pool"], "by the original rules, unless --pool declares its pool")
        if self.cache_step:
            self._refuse(["--no-refill"], "with --cache-step, which never refills")
        return Workspace(
            vocab=chosen_vocab(
                self.vocab, self.model, "cl100k_base" if rules == Rules.ORIGINAL else DEFAULT_VOCAB
            ),
            model=self.model,
            window=self.window or (self.limit or _DEFAULT_LIMIT) + (self.reserve or 0),
            reserve=self.reserve or 0,
            truncate=TruncateStrategy(self.truncate or TruncateStrategy.NONE),
            rules=rules,
            refill=not self.no_refill,
            separator=self.separator,
            cache_step=self.cache_step,
            pools=tuple(PoolQuota(*pair) for pair in _pairs("--pool", self.pool, "NAME=QUOTA", int).items()),
            segments=self._label(self._segments(rules)),
        )

    def _imported(self, path: str) -> Workspace:
        self._refuse([flag for flag in self.given() if flag not in _FOR_A_REQUEST], "with --request")
        # With --limit alone, as without a request, the limit is the window and nothing is reserved.
        reserve = self.reserve or 0 if self.limit else self.reserve
        window = self.limit + (reserve or 0) if self.limit else self.window
        workspace = open_request(
            Source(path, self.encoding), self.line, self.model, self.vocab, window, reserve
        )
        return replace(workspace, cache_step=self.cache_step)

    def _segments(self, rules: Rules) -> list[Segment]:
        raw = self.raw or (rules == Rules.ORIGINAL and self.text is None)
        if not self.segment:
            [source] = sources(() if self.file is None else (self.file,), self.text, self.encoding, raw)
            system = [pinned("system", "you are a helpful assistant.")] if rules == Rules.ORIGINAL else []
            return [*system, newest("payload", source.read())]
        self._refuse(["--text", "--file"], "with --segment")
        specs = [spec.split(":", 2) for spec in self.segment]
        for spec in specs:
            if len(spec) != 3 or spec[1].lower() not in list(Priority):
                raise click.UsageError(
                    f"--segment {':'.join(spec)}: expected ROLE:{'|'.join(Priority)}:PATH."
                )
        if [path for _, _, path in specs].count(STANDARD_INPUT) > 1:
            raise click.UsageError("Only one --segment can read standard input.")
        return [
            Segment(role, Priority(priority), Source(path, self.encoding, raw).read())
            for role, priority, path in specs
        ]

    def _label(self, segments: list[Segment]) -> tuple[Segment, ...]:
        pools = _pairs("--segment-pool", self.segment_pool, "ROLE=NAME", str)
        scores = _pairs("--segment-score", self.segment_score, "ROLE=N", _finite)
        if unknown := sorted({*pools, *scores} - {segment.role for segment in segments}):
            raise click.UsageError(
                f"No segment has the role {unknown[0]}, so its pool or score has no effect."
            )
        return tuple(
            replace(segment, pool=pools.get(segment.role), score=scores.get(segment.role, 0))
            for segment in segments
        )

    def _refuse(self, flags: list[str], when: str) -> None:
        for flag in self.given():
            if flag in flags:
                raise click.UsageError(f"{flag} has no effect {when}.")


def _pairs(flag: str, specs: tuple[str, ...], shape: str, convert: Callable[[str], T]) -> dict[str, T]:
    pairs: dict[str, T] = {}
    for spec in specs:
        try:
            name, value = spec.rsplit("=", 1)
            if name in pairs:
                raise click.UsageError(f"{flag} is given twice for {name}.")
            pairs[name] = convert(value)
        except ValueError:
            raise click.UsageError(f"{flag} {spec}: expected {shape}.") from None
    return pairs


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number
