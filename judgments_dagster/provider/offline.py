"""Answers from stored replies alone, for dry runs and batch files."""

from collections.abc import Callable
from typing import Any

from judgments_dagster.errors import RunStopped
from judgments_dagster.provider.accounts import OUT, Accounts, StoredReply
from judgments_dagster.provider.request import Postponed, Request


class OfflineClient:
    stopped: RunStopped | None = None

    def __init__(self, accounts: Accounts, on_missing: Callable[[Request[Any]], None]) -> None:
        self.accounts, self.on_missing = accounts, on_missing
        self.setbacks: set[int] = set()

    async def ask(self, request: Request[Any]) -> StoredReply:
        (stored,) = self.accounts.replies([request.origin])
        if isinstance(stored, StoredReply):
            return stored
        if stored != OUT:
            self.on_missing(request)
        raise Postponed

    async def close(self) -> None:
        pass
