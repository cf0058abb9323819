"""Scoring the reader on labelled pictures, a labelled video or a support file."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import cv2

from smartshoe.commissioning.hearing import from_film
from smartshoe.commissioning.labels import read_card_list, read_labels
from smartshoe.commissioning.replay import Replayer
from smartshoe.commissioning.sources import video_frames
from smartshoe.commissioning.support import PackedPass, read_manifest
from smartshoe.config import Config
from smartshoe.history.passes import UNCLEAR_REASON
from smartshoe.inputs.drawn import drawn_from
from smartshoe.inputs.vision import open_reader, open_stream
from smartshoe.journal.clips import LARGEST_ZIP, Clip
from smartshoe.outputs.terminal.progress import counted, say
from smartshoe.storage.zips import damaged, open_zip
from smartshoe.table.alerts import Alert
from smartshoe.table.trial import TrialTable
from smartshoe_vision.errors import VisionError
from smartshoe_vision.evaluation.contact_sheet import MOST_TILES, contact_sheet, thumbnail
from smartshoe_vision.evaluation.scoring import Outcome, align, score, upper_bound
from smartshoe_vision.media.pictures import load_picture
from smartshoe_vision.readings import Image, Reading, Status, Travel, Verdict
from smartshoe_vision.stream import Pass

FAULTS = (Outcome.WRONG, Outcome.PHANTOM, Outcome.LOST)  # what could put a table out of step unnoticed
_GRAVEST_FIRST = (*FAULTS, Outcome.UNSURE, Outcome.RANK_ONLY, Outcome.RIGHT)


@dataclass(frozen=True)
class Failure:
    name: str
    outcome: Outcome
    cards: Sequence[str]
    verdict: Verdict
    picture: Image | None  # as a small JPEG, so that a bad run still fits in memory

    @property
    def words(self) -> str:
        got = self.verdict.card or {Status.UNSURE: "unsure"}.get(self.verdict.status, "nothing")
        return f"{' '.join(self.cards) or 'no card'} as {got}"


class PassReplay(NamedTuple):
    """A support file's pass, as it was read at the table and as it is read now."""

    packed: PackedPass
    then: str
    now: str
    same: bool
    whole: bool  # the table kept every frame
    outcome: Outcome | None  # None with no label


@dataclass
class Evaluation:
    counts: Counter[Outcome] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    foreign: int = 0  # read, but not in the learned deck's print
    unopened: int = 0  # pictures that could not be opened
    stops_by_kind: Counter[str] = field(default_factory=Counter)  # whether or not the reading was right
    replays: list[PassReplay] | None = None  # of a support file

    def note_stops(self, alerts: Sequence[Alert]) -> None:
        self.stops_by_kind.update(alert.kind for alert in alerts if alert.entry.stops)

    def note(
        self, name: str, outcome: Outcome, cards: Sequence[str], verdict: Verdict, picture: Image | None
    ) -> None:
        self.counts[outcome] += 1
        if outcome is not Outcome.RIGHT:
            shown = picture if self.counts[outcome] <= MOST_TILES else None
            self.failures.append(Failure(name, outcome, cards, verdict, shown))

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def faults_at_most(self) -> float:
        return upper_bound(sum(self.counts[outcome] for outcome in FAULTS), self.total)

    @property
    def right_at_least(self) -> float:
        return 1 - upper_bound(self.total - self.counts[Outcome.RIGHT], self.total)

    def sheet(self) -> Image:
        """The failures, the gravest first."""
        worst = sorted(self.failures, key=lambda failure: _GRAVEST_FIRST.index(failure.outcome))[:MOST_TILES]
        return contact_sheet(
            [
                (
                    None if one.picture is None else cv2.imdecode(one.picture, cv2.IMREAD_COLOR),
                    f"{one.outcome.replace('_', ' ')}: {one.words}",
                    one.name,
                )
                for one in worst
            ]
        )


def _packed(picture: Image | None) -> Image | None:
    return (
        None
        if picture is None
        else cv2.imencode(".jpg", thumbnail(picture), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    )


def evaluate_folder(folder: Path, config: Config, encoding: str | None = None) -> Evaluation:
    labels, reader, result = read_labels(folder, encoding), open_reader(config.reader), Evaluation()
    table = TrialTable(config.protection)
    for label in counted(labels, len(labels), "pictures"):
        try:
            picture = load_picture(label.path)
        except VisionError as error:
            say(f"smartshoe: {error}")
            result.unopened += 1
            continue
        verdict = reader.read(picture)
        outcome = score(label.cards, verdict)
        name = os.path.relpath(label.path.parent.resolve() / label.path.name, folder.resolve())
        result.note(
            name, outcome, label.cards, verdict, None if outcome is Outcome.RIGHT else _packed(picture)
        )
        result.foreign += verdict.card is not None and reader.foreign
        if verdict.status is not Status.EMPTY:
            result.note_stops(table.offer(drawn_from(Reading(verdict, 0, 0, foreign=reader.foreign))))
    return result


def evaluate_video(video: Path, card_list: Path, config: Config, encoding: str | None = None) -> Evaluation:
    frames, cards, result = (
        video_frames(video, config.reader),
        read_card_list(card_list, encoding),
        Evaluation(),
    )
    stream, table = open_stream(config.reader), TrialTable(config.protection)
    verdicts, names, pictures = list[Verdict](), list[str](), list[Image | None]()

    def keep(one: Pass) -> None:
        reading = one.reading
        if reading.travel is Travel.BACK:
            return
        verdicts.append(_as_dealt(reading))
        names.append(f"at {reading.started:.2f} s")
        pictures.append(_packed(reading.picture))
        result.foreign += reading.foreign

    stream.on_pass = keep
    for heard in from_film(frames, stream):
        result.note_stops(table.offer(heard.happened))
    for card, seen in align(cards, verdicts):
        left = [] if card is None else cards[card].split("+")
        verdict, picture = (Verdict(Status.EMPTY), None) if seen is None else (verdicts[seen], pictures[seen])
        name = ([] if card is None else [f"card {card + 1}"]) + ([] if seen is None else [names[seen]])
        result.note(" ".join(name), score(left, verdict), left, verdict, picture)
    return result


def evaluate_support(path: Path, config: Config) -> Evaluation:
    """Each pass is replayed by itself, with the calibration and deck of its time unless others are named."""
    replayer, table, replays = Replayer(config.reader), TrialTable(config.protection), list[PassReplay]()
    result = Evaluation(replays=replays)
    with open_zip(path, LARGEST_ZIP) as archive:
        passes = [one for one in read_manifest(archive).passes if one.frames == "packed"]
        for packed in counted(passes, len(passes), "passes"):
            clip, name = Clip.read(archive, packed.folder), f"pass {packed.entry}"
            try:
                readings, same = replayer.replay(clip)
            except VisionError as error:
                raise damaged(path, f"in {packed.folder}, {str(error).rstrip('.')}") from error
            for reading in readings:
                result.note_stops(table.offer(drawn_from(reading)))
                result.foreign += reading.foreign
            outcome = None
            if packed.label is not None:
                outcome, verdict = _score_pass(packed.label, readings)
                result.note(
                    name, outcome, packed.label, verdict, _packed(readings[0].picture if readings else None)
                )
            notes = clip.notes
            then = _said(notes.card, notes.travel, notes.reason)
            now = "; ".join(_said(one.verdict.card, one.travel, one.verdict.reason) for one in readings)
            replays.append(PassReplay(packed, then, now or "nothing", same, notes.whole, outcome))
    return result


def _score_pass(cards: Sequence[str], readings: Sequence[Reading]) -> tuple[Outcome, Verdict]:
    """What was one pass may now be none, or several. The worst of them counts."""
    verdicts = [_as_dealt(one) for one in readings if one.travel is not Travel.BACK]
    verdicts = verdicts or [Verdict(Status.EMPTY)]
    lefts = [[card] for card in cards] if len(cards) == len(verdicts) else [list(cards)]
    scored = [(score(lefts[at] if at < len(lefts) else [], one), one) for at, one in enumerate(verdicts)]
    return min(scored, key=lambda pair: _GRAVEST_FIRST.index(pair[0]))


def _said(card: str | None, travel: str, reason: str) -> str:
    if travel == Travel.BACK:
        return "pushed back"
    return (
        f"unsure ({reason})" if card is None else card + " (perhaps not dealt)" * (travel == Travel.UNCLEAR)
    )


def _as_dealt(reading: Reading) -> Verdict:
    """The table asks about a pass that may have gone back, however well its print was read."""
    if reading.travel is Travel.THROUGH:
        return reading.verdict
    return Verdict(Status.UNSURE, reason=reading.verdict.reason or UNCLEAR_REASON)
