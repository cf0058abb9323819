"""What a table stores, where, and whether a copy of it is sound."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from smartshoe.config import Config, load_config
from smartshoe.config.reader import ReaderSettings
from smartshoe.errors import InputError
from smartshoe.inputs.vision import load_calibration, load_deck
from smartshoe.journal.verify import verify
from smartshoe.school.records import SchoolRecords, usual_records
from smartshoe.school.standing import chosen
from smartshoe.web.keys import ProgramKeys
from smartshoe.web.pin_codes import PinCodes
from smartshoe_vision.errors import VisionError

CONFIG, JOURNAL, SCHOOL = "config.toml", "journal.sqlite", "school.db"
TV = "tv.env"
DATABASES = (JOURNAL, SCHOOL)
BLACK_BOX = "blackbox/"


def _check_journal(path: Path) -> None:
    # A loss that the journal has noted is part of its history, and nothing is wrong with the file.
    if (finding := verify(path).finding) and finding.problem != "lost":
        raise InputError(f"{finding.text}.")


def _check_school(path: Path) -> None:
    with SchoolRecords(path, only_reading=True) as records:
        for person in chosen(records, (), None):
            records.sittings(person)


class StoredPart(NamedTuple):
    title: str
    place: Callable[[Config], Path | None]
    check: Callable[[Path], object] = lambda _: None


# By their names in a backup. The last two lie where no setting says.
PARTS = {
    JOURNAL: StoredPart("journal", lambda config: config.journal_path, _check_journal),
    "calibration.json": StoredPart(
        "calibration",
        lambda config: config.reader.calibration_path,
        lambda path: load_calibration(ReaderSettings.model_validate({"calibration": path})),
    ),
    "deck.json": StoredPart(
        "learned deck",
        lambda config: config.reader.deck_path,
        lambda path: load_deck(ReaderSettings.model_validate({"deck": path})),
    ),
    "pins.json": StoredPart(
        "PINs", lambda config: PinCodes(config.pin_file).path, lambda path: PinCodes(path).holders()
    ),
    "keys.json": StoredPart(
        "programs' keys",
        lambda config: ProgramKeys(PinCodes(config.pin_file).path).path,
        lambda path: ProgramKeys(path).all(),
    ),
    SCHOOL: StoredPart(
        "trainees' records", lambda config: config.school.records or usual_records(), _check_school
    ),
    "broker-password": StoredPart("broker's password", lambda config: config.broker.password_file),
    "broker-ca.pem": StoredPart("broker's authority", lambda config: config.broker.ca_file),
    "broker-cert.pem": StoredPart("table's certificate", lambda config: config.broker.cert_file),
    "broker-key.pem": StoredPart("certificate's key", lambda config: config.broker.key_file),
    TV: StoredPart("TV's settings", lambda _: None),
    CONFIG: StoredPart("configuration", lambda _: None),
}


def places(config: Config, config_path: Path, journal: Path | None) -> dict[str, Path]:
    """Where each part belongs, whether or not it is there. The configuration comes last."""
    named = {name: path for name, part in PARTS.items() if (path := part.place(config))}
    return (
        named | ({JOURNAL: journal} if journal else {}) | {TV: config_path.with_name(TV), CONFIG: config_path}
    )


def faults(copies: Mapping[str, Path], encoding: str | None = None) -> Iterator[str]:
    """Each is opened as the table would open it."""
    for name, copy in copies.items():
        try:
            load_config(copy, encoding) if name == CONFIG else PARTS[name].check(copy)
        except (InputError, VisionError) as error:
            yield f"the {PARTS[name].title}: {str(error).replace(str(copy), name)}"
