"""The number pad at the table: each key is echoed, and nothing happens until Enter."""

import math
from collections.abc import Callable, Sequence

from smartshoe.errors import InputError
from smartshoe.inputs.keymap import PIN_PREFIX, meaning
from smartshoe.table.inputs import Sender
from smartshoe.table.ports import SessionPort
from smartshoe_hardware.keypad import BACKSPACE, ENTER, LOST

LONGEST = 16
FORGET = 15.0  # seconds until a half-typed entry is dropped, so that it cannot join the next
REPLY = 2.0  # seconds for which a reply hides the bottom line
RIGHTS = 30.0
TRIES, LOCKOUT = 5, 60.0


class NumberPad:
    def __init__(
        self,
        session: SessionPort,
        echo: Callable[[Sequence[str]], None],
        sound: Callable[[str], None],
        key_is_on: Callable[[], bool],
        role_of_pin: Callable[[str], str | None],
    ) -> None:
        self._session, self._echo, self._sound, self._key_is_on = session, echo, sound, key_is_on
        self._role_of_pin = role_of_pin
        self._entry = ""
        self._expires = math.inf
        self._rights_until = self._locked_until = -math.inf
        self._wrong_pins = 0

    def press(self, key: str, now: float) -> None:
        self.tick(now)
        self._sound("click")
        if key == ENTER:
            entry, self._entry = self._entry, ""
            self._say(self._enter(entry, now) if entry else (), now + REPLY)
            return
        if key == BACKSPACE:
            self._entry = self._entry[:-1]
        else:
            # What follows a missed key must not pass for a whole entry.
            self._entry = (self._entry + ("?" if key == LOST else key))[:LONGEST]
        self._say(self._prompts(), now + FORGET)

    def tick(self, now: float) -> None:
        if now >= self._expires:
            self.forget()

    def forget(self) -> None:
        self._entry = ""
        self._say((), math.inf)

    def _say(self, wordings: Sequence[str], until: float) -> None:
        self._expires = until
        self._echo(wordings)

    def _prompts(self) -> Sequence[str]:
        entry = self._entry
        stray, prefix, pin = entry.partition(PIN_PREFIX)
        if prefix:
            # After a stray key the entry means nothing, but the PIN is still being typed in public.
            return ("> NOT UNDERSTOOD", "KEYS?") if stray else (f"> PIN {'*' * len(pin)}", "PIN")
        if meant := meaning(entry):
            return *(f"> {text}" for text in meant.echo), meant.echo[-1]
        return (f"> {entry}_", entry[-5:]) if entry else ()

    def _enter(self, entry: str, now: float) -> Sequence[str]:
        if entry.startswith(PIN_PREFIX):
            return self._check_pin(entry.removeprefix(PIN_PREFIX), now)
        meant = meaning(entry)
        if meant is None:
            self._sound("refusal")
            return "NOT UNDERSTOOD", "KEYS?"
        supervisor, self._rights_until = self._key_is_on() or now < self._rights_until, -math.inf
        events = self._session.submit(meant.action, Sender("keypad", supervisor))
        return ("NOT ACCEPTED", "NO") if any(event["event"] == "refused" for event in events) else ()

    def _check_pin(self, pin: str, now: float) -> Sequence[str]:
        if now < self._locked_until:
            self._sound("refusal")
            return "WAIT A MINUTE", "WAIT"
        try:
            right = self._role_of_pin(pin) == "supervisor"
        except InputError:
            return "PIN FILE DAMAGED", "PIN?"
        self._wrong_pins = 0 if right else self._wrong_pins + 1
        if right:
            self._rights_until = now + RIGHTS
            return "SUPERVISOR", "OK"
        if self._wrong_pins >= TRIES:
            self._locked_until = now + LOCKOUT
        self._sound("refusal")
        return "WRONG PIN", "NO"
