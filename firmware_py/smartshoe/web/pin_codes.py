"""The croupier's and supervisor's PINs. There is no default, and only salted hashes are stored."""

import hashlib
import hmac
import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from smartshoe.errors import InputError
from smartshoe.storage.files import data_folder, read_text, write_atomically

Role = Literal["croupier", "supervisor"]
SHORTEST, LONGEST = 4, 12


class _Hash(BaseModel):
    salt: str
    digest: str


class _Stored(BaseModel):
    version: Literal[1] = 1
    pins: dict[Role, _Hash] = {}


def _digest(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(errors="replace"), salt=salt.encode(), n=2**14, r=8, p=1).hex()


class PinCodes:
    """The PIN file. It is read at each use, so a reset on the device takes effect at once."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "pins.json"

    def roles(self) -> frozenset[Role]:
        """The roles that have a PIN."""
        return frozenset(self._load().pins)

    def check(self, pin: str) -> Role | None:
        """Whose PIN this is. The caller limits the rate of attempts."""
        for role, stored in self._load().pins.items():
            if hmac.compare_digest(_digest(pin, stored.salt), stored.digest):
                return role
        return None

    def set(self, role: Role, pin: str) -> None:
        if not (pin.isascii() and pin.isdigit() and SHORTEST <= len(pin) <= LONGEST):
            raise InputError(f"a PIN is {SHORTEST} to {LONGEST} digits. Choose another.")
        if self.check(pin) not in (None, role):
            raise InputError("the croupier's and the supervisor's PINs must differ. Choose another.")
        stored, salt = self._load(), secrets.token_hex(16)
        stored.pins[role] = _Hash(salt=salt, digest=_digest(pin, salt))
        write_atomically(self.path, stored.model_dump_json(indent=2).encode(), mode=0o600)

    def _load(self) -> _Stored:
        if not self.path.exists():
            return _Stored()
        try:
            return _Stored.model_validate_json(read_text(self.path, 10_000))
        except ValidationError as error:
            raise InputError(
                f"{self.path} is damaged, or from a newer smartshoe. Delete it and set the PINs again "
                "with: smartshoe pin"
            ) from error
