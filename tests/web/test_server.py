import asyncio
import socket
import time
from contextlib import ExitStack

import aiohttp
import pytest
from aiohttp import web

from smartshoe.config.web import Address, parse_address
from smartshoe.errors import InputError
from smartshoe.web import guards, push
from smartshoe.web import server as server_module
from smartshoe.web.guards import Guard, Refusal, read_json
from smartshoe.web.server import Server
from tests.web.served import fetch


@pytest.fixture
def server():
    async def echo(request):
        return web.json_response(await read_json(request))

    with Server(Address(port=0), names=["Table7.Casino.example"]) as server:
        server.post("/echo", echo)
        server.live = server.channel("/live")
        server.start()
        yield server


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("8081", ("127.0.0.1", 8081)),
        (":8081", ("127.0.0.1", 8081)),
        ("0.0.0.0:80", ("0.0.0.0", 80)),
        ("localhost", ("localhost", 8080)),
        ("[::1]:9000", ("::1", 9000)),
        (" HTTP://127.0.0.1:9000/ ", ("127.0.0.1", 9000)),
    ],
)
def test_addresses(text, address):
    assert parse_address(text) == address


@pytest.mark.parametrize("text", ["", "70000", "host:port", "a:1:2", "127.0.0.1:-1", "https://a:1", "²"])
def test_a_bad_address_says_how_to_write_one(text):
    with pytest.raises(InputError, match="HOST:PORT"):
        parse_address(text)


def test_a_taken_port_is_an_error_unless_any_will_do(server):
    with pytest.raises(InputError, match="port is in use"):
        Server(server.address)
    with Server(server.address, or_any_port=True) as other:
        assert other.address.port != server.address.port


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("shoe.local", 200),
        ("table7.casino.example:80", 200),
        ("other.example", 403),
        ("127.0.0.1.other.example", 403),
    ],
)
def test_only_its_own_names_are_answered(server, host, status):
    assert fetch(server.address, "/echo", {}, Host=host).status == status


def test_another_sites_page_can_neither_post_nor_listen(server):
    assert fetch(server.address, "/echo", {}, Origin=server.url).status == 200
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert fetch(server.address, "/echo", {}, Origin=origin).status == 403
        assert fetch(server.address, "/live", Origin=origin).status == 403
    assert fetch(server.address, "/echo", {}, Content_Type="text/plain").status == 415
    headers = fetch(server.address, "/static/base.css").headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"[1]", 400), (b"\xff\xfe\xfd", 400), (b"[" * 4000, 400), (b" " * 5000, 413)],
)
def test_bad_bodies(server, body, status):
    answer = fetch(server.address, "/echo", body)
    assert answer.status == status and answer.body["error"]


def test_only_the_static_folder_is_served(server):
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/static/"):
        assert fetch(server.address, path).status in (403, 404)


def test_each_address_has_its_own_allowance_of_requests():
    now = [0.0]
    guard = Guard(clock=lambda: now[0])
    for _ in range(guards.BURST):
        guard.count("a")
    with pytest.raises(Refusal, match="Too many"):
        guard.count("a")
    guard.count("b")
    now[0] += 1
    guard.count("a")


def test_silent_connections_cannot_crowd_out_a_page(server, monkeypatch):
    monkeypatch.setattr(server_module, "MAX_CONNECTIONS", 5)
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(socket.create_connection(server.address))

        def answered():
            try:
                return fetch(server.address, "/echo", {}).status == 200
            except ConnectionError:
                return False

        eventually(answered)


def test_a_page_gets_the_present_state_then_changes_then_heartbeats(server, monkeypatch):
    monkeypatch.setattr(push, "BEAT_SECONDS", 0.05)
    monkeypatch.setattr(push, "MAX_PAGES", 1)

    async def listen():
        server.live.publish({"n": 1})
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{server.url}/live") as page:
            assert await page.receive_json() == {"n": 1}
            assert await page.receive_json() is None
            server.live.publish({"n": 2})
            while (state := await page.receive_json()) is None:
                pass
            assert state == {"n": 2}
            with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
                await client.ws_connect(f"{server.url}/live")

    asyncio.run(asyncio.wait_for(listen(), 60))
    eventually(lambda: server.live.pages == 0)


def test_a_stalled_page_is_dropped_while_another_is_served(server, monkeypatch):
    monkeypatch.setattr(push, "STALL_SECONDS", 1.0)
    stalled = socket.create_connection(server.address)
    stalled.sendall(
        b"GET /live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    eventually(lambda: server.live.pages == 1)

    async def listen():
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{server.url}/live") as page:
            await page.receive_json()
            number = 0
            while server.live.pages == 2:
                number += 1
                server.live.publish([number, "x" * 200_000])
                while (await page.receive_json() or [0])[0] != number:
                    await asyncio.sleep(0)
                await asyncio.sleep(0.02)
            assert number > 0
            server.live.publish("still here")
            while await page.receive_json() != "still here":
                pass

    with stalled:
        asyncio.run(asyncio.wait_for(listen(), 120))
