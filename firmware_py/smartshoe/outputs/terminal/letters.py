"""Block letters five rows high, narrow enough that a result fits eighty columns."""

HEIGHT = 5

_SHEETS = {
    "ABCDEFGHIJKLM": """
.##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...#
#..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.##
#### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.#
#..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...#
#..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...#""",
    "NOPQRSTUVWXYZ": """
#..# .##. ###. .##. ###. .### ### #..# #...# #...# #..# #.# ####
##.# #..# #..# #..# #..# #... .#. #..# #...# #...# #..# #.# ...#
#.## #..# ###. #..# ###. .##. .#. #..# #...# #.#.# .##. .#. .##.
#..# #..# #... #.#. #.#. ...# .#. #..# .#.#. ##.## #..# .#. #...
#..# .##. #... .#.# #..# ###. .#. .##. ..#.. #...# #..# .#. ####""",
    "0123456789-:? ": """
#### # #### #### #..# #### #### #### #### #### .. . ###. ..
#..# # ...# ...# #..# #... #... ...# #..# #..# .. # ...# ..
#..# # #### .### #### #### #### ..#. #### #### ## . .##. ..
#..# # #... ...# ...# ...# #..# .#.. #..# ...# .. # .... ..
#### # #### #### ...# #### #### .#.. #### #### .. . .#.. ..""",
}

_GLYPHS = {
    letter: rows
    for letters, sheet in _SHEETS.items()
    for letter, rows in zip(
        letters, zip(*map(str.split, sheet.strip().splitlines()), strict=True), strict=True
    )
}


def large(text: str, scale: int = 1) -> list[str]:
    """The rows of a text in capitals, each dot `scale` columns wide."""
    glyphs = [_GLYPHS.get(letter, _GLYPHS[" "]) for letter in text.upper()]
    dots = (".".join(glyph[row] for glyph in glyphs) for row in range(HEIGHT))
    return [row.replace("#", "█" * scale).replace(".", " " * scale) for row in dots]
