import json
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from smartshoe.config.mqtt import BrokerSettings, parse_url
from smartshoe.errors import InputError
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.outputs.mqtt.endpoint import BrokerUnavailable
from smartshoe.outputs.mqtt.outbox import MemoryOutbox
from tests.outputs.mqtt.network import (  # noqa: F401
    PATIENCE,
    RELEASED_WORDS,
    broker,
    coups,
    heard,
    launch,
    released_payloads,
    typed,
    until,
)

# ruff: noqa: F811

SHIPPED = Path(__file__).parents[3] / "hardware/kit/mosquitto"
SECRET = "s3cret-word"


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def closed(client, count=1):
    return until(lambda: [status for status in heard(client, "status") if status["closed"]][count - 1 :])[0]


def test_a_run_from_files_publishes_each_event_in_order_before_it_exits(broker, smartshoe):
    client, dealt = broker.start().client(), coups(120)
    printed = lines(
        smartshoe("run", "--json", "--table", "Salon 1", "--mqtt", broker.url, stdin=typed(dealt))
    )
    status = closed(client)
    added = {"table": "Salon 1", "version": 1, "stream": status["stream"]}
    assert heard(client, "smartshoe/Salon 1/events") == [event | added for event in printed]
    assert {message.qos for *_, message in client.heard} == {1}
    assert [mark[0] for mark in status["results"][0]["marks"].split()] == [w[0].upper() for _, w in dealt]

    late = broker.client()
    assert until(lambda: heard(late, "status")) == [status]
    assert heard(late, "events") == []
    smartshoe("run", "--table", "Salon 1", "--mqtt", broker.url)
    assert closed(client, 2)["stream"] != status["stream"]


def test_every_field_that_version_1_published_is_still_published(broker, smartshoe):
    client = broker.start().client()
    smartshoe("run", "--table", "table-7", "--mqtt", broker.url, stdin=RELEASED_WORDS)
    status = closed(client)
    then = [json.loads(body) for _, body in released_payloads()]
    then = [payload for payload in then if "event" in payload or payload["closed"]]
    kinds = {payload.get("event") for payload in then}
    now = [event for event in heard(client, "smartshoe/table-7/events") if event["event"] in kinds]
    for old, new in zip(then, [*now, status], strict=True):
        kept = old.keys() - {"time", "stream", "seq", "title", "detail", "advice"}  # words may change
        assert old.keys() <= new.keys()
        assert {name: new[name] for name in kept} == {name: old[name] for name in kept}


def test_the_journal_keeps_what_is_owed_until_a_later_run_finds_the_broker(broker, smartshoe):
    run, dealt = ("run", "--json", "--journal", "t.sqlite", "--mqtt", broker.url), coups(6)
    away = smartshoe(*run, stdin=typed(dealt[:3]))
    assert "The next run sends them" in away.stderr
    client = broker.start().client()
    printed = lines(away) + lines(smartshoe(*run, stdin=typed(dealt[3:]))) + lines(smartshoe(*run))
    status = closed(client, 2)
    assert [event["seq"] for event in heard(client, "events")] == [event["seq"] for event in printed]
    assert len(status["results"][0]["marks"].split()) == 6


def test_hidden_cards_stay_hidden_nothing_steers_and_a_killed_table_leaves_its_will(broker, launch):
    client = broker.start().client()
    table = launch("run", "--mode", "table", "--mqtt", broker.url)
    table.type("AS 7C 9H 6D KC 5S\n")
    until(lambda: sum(event["event"] == "draw" for event in heard(client, "events")) == 4)
    for leaf in ("events", "status", "commands"):
        client.publish(
            f"smartshoe/table-1/{leaf}", '{"event": "show", "closed": false}', 1
        ).wait_for_publish()
    table.type("cut\n")
    assert table.wait_for("cut")["seq"] == 9  # start, shoe, two burns and four draws, and nothing since
    table.kill()
    will = until(lambda: [status for status in heard(client, "status") if status.get("online") is False])
    assert will[0]["closed"] is False
    everything = b"".join(payload for _, payload, _ in client.heard).decode()
    assert [card for card in ("AS", "7C", "9H", "6D", "KC", "5S") if f'"{card}"' in everything] == ["AS"]


def test_a_broker_that_never_answers_holds_up_neither_play_nor_exit(smartshoe):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        done = smartshoe(
            "run", "--json", "--mqtt", f"127.0.0.1:{mute.getsockname()[1]}", stdin=typed(coups(5))
        )
    assert sum(event["event"] == "coup" for event in lines(done)) == 5
    assert "has not taken" in done.stderr


def test_the_shipped_configuration_lets_a_table_write_only_its_own_topics(
    broker, smartshoe, program, tmp_path
):
    passwords = tmp_path / "smartshoe.passwords"
    passwords.touch(0o600)
    for user in ("table-1", "table-2", "hall"):
        subprocess.run([program("mosquitto_passwd"), "-b", passwords, user, SECRET], check=True)
    shipped = (SHIPPED / "smartshoe.conf").read_text().replace("listener 1883", f"listener {broker.port}")
    broker.settings = shipped.replace("/etc/mosquitto/conf.d", str(SHIPPED)).replace(
        "/etc/mosquitto", str(tmp_path)
    )
    hall, neighbour = broker.start().client("hall", SECRET), broker.client("table-2", SECRET)

    said = ""
    for sign_in, complaint in (
        (f"table-2:{SECRET}@", "refuses this table's topics"),
        (f"table-1:not-{SECRET}@", "user name and password"),
        ("", "user name and password"),
    ):
        url = f"mqtt://{sign_in}127.0.0.1:{broker.port}"
        done = smartshoe("run", "--journal", "t.sqlite", "--mqtt", url, stdin=typed(coups(1)))
        assert (done.returncode, complaint in done.stderr) == (0, True), done.stderr
        said += done.stdout + done.stderr
    assert heard(hall, "events") == []

    (tmp_path / "password").write_text(f"\ufeff{SECRET}\r\n")
    (tmp_path / "t.toml").write_text(f'mqtt = "{broker.url}"\n[broker]\npassword_file = "password"\n')
    assert smartshoe("run", "--journal", "t.sqlite", "--config", "t.toml").stderr == ""
    closed(hall)
    assert [event["number"] for event in heard(hall, "events") if event["event"] == "coup"] == [1, 2, 3]
    assert neighbour.heard == []
    assert SECRET not in said
    assert all(SECRET.encode() not in path.read_bytes() for path in tmp_path.glob("t.sqlite*"))


def test_tls_trusts_only_the_named_authority(broker, smartshoe, program, tmp_path):
    for name in ("broker", "table"):
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        names = f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
        command = [program("openssl"), *request.split(), *names.split()]
        subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    broker.settings += f"certfile {tmp_path}/broker.crt\nkeyfile {tmp_path}/broker.key\n"
    broker.settings += f"cafile {tmp_path}/table.crt\nrequire_certificate true\n"
    url = broker.start().url.replace("mqtt:", "mqtts:")
    with pytest.raises(BrokerUnavailable, match="not trusted"):
        Broker(url, BrokerSettings(ca_file=tmp_path / "table.crt"), "t").connect("t")
    files = 'ca_file = "broker.crt"\ncert_file = "table.crt"\nkey_file = "table.key"'
    (tmp_path / "t.toml").write_text(f'mqtt = "{url}"\n[broker]\n{files}\n')
    done = smartshoe("run", "--config", "t.toml", stdin=typed(coups(20)))
    assert (done.returncode, done.stderr) == (0, "")


def test_a_broker_that_knows_only_mqtt_3_is_spoken_to_in_it():
    levels = []

    def old_broker(server):
        for _ in range(2):
            with server.accept()[0] as line:
                levels.append(line.recv(1000).partition(b"MQTT")[2][0])
                line.sendall(bytes([0x20, 2, 0, levels[-1] != 4]))

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        threading.Thread(target=old_broker, args=(server,), daemon=True).start()
        old = Broker(f"127.0.0.1:{server.getsockname()[1]}", BrokerSettings(), "t")
        with pytest.raises(BrokerUnavailable, match="protocol version"):
            old.connect("t")
        old.connect("t").close()
    assert levels == [5, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mqtt://pit.local", ("pit.local", 1883, False, None, None)),
        (" MQTTS://Pit.local/ ", ("pit.local", 8883, True, None, None)),
        ("pit:1999", ("pit", 1999, False, None, None)),
        ("mqtt://Salon%201:p%2Fw@[::1]:2", ("::1", 2, False, "Salon 1", "p/w")),
    ],
)
def test_urls(text, expected):
    assert tuple(vars(parse_url(text)).values()) == expected


@pytest.mark.parametrize(
    "url", ["", "http://u:{}@pit", "mqtt://u:{}@", "mqtt://u:{}", "mqtt://u:{}/x@pit", "mqtt://u:{}@pit:99999",
            "mqtt://u:{}@a..b", "mqtt://u:{}@[", "mqtt://u:{}@p t", "mqtt://u:{}@pit/topic"]
)  # fmt: skip
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(InputError, match="Write it like") as refusal:
        parse_url(url.format(SECRET))
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize(
    ("scheme", "setting", "name", "words"),
    [
        ("mqtts", "ca_file", "absent", "cannot read broker.ca_file"),
        ("mqtts", "ca_file", "junk", "should be a PEM certificate"),
        ("mqtts", "cert_file", "junk", "cannot use broker.cert_file"),
        ("mqtts", "key_file", "junk", "without broker.cert_file"),
        ("mqtt", "ca_file", "junk", "Begin it mqtts://"),
        ("mqtt", "password_file", "junk", "on one line"),
    ],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, scheme, setting, name, words):
    (tmp_path / "junk").write_text("two\nlines\n")
    with pytest.raises(InputError, match=words):
        Broker(f"{scheme}://127.0.0.1", BrokerSettings(**{setting: tmp_path / name}), "t")


def test_without_paho_it_says_how_to_install_it(tmp_path):
    without = "import sys; sys.modules['paho'] = None; from smartshoe.cli import main; main()"
    command = [sys.executable, "-c", without, "run", "--journal", "t.sqlite", "--mqtt", "127.0.0.1:1"]
    done = subprocess.run(command, input="", capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), "pip install" in done.stderr) == (2, 1, True)
    assert not (tmp_path / "t.sqlite").exists()


def test_the_queue_in_memory_drops_its_oldest():
    outbox = MemoryOutbox(size=3)
    outbox.add([{"seq": seq} for seq in range(1, 8)])
    assert outbox.after(0, 10) == [{"seq": 5}, {"seq": 6}, {"seq": 7}]
    outbox.release(5)
    assert outbox.after(0, 1) == [{"seq": 6}]
