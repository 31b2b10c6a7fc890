"""Lets only the holder of the token reach a server, and only from the server's own pages."""

import hmac
import re
import secrets
from collections.abc import Iterable
from http.cookies import SimpleCookie
from urllib.parse import quote, urlencode

from filelock import FileLock
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from judgments_dagster.runtime.private_files import write_private
from judgments_dagster.settings import Settings

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_HOST = re.compile(r"(?:\[(?P<address>[\da-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::(?P<port>\d{1,5}))?", re.ASCII)
_COOKIE_SECONDS = 30 * 24 * 3600
_NO_TOKEN = (
    "This server asks for a token. Open the link that it printed when it started, "
    "or send the header `Authorization: Bearer <token>`."
)


def access_token(settings: Settings) -> str:
    """JUDGMENTS_TOKEN, or else the one that is kept in the home, which is made on first use."""
    if settings.token:
        return settings.token.get_secret_value()
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.home / "token"
    with FileLock(settings.home / "token.lock"):
        if not (file.exists() and file.read_text().strip()):
            write_private(file, secrets.token_hex(24).encode())
        return file.read_text().strip()


def link(host: str, port: int, token: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?{urlencode({'token': token})}"


class Guard:
    """ASGI middleware. `hosts` are the server's names, besides loopback's and the address that was connected to."""

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str] = ()) -> None:
        self._app, self._token = app, token
        self._hosts = {*_LOOPBACK_NAMES, *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)
        if scope["type"] != "http" or not self._came_by_link(request):
            return await self._app(scope, receive, send)

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", self._set_cookie(request))
            await send(message)

        rest = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != "token"])
        # A browser is sent on, to take the token out of its address bar. A script may keep no cookies.
        if request.headers.get("sec-fetch-site") == "none":
            onward = RedirectResponse(f"/{quote(scope['path'].lstrip('/'))}{rest and '?'}{rest}", 303)
            return await onward(scope, receive, with_cookie)
        return await self._app({**scope, "query_string": rest.encode()}, receive, with_cookie)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        connected_to = (request.scope.get("server") or ("",))[0]
        # Another site's page could otherwise reach this server through a name that resolves to it.
        if not parts or (parts["address"] or parts["name"]) not in {*self._hosts, connected_to}:
            return PlainTextResponse("This server does not answer to that host name.", 400)
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return PlainTextResponse("This server does not answer other sites' pages.", 403)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        has_header = scheme.lower() == "bearer" and _same(bearer.strip(), self._token)
        if has_header or self._came_by_link(request) or self._has_cookie(request):
            return None
        return PlainTextResponse(_NO_TOKEN, 401, {"WWW-Authenticate": "Bearer"})

    def _came_by_link(self, request: HTTPConnection) -> bool:
        return _same(request.query_params.get("token", ""), self._token)

    def _has_cookie(self, request: HTTPConnection) -> bool:
        name, value = self._cookie(request)
        is_own = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        # Another site may link to a page, but not to a query: Dagster runs the GraphQL of a GET.
        is_plain_link = request.headers.get("sec-fetch-dest") == "document" and not request.scope["query_string"]
        return (is_own or is_plain_link) and _same(request.cookies.get(name, ""), value)

    def _cookie(self, request: HTTPConnection) -> tuple[str, str]:
        """A browser sends a host's cookies to all its ports, so each server's opens that server alone."""
        host = request.headers["host"].lower()
        proof = hmac.new(self._token.encode(), host.encode(), "sha256").hexdigest()
        return "judgments-" + re.sub(r"\W", "-", host), proof

    def _set_cookie(self, request: HTTPConnection) -> str:
        name, value = self._cookie(request)
        cookie = SimpleCookie({name: value})[name]
        cookie.update({"path": "/", "max-age": str(_COOKIE_SECONDS), "samesite": "lax"})
        cookie["httponly"], cookie["secure"] = True, request.scope["scheme"] == "https"
        return cookie.OutputString()


def _same(given: str, expected: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))
