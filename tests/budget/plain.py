"""The standard rules, word for word, recounting everything. The real routine must agree with it."""

RANK = {"oldest": 0, "middle": 1, "newest": 2}


def plain_fit(count, segments, limit, strategy, pools):
    """What is sent of each segment (None if dropped), and each pool's (borrowed, lent)."""
    sent = [segment.data for segment in segments]
    everyone = range(len(segments))
    order = sorted(
        (i for i in everyone if segments[i].priority != "pinned"),
        key=lambda i: (RANK[segments[i].priority], segments[i].score, i),
    )

    def size(indexes):
        return sum(count(sent[i]) for i in indexes if sent[i] is not None)

    def members(*names):
        return [i for i in everyone if segments[i].pool in names]

    def trim(indexes, allowance):
        for i in order:
            if i in indexes and sent[i] is not None and (over := size(indexes) - allowance) > 0:
                target = count(sent[i]) - over
                sent[i] = plain_cut(count, segments[i].data, strategy, target) if target > 0 else None

    def lend(then):
        borrowed, lent = dict.fromkeys(pools, 0), dict.fromkeys(pools, 0)
        for name in pools:
            for other in pools:
                need = size(members(name)) - pools[name] - borrowed[name]
                loan = max(0, min(need, pools[other] - size(members(other)) - lent[other]))
                borrowed[name] += loan
                lent[other] += loan
            then(members(name), pools[name] + borrowed[name])
        return [(borrowed[name], lent[name]) for name in pools]

    def kind(i):
        return segments[i].priority, segments[i].score, segments[i].pool

    lend(trim)
    trim(everyone, limit)
    for i in reversed(order):
        tokens = count(segments[i].data)
        if (
            sent[i] is None
            and size(everyone) + tokens <= limit
            and (segments[i].pool is None or size(members(*pools)) + tokens <= sum(pools.values()))
            and all(sent[j] == segments[j].data for j in everyone if j > i and kind(j) == kind(i))
        ):
            sent[i] = segments[i].data
    return sent, lend(lambda *_: None)


def plain_cut(count, data, strategy, target):
    def part(size):
        while 0 < size < len(data) and data[-size if strategy == "head" else size] >> 6 == 2:
            size -= 1
        return data[len(data) - size :] if strategy == "head" else data[:size]

    def search(target):
        low, high = 0, len(data)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if count(part(middle)) <= target else (low, middle - 1)
        return part(low)

    def marker(kept):
        return f"\n…[tally: {count(data) - count(kept)} tokens omitted]…\n".encode()

    if strategy != "compress":
        return None if strategy == "none" else search(target) or None
    kept = search(target - count(marker(b"")))
    while kept and count(kept + marker(kept)) > target:
        kept = search(count(kept) - 1)
    return kept + marker(kept) if kept else None
