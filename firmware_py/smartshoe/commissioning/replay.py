"""Sending a clip through the live path again: the light check, the sensor, the tracker and the networks."""

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import ValidationError

from smartshoe.config.reader import ReaderSettings
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.drawn import drawn_from
from smartshoe.inputs.sensor_fusion import ALERT_AFTER, SensorFusion
from smartshoe.inputs.vision import load_calibration, load_deck, use_one_core
from smartshoe.journal.clips import Clip
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.pins import Edge
from smartshoe_vision.calibration.stills import StillReader
from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.pictures import MAX_PICTURE_PIXELS, is_sound_jpeg
from smartshoe_vision.media.sizing import MAX_FRAME_PIXELS
from smartshoe_vision.readings import Image, Reading, Status
from smartshoe_vision.recognition.network import Network
from smartshoe_vision.stream import Calibration, Deck, Stream
from smartshoe_vision.tracking.memory import ReaderMemory

_REST, _MOST_RESTS = 0.03, 80  # seconds for which the last frame is shown again, and how often


class Replayed(NamedTuple):
    readings: list[Reading]  # of the clip's own pass; there may now be none, or several
    same: bool  # the table would be told what it was told then, if perhaps for another reason


class Replayer:
    """A calibration, deck or language that `settings` names is used in place of each clip's own."""

    def __init__(self, settings: ReaderSettings | None = None) -> None:
        use_one_core()
        self._settings = settings = settings or ReaderSettings()
        self._calibration, self._deck = load_calibration(settings), load_deck(settings)
        self._network = Network()

    def replay(self, clip: Clip) -> Replayed:
        notes, texts = clip.notes, clip.fitting
        calibration, deck, language = self._calibration, self._deck, self._settings.language or notes.language
        if calibration is None and "calibration" in texts:
            calibration = Calibration.from_json(texts["calibration"], "its calibration")
        if deck is None and "deck" in texts:
            deck = Deck.from_json(texts["deck"], "its learned deck")
        if notes.source == "still":
            reader, picture = StillReader(language, calibration, deck), _decoded(clip, 0, MAX_PICTURE_PIXELS)
            verdict = reader.read(picture)
            readings = [Reading(verdict, 0, 0, picture, foreign=reader.foreign)]
            readings = [] if verdict.status is Status.EMPTY else readings
        else:
            heard = self._play(clip, Stream(language, calibration, deck, self._network, notes.tracker))
            readings = [one for one in heard if _coincide(one, notes.started, notes.ended)]
        now = [(one.verdict.card, drawn_from(one).travel, one.cut_card, one.foreign) for one in readings]
        return Replayed(readings, now == [(notes.card, notes.travel, notes.cut_card, notes.foreign)])

    def _play(self, clip: Clip, stream: Stream) -> list[Reading]:
        notes, whole, heard = clip.notes, _decoded(clip, 0), list[Reading]()
        if notes.memory and self._calibration is None:
            try:
                stream.recall(ReaderMemory.model_validate(notes.memory), whole)
            except ValidationError:
                raise VisionError("what its reader had learned cannot be read") from None
        live, stream.sensor.hooded = notes.source == "camera", notes.hooded
        # A table does not check the light of a video.
        blindness = BlindnessDetector(
            notes.lit_mark if live else False, stream.calibration.fault if stream.calibration else None
        )
        fusion = SensorFusion(stream, lambda *_: None, blindness, notes.sensor)
        fusion.on_reading = heard.append
        edges = defaultdict[int, list[Edge]](list)
        for before, time, active in notes.edges:
            edges[min(before, len(notes.frames))].append(Edge(active, time))
        image, shown, last = whole, 0, None
        for place, (time, number) in enumerate(notes.frames):
            if live and last is not None and time - last >= ALERT_AFTER:
                fusion.tick(time)
            for edge in edges[place]:
                fusion.edge(edge)
            if number != shown:
                image, shown = _laid_over(whole, _decoded(clip, number), notes.corner), number
            fusion.frame(Frame(image, time), last := time)
        for edge in edges[len(notes.frames)]:
            fusion.edge(edge)
        # A reader that has only just met the scene may take longer to see that the card has gone.
        for step in range(1, 0 if notes.stopped else _MOST_RESTS):
            if not stream.bare:
                fusion.frame(Frame(image, time + step * _REST), time + step * _REST)
        if not live:
            return heard + stream.finish()
        fusion.finish()
        return heard


def _coincide(reading: Reading, started: float, ended: float) -> bool:
    """Whether either one's middle lies within the other. Two cards' passes may touch."""
    middles = (reading.started + reading.ended) / 2, (started + ended) / 2
    return started <= middles[0] <= ended or reading.started <= middles[1] <= reading.ended


def _decoded(clip: Clip, number: int, most_pixels: int = MAX_FRAME_PIXELS) -> Image:
    jpeg = clip.pictures[number]
    fits = is_sound_jpeg(jpeg, most_pixels)
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_ANYCOLOR) if fits else None
    if image is None:
        raise VisionError(f"picture {number} is not a JPEG of at most {most_pixels // 10**6} megapixels")
    return image


def _laid_over(whole: Image, window: Image, corner: tuple[int, int]) -> Image:
    if window.shape == whole.shape:
        return window
    frame, (left, top) = whole.copy(), corner
    place = frame[top : top + window.shape[0], left : left + window.shape[1]]
    if place.shape != window.shape:
        raise VisionError("its pictures do not fit together")
    place[:] = window
    return frame
