"""A shortcut for long chats: turns that are sure to be dropped need not be counted."""

from dataclasses import replace

from tally.budget.segment import Priority, Segment
from tally.workspace.model import Workspace

_FIRST_BATCH = 16


def without_hopeless_turns(workspace: Workspace) -> Workspace:
    """A freshly imported request, less old turns whose absence changes nothing that is sent.

    Once the later turns fill the limit by themselves, any earlier one is dropped whole, and cannot
    return without leaving a hole. A turn that takes over half the room may be cut first, and so
    cannot be relied on to fill anything.
    """
    config, segments = workspace.config(), workspace.segments
    groups: dict[str | None, list[Segment]] = {}
    for segment in segments:
        if segment.priority is Priority.OLDEST:
            groups.setdefault(segment.group, []).append(segment)

    def sizes(rows: list[Segment]) -> list[int]:
        measures = config.counter.measure_segments(rows)
        return [measure.total + row.overhead for measure, row in zip(measures, rows, strict=True)]

    half = (config.limit - sum(sizes([row for row in segments if row.priority is Priority.PINNED]))) // 2
    filled, batch = 0, _FIRST_BATCH
    while groups and filled <= config.limit:
        # Many turns at a time, so that the counting is spread over the cores.
        turns = [groups.popitem()[1] for _ in range(min(batch, len(groups)))]
        counted = iter(sizes([row for turn in turns for row in turn]))
        filled += sum(size for turn in turns if (size := sum(next(counted) for _ in turn)) <= half)
        batch *= 2
    return replace(workspace, segments=tuple(row for row in segments if row.group not in groups))
