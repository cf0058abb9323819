"""The bodies of the school's requests, and handlers that take them."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, ValidationError

from smartshoe.errors import InputError
from smartshoe.web.guards import read_json


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


_Body = TypeVar("_Body", bound=Body)


async def parsed(kind: type[_Body], request: web.Request) -> _Body:
    try:
        return kind.model_validate(await read_json(request))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{ascii(fault['loc'][0] if fault['loc'] else '')[:40]}: {fault['msg']}.") from error


async def answered(work: Callable[..., Any], *arguments: object) -> web.Response:
    """The records are on a disk, which must not hold up the other pages."""
    return web.json_response(await asyncio.to_thread(work, *arguments))


def giving(work: Callable[[], Any]) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        return await answered(work)

    return handle
