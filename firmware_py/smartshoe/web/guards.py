"""What every request must pass: who may ask, how much and how often."""

import asyncio
import ipaddress
import json
import socket
import time
from collections.abc import Callable, Iterable
from typing import Any

from aiohttp import web

MAX_BODY = 4096  # bytes
BODY_SECONDS = 5.0
BURST, PER_SECOND = 1500, 200  # requests from one address; a page loads with about twenty
MAX_ADDRESSES = 4096

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "smartshoe",
}


class Refusal(Exception):
    """Raised in a handler, it answers with this status and `{"error": text}`."""

    def __init__(self, status: int, text: str, **more: object) -> None:
        super().__init__(text)
        self.status, self.body = status, {"error": text, **more}


class Guard:
    def __init__(self, names: Iterable[str] = (), clock: Callable[[], float] = time.monotonic) -> None:
        self._names = {name.lower().rstrip(".") for name in (*names, socket.gethostname())}
        self._clock = clock
        self._allowances: dict[str, tuple[float, float]] = {}

    def check(self, request: web.Request) -> None:
        self.count(request.remote or "")
        host = request.headers.get("Host", "").lower()
        if not self._is_ours(host):
            raise Refusal(403, "This device is not known by that name. Add it to names under [pages].")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(403, "Another site's page may not use this device.")
        if (request.content_length or 0) > MAX_BODY:
            raise Refusal(413, f"A request may hold at most {MAX_BODY:,} bytes.")

    def count(self, address: str) -> None:
        now = self._clock()
        left, since = self._allowances.pop(address, (BURST, now))
        left = min(BURST, left + (now - since) * PER_SECOND)
        self._allowances[address] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > MAX_ADDRESSES:
            del self._allowances[next(iter(self._allowances))]
        if left < 1:
            raise Refusal(429, f"Too many requests: the limit is {PER_SECOND} a second.")

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this device, but not one that public DNS lacks."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].rstrip(".")
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return "." not in name or name.endswith((".local", ".localhost")) or name in self._names
        return True


async def read_json(request: web.Request) -> dict[str, Any]:
    """The request's JSON object. A form on another site cannot send this content type."""
    if request.content_type != "application/json":
        raise Refusal(415, "Send JSON, with Content-Type: application/json.")
    try:
        body = json.loads(await asyncio.wait_for(request.read(), BODY_SECONDS))
    except (TimeoutError, ConnectionError, web.RequestPayloadError) as error:
        raise Refusal(408, "The request did not arrive whole.") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(400, "The request is not valid JSON.") from error
    if not isinstance(body, dict):
        raise Refusal(400, "The request must be a JSON object.")
    return body
