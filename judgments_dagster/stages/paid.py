"""The stages that ask a model, on an event loop of their own."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from judgments_dagster.errors import BadInput, RunStopped
from judgments_dagster.extraction.form import is_well_formed
from judgments_dagster.extraction.model import ModelExtractor
from judgments_dagster.issues import IMPORTED, RULES, Extraction
from judgments_dagster.provider.endpoint import Endpoint
from judgments_dagster.provider.request import Asker, Postponed
from judgments_dagster.settings import Settings
from judgments_dagster.stages import versions
from judgments_dagster.stages.free import citations_of, extraction_result, judgment_of
from judgments_dagster.stages.runner import Outcome, as_outcome
from judgments_dagster.store.rows import Result, Work

Value = TypeVar("Value")


class Client(Asker, Protocol):
    stopped: RunStopped | None

    async def close(self) -> None: ...


def copy_details(work: Work) -> Result | None:
    """For issues that came with their details. The others wait for a model."""
    listed = Extraction.model_validate_json(work.data["issue_lists"])
    return None if listed.conversation else extraction_result(versions.COPIED, listed)


def check_form(work: Work) -> Result | None:
    """For texts that need no correction. Imported ones are kept as they are, since nobody asked to pay for them."""
    detailed = Extraction.model_validate_json(work.data["issue_details"])
    malformed = _malformed(detailed)
    return (
        None
        if malformed and detailed.extractor not in (RULES, IMPORTED)
        else extraction_result(versions.FORM_CHECKED, detailed, malformed=malformed)
    )


def _malformed(extraction: Extraction) -> int:
    return sum(not is_well_formed(issue.text) for issue in extraction.issues)


class PaidStages:
    def __init__(self, endpoint: Endpoint, client: Client, settings: Settings, ahead: tuple[str, ...]) -> None:
        """`ahead` names the later stages of this run, whose requests are made along with the first."""
        self.endpoint, self.client, self.masked, self.ahead = endpoint, client, settings.mask_personal_data, ahead
        # Enough judgments to keep every slot busy, and no more, so that those begun are finished first.
        self._begun = asyncio.Semaphore(settings.concurrency * 5 // 4 + 1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._schedule(self._wind_down()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def submit(self, stage: str, batch: list[Work]) -> Future[list[Outcome]]:
        compute = {"issue_lists": self._list, "issue_details": self._detail, "corrected_texts": self._correct}[stage]

        async def in_turn(work: Work) -> Outcome:
            async with self._begun:
                return await _outcome(compute, work)

        async def compute_all() -> list[Outcome]:
            return await asyncio.gather(*map(in_turn, batch))

        return self._schedule(compute_all())

    def _schedule(self, coroutine: Coroutine[Any, Any, Value]) -> Future[Value]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    async def _wind_down(self) -> None:
        await self.client.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _extractor(self, work: Work) -> ModelExtractor:
        return ModelExtractor(self.client, self.endpoint, work.id, self.masked)

    async def _list(self, work: Work) -> Result:
        extractor, judgment, citations = self._extractor(work), judgment_of(work), citations_of(work)
        listed = await extractor.list_issues(judgment, citations)
        if "issue_details" in self.ahead:
            # Asked now, while the provider's cache still holds the judgment, and so that a spending cap leaves
            # finished judgments rather than a corpus of lists. The later stages find the replies stored.
            with suppress(BadInput, Postponed):
                detailed = await extractor.detail_issues(judgment, citations, listed)
                if "corrected_texts" in self.ahead:
                    await extractor.correct_texts(detailed)
        return extraction_result(versions.listed_by(self.endpoint), listed)

    async def _detail(self, work: Work) -> Result:
        if copied := copy_details(work):
            return copied
        listed = Extraction.model_validate_json(work.data["issue_lists"])
        detailed = await self._extractor(work).detail_issues(judgment_of(work), citations_of(work), listed)
        return extraction_result(versions.detailed_by(self.endpoint), detailed)

    async def _correct(self, work: Work) -> Result:
        if checked := check_form(work):
            return checked
        corrected = await self._extractor(work).correct_texts(
            Extraction.model_validate_json(work.data["issue_details"])
        )
        return extraction_result(versions.corrected_by(self.endpoint), corrected, malformed=_malformed(corrected))


async def _outcome(compute: Callable[[Work], Awaitable[Result]], work: Work) -> Outcome:
    try:
        return await compute(work)
    except Postponed:
        return None
    except Exception as error:
        return as_outcome(error)
