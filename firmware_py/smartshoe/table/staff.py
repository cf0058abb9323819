"""The people at a table: their names, and which of them an input comes from."""

import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

from smartshoe.table.inputs import Sender

Role = Literal["croupier", "supervisor"]
LONGEST_NAME = 40
_NO_JOINERS = str.maketrans("", "", "\u200c\u200d")


class PinHolder(NamedTuple):
    role: Role
    name: str = ""  # empty for a shared PIN


def is_printable(text: str) -> bool:
    """Whether a text is safe to show. Persian and Indian scripts need the zero-width joiners to be spelt."""
    return text.translate(_NO_JOINERS).isprintable()


def is_name(name: str) -> bool:
    visible = not name or bool(name.translate(_NO_JOINERS))
    return len(name) <= LONGEST_NAME and is_printable(name) and visible


def folded(name: str) -> str:
    """Names that differ only in case, spacing, width or joiners are one person's."""
    name = name.translate(_NO_JOINERS)
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@dataclass
class SignIn:
    """Whose own PINs a console or a pad has been given. It names nobody rather than the wrong person."""

    croupier: str = ""
    supervisor: str = ""
    dealer: str = ""  # the table's, when it was last looked at

    def enter(self, holder: PinHolder) -> None:
        if holder.role == "supervisor":
            self.supervisor = holder.name
        else:
            self.croupier, self.supervisor = holder.name, ""

    def follow(self, dealer: str) -> None:
        """A croupier who is relieved is signed out."""
        if dealer != self.dealer:
            self.relieve(dealer)

    def relieve(self, dealer: str) -> None:
        self.dealer = dealer
        self.croupier = next((n for n in (self.croupier, self.supervisor) if folded(n) == folded(dealer)), "")

    def sender(self, via: str, rights: bool) -> Sender:
        return Sender(via, rights, self.supervisor if rights else self.croupier)
