"""Trainees' names, as people type them."""

import unicodedata

from smartshoe.config.school import GUEST
from smartshoe.errors import InputError
from smartshoe.table.staff import folded

LONGEST_NAME = 100


def clean_name(typed: str) -> str:
    """A name on one line, with single spaces and nothing that could steer a terminal."""
    text = unicodedata.normalize("NFC", typed).replace("\ufeff", "").replace("\u200b", "")
    name = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a trainee's name has 1 to {LONGEST_NAME} characters. Give another.")
    return GUEST if name.casefold() == GUEST.casefold() else name


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or the kind of apostrophe are the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def rough_key(name: str) -> str:
    """The same for names that differ in accents, joiners, punctuation or order, so may be one person's."""
    letters = (c for c in unicodedata.normalize("NFKD", folded(name)) if not unicodedata.combining(c))
    return " ".join(sorted("".join(c if c.isalnum() else " " for c in letters).split()))
