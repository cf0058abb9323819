"""Typed cards and actions: the words of a cards file, and of the terminal."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import Literal

from smartshoe.errors import InputError
from smartshoe.game.amounts import ZERO, parse_amount
from smartshoe.game.cards import Card
from smartshoe.game.coup import Winner
from smartshoe.table import inputs as i

LONGEST_WORD = 200

HELP = """\
7D 10h ?         a card; ? is one that could not be read
show cut new     disclose; the cut card; a new shoe
undo void clear  take back the last input; void the coup; answer an alert
key:7D           the unread card (key:none if it was no card, key:7D+8S if two)
fix:P2:7D        correct Player's second card (places are P1-P3 and B1-B3)
insert:B1:7D     put in a card that was missed; remove:B1 takes one out
                 add :last to fix, insert, remove or void for the coup before
mismatch         the result is not the felt's
exposed burn     the last card drawn was seen; burn it (or exposed:P1, burn:P1)
bet:3:banco:175  a bet; also settle:3 leave:3 pass nobet
dealer:"Anna K"  a change of dealer; one word needs no quotes
open close       bets open; no more bets (with round control)
ruling:2:31:TEXT a note on shoe 2, coup 31, to the end of the line"""

# Besides spaces, commas and semicolons: a spreadsheet's quotes, stray byte-order marks, DOS's end of file.
_GAPS = r" \t\v\f\x1c-\x1f\x85\u1680\u2028\u2029,;\"“”、\ufeff\u200b\x1a"
_LETTER = rf"[^{_GAPS}#\r\n]"
# A spreadsheet doubles the quotes within a cell. A name may itself begin with an apostrophe, as 't Hart does.
_QUOTED_NAME = r"""dealer:(?:["“”„«]+([^"“”»\r\n]*)["“”»]+|['‘]([^:\r\n]*?)['’])"""
_TOKEN = re.compile(
    rf"""(?P<gap>[{_GAPS}]*)
    (?: (?P<end>\r\n?|\n) | (?P<comment>\#[^\r\n]*) | \Z | (?P<word>
        ruling:[^#\r\n]*
        | {_QUOTED_NAME}(?!{_LETTER}) | dealer:["“”„«][^\r\n]* | dealer:['‘][^:\r\n]*\Z
        # A comma between a bet's digits is the amount's, or "1,5" would be a bet of 1 and then a five.
        | (?:bet|settle):{_LETTER}* (?:(?<=\d),[\d.]+(?!{_LETTER}))* (?:,\Z)?
        | {_LETTER}+
    ))""",
    re.IGNORECASE | re.VERBOSE,
)
_LINE_END = re.compile(r" *[#\r\n]")
_BARE_NAME = re.compile(rf"(?!{_QUOTED_NAME}\Z)dealer(:.+)?", re.IGNORECASE)
# A word, and the card that might instead be the rest of it: an amount's thousands, a seat, a sum or a place.
_RUN_ON = re.compile(
    r"(bet:.*|settle:.*:.*)\d k|(pass|settle:\d+) ([2-9]|10)|(exposed|burn) [2-6]", re.IGNORECASE
)
_OPEN_ENDED = ("dealer", "bet:", "settle:", "pass", "exposed", "burn")

_ACTIONS: dict[str, i.Input] = {
    "?": i.Drawn(None),
    "show": i.Show(),
    "cut": i.Cut(),
    "new": i.NewShoe(),
    "undo": i.Undo(),
    "void": i.Void(),
    "void:last": i.Void(last=True),
    "clear": i.Clear(),
    "key:none": i.Key(()),
    "pushback": i.Drawn(None, travel="back"),
    "mismatch": i.Report("mismatch"),
    "exposed": i.Report("exposed"),
    "burn": i.BurnCard(),
    "nobet": i.NoBet(),
    "open": i.OpenBets(),
    "close": i.CloseBets(),
    "dealer": i.ChangeDealer(),
    "pass": i.PassShoe(),
}
# Outside training these are no words, so a file with "Player" and "Banker" columns is not misread.
_TRAINEES: dict[str, i.Input] = {
    "stand": i.Stand(),
    "punto": i.Call(Winner.PLAYER),
    "banco": i.Call(Winner.BANKER),
    "begin": i.BeginLesson(),
    "end": i.EndLesson(),
    **{winner.value: i.Call(winner) for winner in Winner},
}
_MENDS: dict[str, Literal["correct", "insert", "remove"]] = {
    "fix": "correct",
    "insert": "insert",
    "remove": "remove",
}
_EXAMPLES = {
    "key": "key:7D",
    "fix": "fix:P2:7D (places are P1 to B3)",
    "insert": "insert:P2:7D",
    "remove": "remove:P2",
    "exposed": "exposed or exposed:P1",
    "burn": "burn or burn:P1",
    "bet": "bet:3:banco:175",
    "settle": "settle:3",
    "leave": "leave:3",
    "ruling": "ruling:2:31:TEXT",
    "dealer": 'dealer:Anna or dealer:"Anna K"',
}


def _mend(verb: str, place: str, card: str | None, last: str | None) -> i.Input:
    if (card is None) != (verb.lower() == "remove"):
        raise InputError("write fix:P2:7D, insert:P2:7D or remove:P2")
    return i.Mend(_MENDS[verb.lower()], place.upper(), Card.parse(card) if card else None, bool(last))


def _amount(text: str) -> Decimal:
    if re.search(r",\d{1,2}$", text):
        raise InputError(
            f"{text!r} may be an amount and a card: use a decimal point, or a space after the comma"
        )
    return parse_amount(text)


def _settle(seat: str, amount: str | None) -> i.Input:
    return i.SettleCommission(int(seat), _amount(amount) if amount else None)


def _bet(seat: str, bet: str | None, amount: str) -> i.Input:
    return i.PlaceBet(int(seat), bet, ZERO if amount == "0" else _amount(amount))


def _dealer(name: str) -> i.Input:
    if "\ufffd" in name:
        raise InputError(f"the name {name!r} has lost letters: give the text's code page with --encoding")
    return i.ChangeDealer(" ".join(name.split()))


_FORMS: dict[str, Callable[..., i.Input]] = {
    r"key:([^+]+(?:\+[^+]+)?)": lambda cards: i.Key(tuple(map(Card.parse, cards.split("+")))),
    r"(fix|insert|remove):([pb][1-3]|[1-9][0-9]?)(?::(?!last)([^:]+))?(:last)?": _mend,
    r"exposed:([pb][1-3]|[1-9][0-9]?)": lambda place: i.Report("exposed", place.upper()),
    r"burn:([pb][1-3]|[1-9][0-9]?)": lambda place: i.BurnCard(place.upper()),
    r"bet:([0-9]{1,2})(?::([^:]+))?:([^:]+)": _bet,
    r"settle:([0-9]{1,2})(?::([^:]+))?": _settle,
    r"leave:([0-9]{1,2})": lambda seat: i.LeaveSeat(int(seat)),
    r"pass:([0-9]{1,2})": lambda seat: i.PassShoe(int(seat)),
    _QUOTED_NAME: lambda double, single: _dealer(double or single or ""),
    r"dealer:([^\"“”„«].*)": lambda name: _dealer(name.replace("_", " ")),
    r"ruling:([0-9]{1,9}):([0-9]{1,9}):(.+)": lambda shoe, coup, text: i.Ruling(int(shoe), int(coup), text),
}


def parse_word(word: str, training: bool = False) -> i.Input:
    if len(word) > LONGEST_WORD:
        raise InputError(f"a word is over {LONGEST_WORD} characters long: part the cards with spaces")
    if "\n" in word:
        raise InputError(_two_readings(*word.split("\n")))
    if action := _ACTIONS.get(word.lower()) or (training and _TRAINEES.get(word.lower())):
        return action
    for form, build in _FORMS.items() if ":" in word else ():
        if match := re.fullmatch(form, word, re.IGNORECASE):
            return build(*match.groups())
    try:
        return i.Drawn(Card.parse(word))
    except InputError:
        raise InputError(f"{word[:30]!r} is not a card or an action: {_advice(word.lower())}") from None


def _two_readings(first: str, second: str) -> str:
    verb, _, name = first.partition(":")
    if verb.lower() == "dealer":
        whole, apart = 'dealer:"' + f'{name} {second}"'.lstrip(), f'dealer:"{name}" {second}'
    else:
        whole, apart = first + ("" if second in "kK" else ":") + second, f"{first}; {second}"
    return f"'{first} {second}' may be one word or two: write {whole} for one, or {apart} for two"


def _advice(word: str) -> str:
    verb = word.partition(":")[0]
    if verb == "dealer":
        return f"write it like {_EXAMPLES[verb]}, with both quotation marks and then a space"
    if verb in _EXAMPLES:
        return f"write it like {_EXAMPLES[verb]}, with no spaces"
    if near := difflib.get_close_matches(verb, [*_ACTIONS, *_EXAMPLES], 1, 0.75):
        return f"perhaps {_EXAMPLES.get(near[0], near[0])}"
    return "write cards like 7D or 10h, and put # before a title or comment"


def _runs_on(previous: str, gap: str, word: str, following: str) -> bool:
    """Whether a word might be the rest of the one before. Any gap but spaces says that it is not."""
    spaced = not gap.rstrip('"“').strip(" ")  # quotes that only open, as in Anna "K", part nothing
    if not _BARE_NAME.fullmatch(previous):
        return spaced and bool(_RUN_ON.fullmatch(f"{previous} {word}"))
    if re.fullmatch(r"[AKQJT]", word, re.IGNORECASE):  # an initial, also as in "Smith, J"
        ends = following.startswith(" ") or _LINE_END.match(following)
        in_a_row_of_cells = following.startswith(",") or (gap == "," and not ends)
        return spaced or ((gap == "," or gap.startswith(", ")) and not in_a_row_of_cells)
    if re.fullmatch(r"[AKQJT][SHDC]", word, re.IGNORECASE):  # a card, unless it is "Lim Ah" or "Mary JD"
        return spaced and (word in ("Ah", "As", "Ad") or bool(_LINE_END.match(following)))
    return spaced and (word.isdigit() or (word.istitle() and word[:2].isalpha() and ":" not in word))


def words(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each word with its line, as soon as the text that has arrived completes it.

    One that might be the rest of the word before comes joined to it by a line end, to be refused.
    """
    line, pending, previous = 1, "", ""
    for piece in chain(pieces, "\n"):
        text = unicodedata.normalize("NFKC", pending + piece)
        for token in _TOKEN.finditer(text):
            gap, word, end = token["gap"], token["word"] or "", token.end()
            if end == len(text) and token["end"] in (None, "\r") and len(word) <= LONGEST_WORD:
                pending = gap[:LONGEST_WORD] + ("#" if token["comment"] else token["end"] or word)
                break
            if token["end"]:
                line, previous = line + 1, ""
            elif word and not (line == 1 and re.fullmatch(r"sep=.?", word)):  # Excel's hint
                doubtful = previous and _runs_on(previous, gap, word, text[end : end + LONGEST_WORD])
                yield line, f"{previous}\n{word}" if doubtful else word
                previous = word if word.lower().startswith(_OPEN_ENDED) else ""


def parse(pieces: Iterable[str], name: str, training: bool = False) -> Iterator[i.Input]:
    for line, word in words(pieces):
        try:
            yield parse_word(word, training)
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}.") from None
