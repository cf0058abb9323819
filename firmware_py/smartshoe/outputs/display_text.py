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
    "NAT": "天牌", "LAST": "末局", "SIM": "模拟", "NOT ACCEPTED": "操作无效",
    "BURN CARD": "销牌", "KEY IN": "请输入", "P": "闲", "B": "庄", "SHOE": "靴", "COUP": "局",
    "TRAIN": "练习", "CUT": "切牌", "!": "!", "SEAT {}": "{}号位", "P TO": "闲给", "NEXT NO BETS": "下局免注",
    "BETS OPEN": "请下注", "OPEN": "下注", "NO MORE BETS": "停止下注", "CLOSED": "停注", "NO BETS": "免注",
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
        return _say(english, language)

    hands = f"{_hand(say('P'), view.player)}  {_hand(say('B'), view.banker)}"
    dealt = bool(view.player.cards)
    if view.stopped:
        alert, top = view.alerts[0], view.headline(language)
        if alert.kind in _ABOUT_THE_HANDS and dealt:
            return "RESTART: CHECK HANDS" if alert.kind == "resumed" and language != "zh" else top, hands
        if alert.kind == "unreadable" and alert.subject:
            return top, f"{say('KEY IN')} {_place(alert, language)}"
        return top, alert.entry.hint

    top = _top(view, language)
    raised = {event["kind"] for event in events if event["event"] == "alert"}
    news = [alert for alert in view.alerts if alert.kind in raised or not dealt]
    if view.winner is None:  # nothing may hide the cards of a result
        if view.notice:
            return top, view.brief_notice if view.brief_notice and language != "zh" else say("NOT ACCEPTED")
        if news:
            return top, news[0].entry.chinese if language == "zh" else news[0].entry.title
    if view.burn_card and view.step in (Step.BURN, Step.END_BURN):
        return top, f"{say('BURN CARD')} {view.burn_card.rstrip('?')}"
    notes = _notes(view, language, top)
    # A result's totals are on the top line, and hidden hands have none, so the cards can close up.
    if notes and (view.winner or view.player.total is None):
        ranks = [
            say(letter) + "".join(_ranks(hand)) for letter, hand in (("P", view.player), ("B", view.banker))
        ]
        lines = [" ".join([*(ranks if dealt else ()), note]) for note in notes]
        return top, next((line for line in lines if cells(line) <= COLUMNS), hands)
    return top, hands if dealt else f"{say('SHOE')} {view.shoe} {say('COUP')} {view.number}"


def _say(english: str, language: Language) -> str:
    return _CHINESE[english] if language == "zh" else english


def _seat(seat: int, language: Language) -> str:
    return _say("SEAT {}", language).format(seat)


def _top(view: View, language: Language) -> str:
    """The headline gives way to NO BETS, or to the seat that is to deal. Other marks go in if they fit."""
    top = view.headline(language)
    holder = _seat(view.holder, language) if view.holder and not view.closed else ""
    if must := _say("NO BETS", language) if view.no_bet else holder:
        shorter = [] if language == "zh" else _brief(view, language)
        top = next((f"{text} {must}" for text in (top, *shorter) if cells(f"{text} {must}") <= COLUMNS), top)
    if view.closed and view.unplaced and cells(waiting := f"{top} +{view.unplaced}") <= COLUMNS:
        top = waiting
    marks = {
        "TRAIN": view.mode == "training",
        "!": bool(view.alerts),
        "LAST": view.last_coup,
        "CUT": view.next_is_last or (view.cut_card_out and not (view.closed or view.last_coup)),
        "NAT": view.natural,
        "SIM": view.simulated,
    }
    for mark, applies in marks.items():
        if applies and cells(marked := f"{top} {_say(mark, language)}") <= COLUMNS:
            top = marked
    return top


def _notes(view: View, language: Language, top: str) -> list[str]:
    """What the bottom line adds about the bets and the shoe, the fullest wording first."""
    bets = []
    if view.next_is_no_bet:
        # Without NEXT, it would tell the croupier not to pay the result above it.
        bets = [_say("NEXT NO BETS", language), "NEXT NO BET", "NEXT NOBET"]
    elif view.round_control and (view.betting_open or view.no_more_bets):
        words = ("BETS OPEN", "OPEN") if view.betting_open else ("NO MORE BETS", "CLOSED")
        bets = [_say(one, language) for one in words]
    seats = []
    if view.holder and not view.shoe_ended:
        holder = "" if (seat := _seat(view.holder, language)) in top else seat
        to = view.player_cards_to
        cards = (
            [f"{_say('P TO', language)} {_seat(to, language)}", f"{_say('P', language)}>{to}"] if to else []
        )
        seats = [note for one in (*cards, "") if (note := f"{holder} {one}".strip())]
    return [*(f"{seat} {bet}" for seat in seats for bet in bets), *bets, *seats]


def _ranks(hand: HandView) -> list[str]:
    return [card[0] if card else FACE_DOWN for card in hand.cards]


def _hand(letter: str, hand: HandView) -> str:
    ranks = " ".join(_ranks(hand))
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
    if language == "zh" and view.step in _DRAWN_RESULTS:
        return [f"{_DRAWN_RESULTS[view.step]} {_score(view)}"]
    brief = _brief(view, language)
    if not view.no_bet:
        return brief
    # The first four cards go by turns, so there the smallest matrix can spare its prompt.
    opening = view.step in (Step.PLAYER_CARD, Step.BANKER_CARD)
    return [*(f"{text} NO BETS" for text in brief), *(("NO BETS", "NOBET") if opening else brief)]


def _score(view: View) -> str:
    low, high = sorted((view.player.total or 0, view.banker.total or 0))
    return f"{high}-{low}"


def _brief(view: View, language: Language) -> list[str]:
    texts = _BRIEF[view.step]
    return [in_terms(text, language).format(left=view.burn_left, score=_score(view)) for text in texts]


def sign(view: View, language: Language) -> tuple[str, SignColour]:
    text = next(text for text in wordings(view, language) if len(text) <= SIGN_COLUMNS)
    return text, _COLOURS.get(view.step, "amber")
