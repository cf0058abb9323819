"""Fetches the typefaces and card art that the renderer draws with, from npm and Debian packages."""

import shutil
import subprocess
import tarfile
from pathlib import Path

# Every family is published as @fontsource/NAME. Left out on purpose, for the simulation to test with:
# DejaVu, Liberation, URW, Roboto Slab, Vollkorn, Caladea and Carlito.
SLAB = """aleo arvo besley bitter brawler bree-serif courier-prime domine graduate hepta-slab ibm-plex-mono
    inika patua-one rokkitt sanchez slabo-27px special-elite zilla-slab suez-one volkhov headland-one"""
SERIF = """abhaya-libre adamina bodoni-moda crimson-text dm-serif-text frank-ruhl-libre gentium-plus
    ibm-plex-serif instrument-serif libre-baskerville libre-caslon-condensed literata lora noto-serif
    old-standard-tt pt-serif roboto-serif source-serif-4 stix-two-text unna yrsa marcellus philosopher"""
SANS = """abel antonio archivo-narrow asap-condensed b612 barlow-condensed bebas-neue cabin dosis
    fira-sans-condensed fjalla-one inter jost league-gothic libre-franklin montserrat nunito oswald overpass
    pt-sans-narrow roboto-condensed saira-condensed share-tech ubuntu-condensed yanone-kaffeesatz lato
    jetbrains-mono comic-neue arsenal poppins"""
WEIGHTS = ("400", "500", "700")
SUIT_FONTS = """fonts-symbola fonts-freefont-ttf fonts-stix fonts-vlgothic fonts-sawarabi-gothic
    fonts-linuxlibertine fonts-oflb-asana-math fonts-katex fonts-opensymbol fonts-ipaexfont-mincho"""
THEME_PACKAGES = ("aisleriot", "gnome-cards-data")
# The other themes, and all of KDE's, are left out for the simulation.
THEMES = """ancient_french atlasnye bellot berlin guyenne-classic lattmann neoclassical orell rheinland
    slavic_costumes swiss-xvii"""
THEME_WIDTH = 13 * 250  # a theme is one sheet of 13 x 5 cards


def fetch(folder: Path) -> None:
    """Fill `folder` with ranks/, suits/ and themes/. What is there already is kept."""
    for name, step in (("ranks", _rank_fonts), ("suits", _suit_fonts), ("themes", _themes)):
        if not (folder / name).is_dir():
            downloads, unfinished = folder / "downloads", folder / "unfinished"
            for scratch in (downloads, unfinished):
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir(parents=True)
            step(downloads, unfinished)
            unfinished.rename(folder / name)
            shutil.rmtree(downloads)


def _run(folder: Path, *command: str | Path) -> None:
    if shutil.which(command[0]) is None:
        raise SystemExit(f"{command[0]} is needed. On Debian: apt install npm librsvg2-bin")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")


def _rank_fonts(downloads: Path, into: Path) -> None:
    _run(downloads, "npm", "pack", *(f"@fontsource/{name}@5" for name in f"{SLAB} {SERIF} {SANS}".split()))
    endings = tuple(f"-latin-{weight}-normal.woff" for weight in WEIGHTS)
    for package in downloads.glob("*.tgz"):
        with tarfile.open(package) as archive:
            for member in archive:
                if member.name.endswith(endings) and (font := archive.extractfile(member)):
                    (into / Path(member.name).name).write_bytes(font.read())


def _unpack(downloads: Path, *packages: str) -> None:
    _run(downloads, "apt-get", "download", *packages)
    for package in downloads.glob("*.deb"):
        _run(downloads, "dpkg-deb", "-x", package.name, ".")


def _suit_fonts(downloads: Path, into: Path) -> None:
    _unpack(downloads, *SUIT_FONTS.split())
    for font in downloads.rglob("*.[ot]tf"):
        # FreeSerif Bold has its spade and club swapped.
        if not font.is_symlink() and not any(
            word in font.name for word in ("Italic", "Oblique", "FreeSerifBold")
        ):
            shutil.copy(font, into)


def _themes(downloads: Path, into: Path) -> None:
    _unpack(downloads, *THEME_PACKAGES)
    for name in THEMES.split():
        source, sheet = f"usr/share/aisleriot/cards/{name}.svgz", into.resolve() / f"{name}.png"
        _run(downloads, "rsvg-convert", "-b", "white", "-w", str(THEME_WIDTH), "-o", sheet, source)
