"""What each kind of display says for a view. Pure."""

from collections.abc import Sequence

from smartshoe.table.alerts import Alert
from smartshoe.table.events import Event
from smartshoe.table.view import HandView, View
from smartshoe.table.words import Language, Step, in_terms
from smartshoe_hardware.displays.characters import COLUMNS, SIGN_COLUMNS, SignColour, cells

FACE_DOWN = "#"

# These ask the croupier to compare the hands with the felt, so the hands take the place of the hint.
_ABOUT_THE_HANDS = {"resumed", "check-hands", "mismatch"}

_CHINESE = {
    "NAT": "天牌", "LAST": "末局", "NO BET": "免注", "SIM": "模拟", "NOT ACCEPTED": "操作无效",
    "BURN CARD": "销牌", "KEY IN": "请输入", "P": "闲", "B": "庄", "SHOE": "靴", "COUP": "局",
    "TRAIN": "练习", "CUT": "切牌",
}  # fmt: skip

# For a step: the wording for a sign of 13 letters, then shorter ones for a matrix. {score} is like 7-5.
_BRIEF = {
    Step.BURN_CARD: ("BURN CARD", "BURN"),
    Step.BURN: ("BURN {left} MORE", "BURN {left}", "BRN {left}", "X {left}"),
    Step.END_BURN: ("BURN DONE", "SHOW"),
    Step.PLAYER_CARD: ("DEAL PLAYER", "DEAL P", "TO P"),
    Step.BANKER_CARD: ("DEAL BANKER", "DEAL B", "TO B"),
    Step.PLAYER_DRAWS: ("PLAYER DRAWS", "P DRAWS", "P HIT"),
    Step.BANKER_DRAWS: ("BANKER DRAWS", "B DRAWS", "B HIT"),
    Step.SHOW: ("PRESS SHOW", "SHOW"),
    Step.DECIDE: ("YOUR CALL", "CALL"),
    Step.PLAYER_WINS: ("PLAYER WINS {score}", "PLAYER WINS", "P WINS {score}", "P WINS", "P WIN"),
    Step.BANKER_WINS: ("BANKER WINS {score}", "BANKER WINS", "B WINS {score}", "B WINS", "B WIN"),
    Step.TIE: ("TIE {score}", "TIE"),
    Step.VOID: ("COUP VOID", "VOID"),
    Step.SHOE_ENDED: ("END OF SHOE", "END"),
}
_DRAWN_RESULTS = {Step.PLAYER_WINS: "闲", Step.BANKER_WINS: "庄", Step.TIE: "和"}
# As on a scoreboard, as far as a three-colour sign goes: it has no blue for Player.
_COLOURS: dict[Step, SignColour] = {Step.BANKER_WINS: "red", Step.BANKER_DRAWS: "red", Step.TIE: "green"}


def two_lines(view: View, events: Sequence[Event], language: Language) -> tuple[str, str]:
    """Above, what to do or who won. Below, each hand's cards in order, with its total."""

    def say(english: str) -> str:
        return _CHINESE[english] if language == "zh" else english

    top = view.headline(language)
    hands = f"{_hand(say('P'), view.player)}  {_hand(say('B'), view.banker)}"
    dealt = bool(view.player.cards)
    if view.stopped:
        alert = view.alerts[0]
        if alert.kind in _ABOUT_THE_HANDS and dealt:
            return "RESTART: CHECK HANDS" if alert.kind == "resumed" and language != "zh" else top, hands
        if alert.kind == "unreadable" and alert.subject:
            return top, f"{say('KEY IN')} {_place(alert, language)}"
        return top, alert.entry.hint

    marks = {
        say("TRAIN"): view.mode == "training",
        "!": bool(view.alerts),
        say("NO BET"): view.no_bet,
        say("LAST"): view.last_coup,
        say("CUT"): view.next_is_last,
        say("NAT"): view.natural,
        say("SIM"): view.simulated,
    }
    for mark, applies in marks.items():
        if applies and cells(f"{top} {mark}") <= COLUMNS:
            top += f" {mark}"
    raised = {event["kind"] for event in events if event["event"] == "alert"}
    news = [alert for alert in view.alerts if alert.kind in raised or not dealt]
    if view.winner is not None:
        return top, hands  # nothing may hide the cards of a result
    if view.notice:
        return top, say("NOT ACCEPTED")
    if news:
        return top, news[0].entry.chinese if language == "zh" else news[0].entry.title
    if dealt:
        return top, hands
    if view.burn_card and view.step in (Step.BURN, Step.END_BURN):
        return top, f"{say('BURN CARD')} {view.burn_card.rstrip('?')}"
    return top, f"{say('SHOE')} {view.shoe} {say('COUP')} {view.number}"


def _hand(letter: str, hand: HandView) -> str:
    ranks = " ".join(card[0] if card else FACE_DOWN for card in hand.cards)
    total = f"={hand.total}" if hand.cards and hand.total is not None else ""
    text = f"{letter}{' ' * (2 - cells(letter))}{ranks}{total}"
    return text + " " * (9 - cells(text))


def _place(alert: Alert, language: Language) -> str:
    place = alert.subject
    if place == "burn":
        return "销牌" if language == "zh" else "BURN CARD"
    if place.isdigit():
        return f"第{place}张" if language == "zh" else f"CARD {place}"
    if language == "zh":
        return f"{_CHINESE[place[0]]}家第{place[1]}张"
    return in_terms(f"{'PLAYER' if place[0] == 'P' else 'BANKER'} CARD {place[1]}", language)


def wordings(view: View, language: Language) -> list[str]:
    """One message at several lengths, longest first. The last fits four modules of a matrix."""
    if view.stopped:
        return [view.alerts[0].entry.title, view.alerts[0].entry.short]
    low, high = sorted((view.player.total or 0, view.banker.total or 0))
    if language == "zh" and view.step in _DRAWN_RESULTS:
        return [f"{_DRAWN_RESULTS[view.step]} {high}-{low}"]
    return [
        in_terms(text, language).format(left=view.burn_left, score=f"{high}-{low}")
        for text in _BRIEF[view.step]
    ]


def sign(view: View, language: Language) -> tuple[str, SignColour]:
    text = next(text for text in wordings(view, language) if len(text) <= SIGN_COLUMNS)
    return text, _COLOURS.get(view.step, "amber")
