"""A view as a picture for the terminal. Pure."""

from rich.align import Align
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from smartshoe.game.cards import SUIT_SIGNS
from smartshoe.table.view import UNREAD, HandView, View
from smartshoe.table.words import Step, in_terms
from smartshoe.terminal.letters import HEIGHT, large
from smartshoe.terminal.lines import lesson_of, tags

PLAYER, BANKER, TIE = "dodger_blue2", "red3", "green4"
_STYLES = {
    Step.PLAYER_WINS: f"bright_white on {PLAYER}",
    Step.BANKER_WINS: f"bright_white on {BANKER}",
    Step.TIE: f"bright_white on {TIE}",
    Step.PLAYER_DRAWS: "dodger_blue1 on grey7",
    Step.BANKER_DRAWS: "red1 on grey7",
    Step.STOPPED: "grey0 on gold1",
}
_CARD_WIDTH = 9
_SMALLEST = (76, 20)


def picture(view: View, columns: int, rows: int) -> Group:
    roomy = columns >= _SMALLEST[0] and rows >= _SMALLEST[1]
    heading = " · ".join((view.table, f"shoe {view.shoe}", f"coup {view.number}", *tags(view)))
    hands = Table.grid(expand=True)
    for _ in range(2):
        hands.add_column(ratio=1)
    sides = (("PLAYER", view.player, PLAYER), ("BANKER", view.banker, BANKER))
    hands.add_row(
        *(_hand(in_terms(name, view.language), hand, colour, roomy) for name, hand, colour in sides)
    )
    return Group(Text(heading, "bold"), _headline(view, columns, roomy), hands, *_notes(view))


def _headline(view: View, columns: int, roomy: bool) -> RenderableType:
    words = view.headline("en" if view.language == "zh" else None)
    # A title too long for large letters is cut to the alert's short form; the notes give it whole.
    choices = (
        (words, view.alerts[0].entry.short) if view.stopped else (words, words.removeprefix("SHOW THE "))
    )
    drawn = (large(text, scale) for text in choices for scale in (2, 1))
    rows = next((rows for rows in drawn if roomy and len(rows[0]) <= columns), [words])
    style = _STYLES.get(view.step, "bright_white on grey7")
    return Padding(Align.center(Text("\n".join(rows), no_wrap=True)), (1, 0), style=style)


def _hand(name: str, hand: HandView, colour: str, roomy: bool) -> RenderableType:
    total = "" if hand.total is None else str(hand.total)
    label = Text(f" {name} {total} ".replace("  ", " "), f"bold bright_white on {colour}")
    if not roomy:
        return Group(label, Text(" ".join(card or "##" for card in hand.cards), "bold"))
    faces = [_card(card) for card in hand.cards]
    rows = [Text(" ").join(face[row] for face in faces) for row in range(HEIGHT)]
    for row, figure in zip(rows, large(total), strict=True):
        row.append(" " * (3 * _CARD_WIDTH + 4 - len(row)) + figure, "bold")
        row.no_wrap = True
    return Group(label, *rows)


def _card(card: str | None) -> list[Text]:
    if card is None:
        return [Text.styled("▒" * _CARD_WIDTH, "grey62 on dark_blue")] * HEIGHT
    ink = "red3" if card[-1] in "HD" else "grey0"
    style = "grey0 on gold1" if card == UNREAD else f"{ink} on bright_white"
    suit = SUIT_SIGNS.get(card[-1], "?")
    return [
        Text.styled(f" {row:^6}{suit if at == HEIGHT - 1 else ' '} ", style)
        for at, row in enumerate(large(card[0].replace("T", "10")))
    ]


def _notes(view: View) -> list[Text]:
    why = "; ".join(view.reasons)
    notes = [Text(in_terms(f"{view.headline()}{' · ' if why else ''}{why}", view.language), "bold")]
    for alert in view.alerts[:2]:
        said = " ".join(filter(None, (f"{alert.entry.title}:", alert.detail, alert.entry.advice)))
        notes.append(Text(in_terms(said, view.language), "bold yellow"))
    extras = ((view.notice, "bold yellow"), (lesson_of(view), "cyan"))
    return notes + [Text(text, style) for text, style in extras if text]
