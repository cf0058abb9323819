from smartshoe.runtime.countdown import Countdown
from smartshoe.table.inputs import CloseBets
from smartshoe.table.view import View
from tests.inputs.panel import FakeSession


def test_the_end_of_a_countdown_is_told_once():
    session = FakeSession()
    countdown = Countdown(session)
    for until, now in ((None, 5), (20, 19.9), (30, 25), (30, 30), (30, 31), (None, 40)):
        countdown.show(View(bets_until=until), [])
        countdown.poll(now)
        assert session.got == [(CloseBets(by_countdown=True), False)] * (now >= 30)
