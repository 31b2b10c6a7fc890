"""The reading room's pages."""

import math
import time
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader
from pebble import ProcessExpired
from sqlalchemy.exc import DBAPIError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from judgments_dagster.citations import find_citations
from judgments_dagster.corpus import Corpus
from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.files import exists
from judgments_dagster.documents.reader import FILE_SECONDS
from judgments_dagster.errors import BadInput, JudgmentsError
from judgments_dagster.network import queries as network
from judgments_dagster.network.nodes import source_node
from judgments_dagster.operations.overview import corpus_overview
from judgments_dagster.privacy import UNMASKED, Masker
from judgments_dagster.privacy.page_images import PageSource, draw_passage
from judgments_dagster.runtime.workers import process_pool
from judgments_dagster.store import results
from judgments_dagster.store.database import explain
from judgments_dagster.store.filters import FilterOptions
from judgments_dagster.text.printable import UNPRINTABLE
from judgments_dagster.web.text import paragraphs

_PAGE = 25
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
_TEMPLATES.filters["mask"] = Masker().prose
_TEMPLATES.globals |= {
    "courts": dict(sorted(COURTS.items(), key=lambda court: court[1].name)),
    "sides": {"taxpayer": "For the taxpayer", "tax_authority": "For the tax authority", "other": "Mixed or neither"},
    "source_node": source_node,
    "source_url": lambda source: f"/source?{urlencode({'id': source})}",
    "math": math,
}


def reading_room(corpus: Corpus) -> Starlette:
    pages = _Pages(corpus)

    @asynccontextmanager
    async def with_renderer(_: Starlette) -> AsyncIterator[dict[str, Any]]:
        with process_pool(1) as pool:
            # So that the first click finds it started.
            pool.schedule(draw_passage, (PageSource([], "", [], UNMASKED), 0, 0))
            yield {"renderer": pool}

    routes = [
        Route("/", pages.overview),
        Route("/search", pages.search),
        Route("/judgment/{name}", pages.judgment),
        Route("/judgment/{name}/passage.png", pages.passage),
        Route("/source", pages.source),
        Route("/site.css", _static("site.css", "text/css")),
        Route("/site.js", _static("site.js", "text/javascript")),
        Route("/favicon.ico", lambda _: Response(status_code=204)),
    ]
    return Starlette(
        routes=routes,
        exception_handlers=dict.fromkeys((HTTPException, JudgmentsError, DBAPIError), _error_page),
        lifespan=with_renderer,
    )


class _Pages:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.store, self.masked = corpus, corpus.store, corpus.settings.mask_personal_data
        self._overview: dict[str, Any] = {}
        self._overview_until = 0.0

    def overview(self, _: Request) -> Response:
        if (started := time.monotonic()) > self._overview_until:
            self._overview = corpus_overview(self.store)
            # A large corpus's overview is reused for a while; a small one's is always fresh.
            self._overview_until = started + 100 * max(0, time.monotonic() - started - 0.1)
        return _render("overview.html", **self._overview)

    def search(self, request: Request) -> Response:
        query = _text(request, "q") or ""
        filters = FilterOptions(
            year=_number(request, "year"),
            court=_text(request, "court"),
            degree=_number(request, "degree"),
            outcome=_text(request, "outcome"),
            subject=_text(request, "subject"),
        )
        limit = min(_number(request, "limit") or _PAGE, 8 * _PAGE)
        hits = self.corpus.search(query, limit=limit, **filters) if query else []
        more = (
            f"/search?{urlencode({**request.query_params, 'limit': limit + _PAGE})}#hit-{limit}"
            if len(hits) == limit < 8 * _PAGE
            else None
        )
        return _render("search.html", query=query, filters=filters, hits=hits, more=more)

    def judgment(self, request: Request) -> Response:
        whole, start, end = self._passage(request)
        pdfs = results.pdf_files(self.store, whole.name)
        return _render(
            "judgment.html",
            judgment=whole,
            start=start,
            end=end,
            paragraphs=paragraphs(whole.text, whole.sections, start, end),
            page=bisect_right(whole.page_starts, start),
            has_pdf=bool(pdfs),
            pdf_found=any(exists(path) for path, _ in pdfs),
            related=network.related_judgments(self.store, whole.name),
        )

    def passage(self, request: Request) -> Response:
        whole, start, end = self._passage(request)
        source = results.page_source(self.store, whole)
        try:
            png = request.state.renderer.schedule(draw_passage, (source, start, end), timeout=FILE_SECONDS).result()
        except (BadInput, TimeoutError, ProcessExpired) as error:
            raise HTTPException(404, str(error)) from None
        return Response(png, media_type="image/png", headers=_HEADERS)

    def source(self, request: Request) -> Response:
        found = self.corpus.source(_text(request, "id") or "")
        offset = _number(request, "offset") or 0
        relying = self.corpus.source_issues(found.source, limit=_PAGE, offset=offset)
        return _render(
            "source.html",
            source=found,
            years=found.by_year,
            relying=relying,
            offset=offset,
            page_size=_PAGE,
            neighbours=found.cited_with,
            in_force_on=(filed_on := next((hit.identity.filed_on for hit in relying if hit.identity.filed_on), None)),
            link=next((citation.link(filed_on) for citation in find_citations(found.label)), None),
        )

    def _passage(self, request: Request) -> tuple[results.StoredJudgment, int, int]:
        name = UNPRINTABLE.sub("", request.path_params["name"])
        try:
            whole = self.corpus.judgment(name)
        except JudgmentsError as error:
            raise HTTPException(404, str(error)) from None
        start, end = (min(_number(request, bound) or 0, len(whole.text)) for bound in ("start", "end"))
        return whole, start, max(start, end)


def _render(template: str, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(template).render(**values), status, _HEADERS)


def _error_page(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _render("error.html", error.status_code, message=error.detail)
    return (
        _render("error.html", 503, message=str(explain(error)))
        if isinstance(error, DBAPIError)
        else _render("error.html", 400, message=str(error))
    )


def _static(name: str, media_type: str) -> Callable[[Request], Response]:
    content = (files(__package__) / "templates" / name).read_bytes()
    return lambda _: Response(content, media_type=media_type, headers=_HEADERS)


def _text(request: Request, name: str) -> str | None:
    return UNPRINTABLE.sub(" ", request.query_params.get(name, "")).strip() or None


def _number(request: Request, name: str) -> int | None:
    if (written := _text(request, name)) and not (written.isdecimal() and len(written) < 10):
        raise JudgmentsError(f"The {name} must be a whole number, not {written}")
    return int(written) if written else None
