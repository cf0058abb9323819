"""The pages' settings and address."""

import re
from typing import NamedTuple

from pydantic import Field

from smartshoe.errors import InputError
from smartshoe.section import Section

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8080

_ADDRESS = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<host>[a-z0-9._-]*))(?::(?P<port>[0-9]{1,5}))?")


class PageSettings(Section):
    """The scoreboard and the console."""

    names: tuple[str, ...] = ()
    """DNS names by which the pages are opened. IP addresses, plain names and .local names need no entry."""
    croupier_minutes: int = Field(default=30, ge=1, le=1440)
    """A console locks after this long with no card dealt and nothing pressed."""
    supervisor_seconds: int = Field(default=60, ge=5, le=900)
    """The supervisor's rights lapse this long after their last use."""


class Address(NamedTuple):
    host: str = LOOPBACK
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, default_port: int = DEFAULT_PORT) -> Address:
    """Read HOST:PORT. With no host it is loopback; port 0 is any free port."""
    bare = text.strip().lower().removeprefix("http://").removesuffix("/")
    match = _ADDRESS.fullmatch(f":{bare}" if bare.isdigit() else bare)
    if not bare or not match or int(match["port"] or 0) > 65535:
        raise InputError(
            f"{text[:60]!r} is not an address for the pages. Write HOST:PORT, as 127.0.0.1:{default_port} "
            f"for this computer alone or 0.0.0.0:{default_port} for the network."
        )
    return Address(match["six"] or match["host"] or LOOPBACK, int(match["port"] or default_port))
