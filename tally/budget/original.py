"""Where the original rules cut and word things differently. The order of their steps is in `fitting`."""

from dataclasses import replace

from tally.budget.config import PoolQuota
from tally.budget.counter import Counter, Measure
from tally.budget.cutting import Cut, keep, marker_for
from tally.budget.segment import Priority, Segment, TruncateStrategy

OVERFLOW_REASON = "Pinned 段本身超过 limit；请增大窗口或缩短 system 提示/工具定义"

_WHY_THIS_ONE = {
    Priority.OLDEST: "（最早的历史，最先牺牲）",
    Priority.MIDDLE: "（优先级低于 Newest）",
    Priority.NEWEST: "（最后才牺牲）",
}


def drop_reason(priority: Priority, pool: PoolQuota | None) -> str:
    if pool is None:
        return f"为满足预算而丢弃{_WHY_THIS_ONE[priority]}"
    return f"池配额不足{_WHY_THIS_ONE[priority]}：池 {pool.name} 配额 {pool.quota}"


def without_extensions(segment: Segment) -> Segment:
    if segment.truncate is None and segment.group is None and not segment.overhead:
        return segment
    return replace(segment, truncate=None, overhead=0, group=None)


def cut(counter: Counter, source: Measure, strategy: TruncateStrategy, target: int) -> Cut | None:
    """Unlike the standard cut, this may be over the target. It only has to be shorter than the source."""
    if strategy == TruncateStrategy.COMPRESS:
        kept = _compress(counter, source, target)
    else:
        kept = keep(source, target, end=strategy == TruncateStrategy.HEAD, probe_whole_characters=False)
    return kept if kept and 0 < kept.tokens < source.total else None


def _compress(counter: Counter, source: Measure, target: int) -> Cut | None:
    marker = marker_for(source.total)
    room = target - counter.count_bytes(marker)
    if room <= 0:
        return None
    kept = keep(source, room, probe_whole_characters=False)
    for _ in range(3):
        marker = marker_for(kept.omitted)
        room = target - counter.count_bytes(marker)
        if kept.tokens <= room:
            break
        if room <= 0:
            return None
        shorter = keep(source, room, probe_whole_characters=False)
        if shorter.tokens >= kept.tokens:
            break
        kept = shorter
    marked = kept._replace(marker=marker)
    return marked._replace(tokens=counter.count_bytes(marked.apply(source.data)))
