"""The books of the pools: what each uses, borrows and lends."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tally.budget.config import PoolQuota


@dataclass(frozen=True, slots=True)
class PoolUsage:
    name: str
    quota: int
    demand: int
    """What its segments would take whole."""
    used: int
    borrowed: int
    lent: int


class Loan(NamedTuple):
    lender: str
    borrower: str
    tokens: int


class Ledger:
    """Pools are known by their place in the declared order."""

    def __init__(self, pools: Sequence[PoolQuota], demand: Sequence[int]) -> None:
        self._pools, self._demand = pools, demand
        self.used = list(demand)
        self.unused = sum(pool.quota for pool in pools) - sum(demand)
        """By all pools together."""
        self._forget_loans()

    def charge(self, pool: int, tokens: int) -> None:
        self.used[pool] += tokens
        self.unused -= tokens
        if tokens < 0 and self._spare(pool) > 0:
            heapq.heappush(self._may_lend, pool)

    def borrow(self, pool: int) -> int:
        """Borrow what the pool is over by, from the others in order. Returns its allowance."""
        while (need := self.used[pool] - self._allowance(pool)) > 0 and self._may_lend:
            lender = self._may_lend[0]
            if (tokens := min(need, self._spare(lender))) <= 0:
                heapq.heappop(self._may_lend)
                continue
            self._lent[lender] += tokens
            self._borrowed[pool] += tokens
            self.loans.append(Loan(self._pools[lender].name, self._pools[pool].name, tokens))
        return self._allowance(pool)

    def settle(self) -> None:
        """Work out the loans afresh, from the sizes as they are now."""
        self._forget_loans()
        for pool in range(len(self._pools)):
            self.borrow(pool)

    def usage(self) -> tuple[PoolUsage, ...]:
        columns = zip(self._pools, self._demand, self.used, self._borrowed, self._lent, strict=True)
        return tuple(PoolUsage(pool.name, pool.quota, *numbers) for pool, *numbers in columns)

    def _forget_loans(self) -> None:
        self.loans: list[Loan] = []
        self._borrowed = [0] * len(self._pools)
        self._lent = [0] * len(self._pools)
        self._may_lend = list(range(len(self._pools)))  # a heap, so that no borrower walks all the pools

    def _allowance(self, pool: int) -> int:
        return self._pools[pool].quota + self._borrowed[pool]

    def _spare(self, pool: int) -> int:
        return self._pools[pool].quota - self.used[pool] - self._lent[pool]
