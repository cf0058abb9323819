"""All that is needed to reach a broker, checked before play begins."""

import ssl
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.config.mqtt import BrokerSettings, parse_url
from smartshoe.errors import InputError
from smartshoe.outputs.mqtt.endpoint import Endpoint
from smartshoe.storage.files import read_text

if TYPE_CHECKING:
    from smartshoe.outputs.mqtt.connection import Connection

FIRST_RETRY, LONGEST_RETRY = 0.25, 2.0  # seconds


class Broker:
    """Raises InputError for whatever waiting cannot mend. It does not connect until asked."""

    def __init__(self, url: str, settings: BrokerSettings, default_user: str) -> None:
        self.url = parse_url(url)
        _need_paho()
        password = _password(settings.password_file) if settings.password_file else self.url.password
        username = self.url.username or settings.username or (default_user if password else None)
        if not self.url.tls and (settings.ca_file or settings.cert_file or settings.key_file):
            raise InputError("[broker] names a certificate, but the mqtt URL has no TLS. Begin it mqtts://.")
        tls = _tls(settings) if self.url.tls else None
        self._endpoint = Endpoint(self.url, username, password, tls)

    def connect(
        self,
        client_id: str,
        *,
        will: tuple[str, bytes] | None = None,
        keep_session: bool = False,
        wake: threading.Event | None = None,
    ) -> "Connection":
        """Blocks for some seconds at worst, and raises BrokerUnavailable."""
        from smartshoe.outputs.mqtt.connection import Connection

        return Connection(self._endpoint, client_id, will, keep_session, wake or threading.Event())


def _need_paho() -> None:
    try:
        recent = find_spec("paho.mqtt.enums") is not None
    except ImportError:
        recent = False
    if not recent:
        raise InputError('MQTT needs paho-mqtt 2.1 or later. In this repository, run: pip install ".[mqtt]"')


def _password(path: Path) -> str:
    password = read_text(path, 1000).strip()
    if not password or "\n" in password:
        raise InputError(f"broker.password_file: {path} should hold the password alone, on one line.")
    return password


def _tls(settings: BrokerSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except (OSError, ValueError) as error:
        raise _unreadable(f"broker.ca_file {settings.ca_file}", error, "a PEM certificate") from None
    if settings.key_file and not settings.cert_file:
        raise InputError("broker.key_file is set without broker.cert_file. Set both, or neither.")
    if settings.cert_file:
        try:
            # With no passphrase given, OpenSSL would ask for one at the croupier's terminal.
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")
        except (OSError, ValueError) as error:
            files = f"broker.cert_file {settings.cert_file}"
            files += f" with its key {settings.key_file}" if settings.key_file else ""
            raise _unreadable(files, error, "a PEM certificate and its key, with no passphrase") from None
    return context


def _unreadable(what: str, error: Exception, wanted: str) -> InputError:
    if isinstance(error, OSError) and not isinstance(error, ssl.SSLError):
        return InputError(f"cannot read {what}: {error.strerror}. Check the name and permissions.")
    return InputError(f"cannot use {what}. It should be {wanted}.")
