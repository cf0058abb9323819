"""A view as a picture for the terminal. Pure."""

from rich.align import Align
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from smartshoe.game.cards import SUIT_SIGNS
from smartshoe.outputs.terminal.letters import HEIGHT, large
from smartshoe.outputs.terminal.lines import lesson_of, tags, what_to_do
from smartshoe.table.view import UNREAD, HandView, View
from smartshoe.table.words import Step, in_terms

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
_SMALLEST = (76, 22)


def picture(view: View, columns: int, rows: int) -> Group:
    pay_list = [Text(in_terms(line["words"], view.language)) for line in (view.seats or {}).get("plain", ())]
    roomy = columns >= _SMALLEST[0] and rows - len(pay_list) >= _SMALLEST[1]
    marks = (in_terms(tag, view.language) for tag in tags(view))
    heading = " · ".join((view.table, f"shoe {view.shoe}", f"coup {view.number}", *marks))
    hands = Table.grid(expand=True)
    for _ in range(2):
        hands.add_column(ratio=1)
    sides = (("PLAYER", view.player, PLAYER), ("BANKER", view.banker, BANKER))
    hands.add_row(
        *(_hand(in_terms(name, view.language), hand, colour, roomy) for name, hand, colour in sides)
    )
    # A lesson's mistakes need the room.
    felt = [] if view.training and view.training.get("finished") else [hands]
    return Group(Text(heading, "bold"), _headline(view, columns, roomy), *felt, *_notes(view), *pay_list)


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
    label = Text(f" {name} {total}", f"bold bright_white on {colour}", justify="left")
    if not roomy:
        return Group(label, Text(" ".join(card or "##" for card in hand.cards), "bold"))
    faces = [_card(card) for card in hand.cards]
    rows = [Text(" ").join(face[row] for face in faces) for row in range(HEIGHT + 2)]
    for row, figure in zip(rows[1:-1], large(total), strict=True):
        row.append(" " * (3 * _CARD_WIDTH + 4 - len(row)) + figure, "bold")
        row.no_wrap = True
    return Group(label, *rows)


def _card(card: str | None) -> list[Text]:
    if card is None:
        ink, paper, rows = "grey62", "dark_blue", [" " + "▒" * (_CARD_WIDTH - 2) + " "] * HEIGHT
    else:
        ink, paper = "red3" if card[-1] in "HD" else "grey0", "gold1" if card == UNREAD else "bright_white"
        marks = SUIT_SIGNS.get(card[1:], " ").rjust(HEIGHT)
        figure = large(card[0].replace("T", "10"))
        rows = [f" {row:^6}{mark} " for row, mark in zip(figure, marks, strict=True)]
    top, bottom = (Text.styled(edge * _CARD_WIDTH, paper) for edge in "▄▀")
    return [top, *(Text.styled(row, f"{ink} on {paper}") for row in rows), bottom]


def _notes(view: View) -> list[Text]:
    why = "; ".join(view.reasons)
    notes = [Text(in_terms(f"{view.headline()}{' · ' if why else ''}{why}", view.language), "bold")]
    for alert in view.alerts[:2]:
        title = "" if view.stopped and alert is view.alerts[0] else f"{alert.entry.title}: "
        notes.append(Text(title + what_to_do(alert, view.language), "bold gold1"))
    extras = ((in_terms(view.notice or "", view.language), "bold gold1"), (lesson_of(view), "cyan"))
    return notes + [Text(text, style) for text, style in extras if text]
