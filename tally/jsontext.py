"""Reading JSON, with errors that give the line and column."""

import json
from typing import Any

from tally import limits
from tally.errors import LimitError, TallyError

_CONTAINERS = frozenset({dict, list})


class JsonError(TallyError):
    """A text is not JSON."""


def parse_json(text: str, source: str) -> Any:
    """Refuses what programs would read differently: a key given twice, `NaN` and `Infinity`."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            seen = set()
            for key, _ in pairs:
                if key in seen:
                    raise ValueError(f"the key {key!r} is given twice in one object. Remove one")
                seen.add(key)
        return fields

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON number")

    too_deep = LimitError(f"{source} is nested more than {limits.JSON_DEPTH} levels deep, which is the limit")
    try:
        value = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=unique, parse_constant=refuse)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise JsonError(f"{source} is not JSON at {place}: {error.msg.removesuffix(' at')}") from None
    except ValueError as error:
        raise JsonError(f"{source}: {error}") from None
    except RecursionError:
        raise too_deep from None
    if _is_too_deep(value):
        raise too_deep
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in _CONTAINERS else []
    for _ in range(limits.JSON_DEPTH):
        children = (item.values() if type(item) is dict else item for item in level)
        level = [child for siblings in children for child in siblings if type(child) in _CONTAINERS]
    return bool(level)
