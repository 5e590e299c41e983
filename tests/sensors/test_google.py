"""Both clients, against a loopback server that replies as Google documents."""

import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from googlemaps.convert import encode_polyline
from support.cli import free_address, refusal, toddle
from support.maps import place

from toddle.runtime.walk.sketch import Sketch
from toddle.sensors.maps import google

KEY = "AIzaNotARealKey"
STEPS = [
    encode_polyline([place(*a), place(*b)]) for a, b in [((0, 0), (80, 0)), ((80, 0), (80, 50))]
]


def error(code, status, message):
    return code, {"error": {"code": code, "status": status, "message": message}}


def legacy(status, routes=()):
    return 200, {"status": status, "routes": routes, "error_message": f"about {KEY}"}


REPLIES = {
    "routes": {
        "route": (
            200,
            {
                "routes": [
                    {"legs": [{"steps": [{"polyline": {"encodedPolyline": s}} for s in STEPS]}]}
                ]
            },
        ),
        "no walking route": (200, {}),
        "refused the key": error(400, "INVALID_ARGUMENT", "API key not valid."),
        "billing": error(403, "PERMISSION_DENIED", f"Consumer 'api_key:{KEY}' has been suspended."),
        "quota": error(429, "RESOURCE_EXHAUSTED", "Quota exceeded."),
        "not a route": (200, {"routes": [{}]}),
    },
    "directions": {
        "route": legacy(
            "OK", [{"legs": [{"steps": [{"polyline": {"points": s}} for s in STEPS]}]}]
        ),
        "no walking route": legacy("ZERO_RESULTS"),
        "refused the key": legacy("REQUEST_DENIED"),
        "quota": legacy("OVER_QUERY_LIMIT"),
    },
}


@pytest.fixture
def server(monkeypatch, caplog, tmp_path):
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.asked = self.path, dict(self.headers), body
            if server.reply is None:
                over.wait()
                return
            self.send_response(server.reply[0])
            self.end_headers()
            self.wfile.write(json.dumps(server.reply[1]).encode())

        do_POST = do_GET

        def log_message(self, *_):
            """Its own log would show the key."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in ("ROUTES_URL", "DIRECTIONS_URL"):
            monkeypatch.setattr(google, name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(google.KEY, KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        caplog.set_level(logging.DEBUG)
        yield server
        over.set()
        server.shutdown()
    assert not [record for record in caplog.get_records("call") if KEY in record.getMessage()]
    assert not list(tmp_path.iterdir())


def arguments(api):
    return "route", "--google", "--google-api", api, "--from=48,11", f"--to={place(80, 50)}"


@pytest.mark.parametrize("api", REPLIES)
def test_a_walk_with_its_turns_and_googles_warning(server, api):
    server.reply = REPLIES[api]["route"]
    walk = toddle(*arguments(api))
    assert walk["metres"] == pytest.approx(130, abs=2)
    assert [turn["direction"] for turn in walk["turns"]] == ["left"]
    assert "beta" in walk["notice"]
    path, headers, body = server.asked
    if api == "routes":
        assert (headers["X-Goog-Api-Key"], "X-Goog-FieldMask" in headers) == (KEY, True)
        assert json.loads(body).keys() == {"origin", "destination", "travelMode"}
    else:
        assert "mode=walking" in path


def test_nothing_of_its_route_reaches_the_phones_map(server):
    server.reply, planner = REPLIES["routes"]["route"], google.GooglePlanner()
    walk, sketch = planner.plan(place(0, 0), place(80, 50)), Sketch(planner)
    assert (planner.restricted, sketch.line(walk), sketch.spot(place(0, 0))) == (True, None, None)


@pytest.mark.parametrize(
    ("api", "cause"),
    [(api, cause) for api in REPLIES for cause in REPLIES[api] if cause != "route"],
)
def test_each_refusal_names_its_cause_and_never_the_key(server, api, cause):
    server.reply = REPLIES[api][cause]
    message = refusal(*arguments(api))
    assert (cause in message, KEY in message) == (True, False)


@pytest.mark.parametrize("api", REPLIES)
def test_a_timeout_no_connection_and_no_key(server, api, monkeypatch):
    server.reply = None
    monkeypatch.setattr(google, "TIMEOUT_S", 0.2)
    assert "in time" in refusal(*arguments(api))
    for name in ("ROUTES_URL", "DIRECTIONS_URL"):
        monkeypatch.setattr(google, name, free_address().replace("tcp", "http"))
    assert refusal(*arguments(api)).endswith("cannot be reached. Check the connection.\n")
    monkeypatch.delenv(google.KEY)
    assert google.KEY in refusal(*arguments(api))
