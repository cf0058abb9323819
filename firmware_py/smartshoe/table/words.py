"""The steps of play, and the words for them in each language."""

import re
from enum import StrEnum
from typing import Literal

from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side

Language = Literal["en", "punto", "zh"]


class Step(StrEnum):
    """What the croupier does next, or the result."""

    BURN_CARD = "burn-card"  # draw and show the card that sets the burn
    BURN = "burn"
    END_BURN = "end-burn"
    PLAYER_CARD = "player-card"
    BANKER_CARD = "banker-card"
    PLAYER_DRAWS = "player-draws"
    BANKER_DRAWS = "banker-draws"
    SHOW = "show"
    DECIDE = "decide"  # a trainee's turn
    PLAYER_WINS = "player-wins"
    BANKER_WINS = "banker-wins"
    TIE = "tie"
    VOID = "void"
    SHOE_ENDED = "shoe-ended"
    STOPPED = "stopped"


# English, then Chinese. The English fits a line of 20 characters.
_HEADLINES = {
    Step.BURN_CARD: ("SHOW THE BURN CARD", "翻开销牌"),
    Step.BURN: ("BURN {left} MORE", "再销 {left} 张"),
    Step.END_BURN: ("BURN DONE: SHOW", "销牌完成，请确认"),
    Step.PLAYER_CARD: ("CARD TO PLAYER", "发闲家牌"),
    Step.BANKER_CARD: ("CARD TO BANKER", "发庄家牌"),
    Step.PLAYER_DRAWS: ("PLAYER DRAWS", "闲家补牌"),
    Step.BANKER_DRAWS: ("BANKER DRAWS", "庄家补牌"),
    Step.SHOW: ("PRESS SHOW", "请开牌"),
    Step.DECIDE: ("YOUR CALL", "请判断"),
    Step.PLAYER_WINS: ("PLAYER WINS {high}-{low}", "闲赢 {high}-{low}"),
    Step.BANKER_WINS: ("BANKER WINS {high}-{low}", "庄赢 {high}-{low}"),
    Step.TIE: ("TIE {high}-{low}", "和局 {high}-{low}"),
    Step.VOID: ("COUP VOID", "本局无效"),
    Step.SHOE_ENDED: ("END OF SHOE", "本靴结束"),
    Step.STOPPED: ("PLAY STOPPED", "暂停"),
}

_PUNTO = {"PLAYER": "PUNTO", "BANKER": "BANCO", "Player": "Punto", "Banker": "Banco"}
# A message puts what somebody typed in quotes.
_TERM = re.compile(rf"""(?<!\w)'.*?'(?!\w)|".*?"|\b(?:{"|".join(_PUNTO)})\b""")


def in_terms(english: str, language: Language) -> str:
    """Put the program's own words into Punto and Banco terms, if the table uses them. Not for names."""
    return (
        _TERM.sub(lambda found: _PUNTO.get(found[0], found[0]), english) if language == "punto" else english
    )


def headline(step: Step, language: Language, **figures: int) -> str:
    english, chinese = _HEADLINES[step]
    return in_terms(chinese if language == "zh" else english, language).format(**figures)


def call(coup: Coup) -> str:
    """The croupier's words for the hit or the result, once four cards are disclosed."""
    player, banker = (str(coup.total(side) or "nothing") for side in Side)
    if coup.due:
        return f"Player has {player}, Banker has {banker}. Card for {coup.due.title()}."
    natural = "natural " if coup.natural else ""
    if coup.winner is Winner.TIE:
        return f"Tie, {natural}{player} all."
    if coup.winner is Winner.PLAYER:
        return f"Player wins, {natural}{player} over {banker}."
    return f"Banker wins, {natural}{banker} over {player}."


def place_name(place: str) -> str:
    """Say a card's place as a croupier would: "P2" is Player's second card."""
    if place == "burn":
        return "the burn card"
    if place.isdigit():
        return f"card {place} of the coup"
    hand = "Player" if place[0] == "P" else "Banker"
    return f"{hand}'s {('first', 'second', 'third')[int(place[1]) - 1]} card"
