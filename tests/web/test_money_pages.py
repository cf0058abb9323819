"""Bets, pay lists and voided coups in a real browser, at a tablet's size."""

from dataclasses import replace

from playwright.sync_api import expect

from smartshoe.game.bets import MoneySettings
from smartshoe.journal.store import Journal
from smartshoe.table.house import HouseSettings
from tests.web.browser import browser, enter_pin, open_page, tap  # noqa: F401
from tests.web.served import CROUPIER, SUPERVISOR, TABLE, serve

# ruff: noqa: F811

MONEY = MoneySettings(commission_taken="marked", maximum=5000, player_dealt=True)


def test_a_corrected_result_rests_on_both_pages_with_every_seats_payment_in_view(open_page):
    with serve(replace(TABLE, money=MONEY)) as table:
        board, console = (
            open_page(table.url, 1280, 720),
            open_page(f"{table.url}/console#pin={CROUPIER}", 1024, 768),
        )
        table.type("4S 4H 4D 4C show")
        expect(board.locator(".big_road .pair")).to_have_count(2)
        expect(board.locator(".coming")).to_have_text("Place your bets")
        table.type(" ".join(f"bet:{seat}:{bet}:{175 * seat}" for seat in range(1, 15) for bet in ("b", "p")))
        expect(board.locator(".seat-role")).to_have_text(["Holds the shoeSeat 1", "Player's cardsSeat 14"])
        table.type("2h 7s 3d Kc show 4h show fix:P2:4d clear")
        expect(board.locator(".verdict strong")).to_have_text("BANKER WINS")
        expect(board.locator(".coming p")).to_have_text(["No bets on the next coup", "Cards waiting: 1"])
        expect(console.locator("#play .if-paid")).to_have_count(28)
        for line in console.locator("#play .line").all():
            expect(line).to_be_in_viewport(ratio=0.99)
        table.deal("9S")
        expect(console.locator(".line")).to_have_count(0)


def test_a_refused_bet_keeps_its_entry_and_commission_is_paid_in_part(open_page):
    rules = replace(
        TABLE, money=MONEY, house=HouseSettings(burn="none", round_control=True, betting_seconds=600)
    )
    with serve(rules) as table:
        board, console = open_page(table.url), open_page(f"{table.url}/console#pin={CROUPIER}", 1024, 768)
        tap(console, "Seats")
        tap(console, "Open the bets", "#seats")
        expect(board.locator(".coming b")).not_to_have_text("600")
        console.locator("[data-seat='1']").click()
        console.get_by_label("Stake").fill("17500")
        tap(console, "Place the bet")
        expect(console.locator("#sheet .problem")).to_contain_text("over the maximum")
        tap(console, "Delete")
        tap(console, "Place the bet")
        expect(console.locator("[data-seat='1']")).to_contain_text("Banker 1,750")
        tap(console, "No more bets", "#seats")
        expect(board.locator(".verdict")).to_have_text("No more bets")
        table.type("cut 7H 4D 9S 5H show")
        expect(console.locator("[data-seat='1']")).to_contain_text("Owes 87.50")
        console.locator("[data-seat='1']").click()
        tap(console, "Part of it is settled")
        console.get_by_label("Amount").fill("50")
        tap(console, "Record the payment")
        expect(console.locator("#sheet")).to_be_hidden()
        tap(console, "Table")
        expect(console.locator(".commission-due")).to_contain_text("Seat 1: Owes 37.50")


def test_a_named_card_is_exposed_and_burned(open_page):
    with serve() as table:
        console = open_page(f"{table.url}/console#pin={SUPERVISOR}", 1024, 768)
        table.deal("7H QD 4D")
        expect(console.locator(".card.back")).to_have_count(3)
        for action in ("A card was exposed", "Burn a card"):
            tap(console, "More")
            tap(console, action, "#sheet")
            tap(console, "Banker's card 1", "#sheet")
            expect(console.locator("#step")).to_contain_text(
                "EXPOSED" if "exposed" in action else "CARD TO PLAYER"
            )
        table.deal("9S 5H show")
        expect(console.locator("#step")).to_contain_text("BANKER WINS 9-6")


def test_a_voided_coup_opens_with_its_disclosed_cards_and_a_failed_save_is_told(open_page, tmp_path):
    journal = Journal.open(tmp_path / "journal")
    with serve(journal=journal) as table:
        table.type("7H 4D 9S 4H show fix:B2:5H 4C KH 9C 2H show 8D void")
        console = open_page(f"{table.url}/console#pin={CROUPIER}", 1024, 768)
        tap(console, "Supervisor")
        enter_pin(console, SUPERVISOR)
        tap(console, "Open")
        expect(console.locator("[data-coup='1']")).to_contain_text("Corrected")
        tap(console, "Pictures", ".voided")
        faces = console.locator(".pictures .card").evaluate_all("all => all.map(card => card.dataset.card)")
        assert faces == ["4C", "KH", "9C", "2H", None]
        expect(console.get_by_role("button", name="Save a report")).to_be_in_viewport(ratio=1)
        with console.expect_download() as saving:
            tap(console, "Save a report")
        assert "No result stands" in saving.value.path().read_text("utf-8")
        console.route("**/report", lambda route: route.abort())
        tap(console, "Save a report")
        expect(console.locator("#sheet .problem")).to_have_text("Not saved: The device did not answer.")
