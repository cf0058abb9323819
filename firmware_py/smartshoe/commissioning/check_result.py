"""What one check found."""

from dataclasses import dataclass
from typing import Literal

CheckStatus = Literal["ok", "warning", "failed", "skipped"]


@dataclass(frozen=True)
class CheckResult:
    check: str
    status: CheckStatus
    detail: str
    fix: str = ""


def from_message(check: str, message: object, status: CheckStatus = "failed") -> CheckResult:
    """Our errors say what is wrong in their first sentence, and what to do in the rest."""
    detail, _, fix = " ".join(str(message).split()).partition(". ")
    return CheckResult(check, status, detail[:1].lower() + detail[1:].rstrip("."), fix)
