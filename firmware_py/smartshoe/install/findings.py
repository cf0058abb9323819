"""What one check found."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warning", "failed", "skipped"]


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    detail: str
    fix: str = ""


def from_message(check: str, message: object, status: Status = "failed") -> Finding:
    """Our errors say what is wrong in their first sentence, and what to do in the rest."""
    detail, _, fix = " ".join(str(message).split()).partition(". ")
    return Finding(check, status, detail[:1].lower() + detail[1:].rstrip("."), fix)
