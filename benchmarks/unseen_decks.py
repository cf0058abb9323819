"""Decks in card art and typefaces that training never saw, made from Debian's packages."""

import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Canvas
from PIL import ImageDraw, ImageFont

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import CARDS, RANKS

PACKAGES = """aisleriot gnome-cards-data fonts-dejavu-core fonts-dejavu-extra fonts-liberation2
    fonts-urw-base35 fonts-roboto-slab fonts-vollkorn fonts-crosextra-caladea fonts-crosextra-carlito"""
# The themes left out of training whose index has the suit below the rank and fits a 30 mm window.
THEMES = (
    """anglo anglo_modern anglo_modern_4_color anglo_poker bonded dondorf gnomangelo simplistic tigullio"""
)
TYPEFACES = """DejaVuSansCondensed DejaVuSansCondensed-Bold DejaVuSerifCondensed
    DejaVuSerif-Bold DejaVuSansMono-Bold
    LiberationSans-Regular LiberationSans-Bold LiberationSerif-Bold LiberationMono-Bold RobotoSlab-Regular
    RobotoSlab-Bold Caladea-Regular Caladea-Bold Carlito-Regular Carlito-Bold C059-Roman C059-Bold P052-Bold
    URWBookman-Demi URWGothic-Demi NimbusSansNarrow-Bold"""
SUIT_FACES = ("DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "DejaVuMathTeXGyre")
NAMES = (*THEMES.split(), *TYPEFACES.split())
SCALE = 8  # pixels to the millimetre
_SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))


def fetch(folder: Path) -> None:
    """Download and unpack the packages, and draw each theme as one sheet of 13 x 5 cards."""
    if not (shutil.which("apt-get") and shutil.which("rsvg-convert")):
        raise SystemExit("This needs Debian's apt-get and rsvg-convert: apt install librsvg2-bin")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "usr").is_dir():
        subprocess.run(["apt-get", "download", *PACKAGES.split()], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, folder], check=True)
    for theme in THEMES.split():
        if not (sheet := folder / f"{theme}.png").exists():
            source = folder / f"usr/share/aisleriot/cards/{theme}.svgz"
            subprocess.run(
                ["rsvg-convert", "-b", "white", "-w", str(13 * 400), "-o", sheet, source], check=True
            )


def load(folder: Path, name: str) -> dict[str, Image]:
    """A theme as it is, or a typeface's indices around the art of one of the themes."""
    themes = THEMES.split()
    if name in themes:
        return _theme(folder / f"{name}.png")
    place = NAMES.index(name)
    ranks, suits = _font(folder, name), _font(folder, SUIT_FACES[place % len(SUIT_FACES)])
    random = np.random.default_rng(place)
    height, narrow = random.uniform(6, 9), random.uniform(0.55, 0.75)
    faces = {}
    for card, art in _theme(folder / f"{themes[place % len(themes)]}.png").items():
        face = np.full_like(art, 255)
        middle = cv2.resize(
            art[:, 11 * SCALE : -11 * SCALE], (39 * SCALE, 78 * SCALE), interpolation=cv2.INTER_AREA
        )
        face[5 * SCALE : -5 * SCALE, 12 * SCALE : -12 * SCALE] = middle
        ink = (40, 30, 200) if card[1] in "HD" else (25, 25, 25)
        _stamp(
            face,
            card[0].replace("T", "10"),
            ranks,
            4,
            height,
            height * narrow * (1.3 if card[0] == "T" else 1),
            ink,
        )
        _stamp(face, _SIGNS[card[1]], suits, 5.3 + height, 0.7 * height, 0.62 * height, ink)
        faces[card] = face
    return faces


def _theme(path: Path) -> dict[str, Image]:
    sheet = cv2.imread(str(path))
    assert sheet is not None
    faces = {}
    for card in CARDS:
        row, column = "CDHS".index(card[1]), RANKS.index(card[0])
        cell = sheet[row * len(sheet) // 5 : (row + 1) * len(sheet) // 5, column * 400 : (column + 1) * 400]
        # A theme is drawn for a screen, with an outline and no margin. A printed card is the other way about.
        outline = next(x for x in range(4, 20) if cell[len(cell) // 2, x].min() > 200) + 2
        inside = cell[outline:-outline, outline:-outline].copy()
        round_corner = np.add.outer(np.arange(24), np.arange(24)) < 24
        for corner in (inside[:24, :24], inside[:24, :-25:-1]):
            corner[round_corner] = 255
        inside = cv2.resize(inside, (60 * SCALE, 85 * SCALE), interpolation=cv2.INTER_CUBIC)
        faces[card] = cv2.copyMakeBorder(
            inside, *(3 * SCALE // 2,) * 4, cv2.BORDER_CONSTANT, value=(255,) * 3
        )
    return faces


def _font(folder: Path, name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(next((folder / "usr").rglob(f"{name}.[ot]tf")), 160)


def _stamp(
    face: Image,
    text: str,
    font: ImageFont.FreeTypeFont,
    top: float,
    height: float,
    widest: float,
    ink: tuple[int, ...],
) -> None:
    """Print a glyph in the corner, squeezed as a card's are. Sizes are in millimetres."""
    canvas = Canvas.new("L", (320, 260))
    ImageDraw.Draw(canvas).text((30, 10), text, fill=255, font=font)
    glyph = canvas.crop(canvas.getbbox())
    width = min(widest, height * glyph.width / glyph.height)
    cover = np.asarray(glyph.resize((round(width * SCALE), round(height * SCALE))))[..., None] / 255
    x, y = round((6 - width / 2) * SCALE), round(top * SCALE)
    patch = face[y : y + cover.shape[0], x : x + cover.shape[1]]
    patch[:] = patch * (1 - cover) + cover * ink
