"""The broker's address and settings. An address may hold a password, so no message repeats it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pydantic import Field

from smartshoe.errors import InputError
from smartshoe.section import Section

_PORTS = {"mqtt": 1883, "tcp": 1883, "mqtts": 8883, "ssl": 8883}
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f:.]+:[0-9a-f.]*(%\w+)?", re.ASCII)


class BrokerSettings(Section):
    """Signing in to the MQTT broker, for a table or the hall. TLS is used when its URL begins mqtts://."""

    username: str | None = Field(default=None, max_length=200, examples=["table-1"])
    """Left out, it is the table's name, or "hall", whenever there is a password."""
    password_file: Path | None = Field(default=None, examples=["broker-password"])
    """A file that holds the password and nothing else."""
    ca_file: Path | None = Field(default=None, examples=["ca.crt"])
    """The certificate (PEM) of whoever signed the broker's. Left out, the system's are trusted."""
    cert_file: Path | None = Field(default=None, examples=["table-1.crt"])
    """This device's own certificate (PEM), for a broker that asks for one."""
    key_file: Path | None = Field(default=None, examples=["table-1.key"])
    """Its key, with no passphrase, if that is not in cert_file."""


@dataclass(frozen=True)
class Url:
    host: str
    port: int
    tls: bool = False
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_url(text: str) -> Url:
    """Read mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT]. A bare HOST[:PORT] is taken as mqtt://."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"mqtt://{text}")
        port = parts.port
    except ValueError:
        raise _refusal("its host or port cannot be read") from None
    if parts.scheme not in _PORTS:
        raise _refusal("it must begin mqtt:// or mqtts://")
    if parts.path.strip("/") or parts.query or parts.fragment or len(text) > 1000:
        raise _refusal("nothing may follow the port, and / ? # in a password are written %2F %3F %23")
    if not _HOST.fullmatch(parts.hostname or "") or port == 0:
        raise _refusal("its host or port cannot be read")
    return Url(
        parts.hostname or "",
        port or _PORTS[parts.scheme],
        tls=_PORTS[parts.scheme] == _PORTS["mqtts"],
        username=unquote(parts.username) if parts.username else None,
        password=None if parts.password is None else unquote(parts.password),
    )


def _refusal(why: str) -> InputError:
    return InputError(f"the mqtt URL is not usable: {why}. Write it like mqtt://broker.local:1883.")
