import tally

BYTES = tally.Counter("bytes", True, len)


def sized(priority, tokens, role="turn", **settings):
    """A segment of that many tokens, for the `BYTES` counter."""
    return tally.Segment(role, tally.Priority(priority), b"x" * tokens, **settings)


def fit(limit, segments, *, counter=BYTES, pools=(), **settings):
    quotas = tuple(tally.PoolQuota(*pool) for pool in dict(pools).items())
    return tally.fit_with(tally.FitConfig(counter, limit, pools=quotas, **settings), segments)


def sizes(plan):
    return [outcome.tokens for outcome in plan.outcomes]


def exact(name):
    return tally.cl100k(tally.get_vocab(name))
