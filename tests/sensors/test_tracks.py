import gzip
import json
import socket
from contextlib import closing
from functools import reduce

import pytest
from support.cli import eventually, refusal, toddle
from support.maps import write_gpx

from toddle.runtime.walk.replayed import TimedTrack
from toddle.sensors.devices import receiver as receivers
from toddle.sensors.devices.receiver import Receiver
from toddle.sensors.maps import tracks


def sentence(text):
    return f"${text}*{reduce(int.__xor__, text.encode()):02X}\r\n"


GOOD = sentence("GNRMC,235959.00,A,3330.000,S,07015.000,W,0.1,,311226,,,A")
VOID = sentence("GPRMC,235958.00,V,1000.000,N,01000.000,E,0.1,,311226,,,N")


def test_only_whole_valid_sentences_are_positions(tmp_path):
    lines = [
        "# a comment that quotes " + sentence("GPGLL,1000.000,N,01000.000,E,235950,A"),
        VOID,
        sentence("GPGGA,235958.00,1000.000,N,01000.000,E,0,00,,,M,,M,,"),
        GOOD,
        sentence("GPGGA,235959.00,3330.000,S,07015.000,W,1,08,1.0,5,M,2,M,,"),
        GOOD.replace("3330", "3331"),
        GOOD[:30] + sentence("GPGGA,000000.00,3330.600,S,07015.000,W,2,08,1.0,5,M,2,M,,"),
        sentence("GPRMC,000001.00,A,1000.000,N,01000.000,E,0.1,,010127,,,E"),
    ]
    (log := tmp_path / "walk.txt").write_text("".join(lines))
    assert tracks.read(log) == [
        (86_398, None),
        (86_399, (-33.5, -70.25)),
        (86_400, (-33.51, -70.25)),
        (86_401, None),
    ]
    facts = toddle("inspect", log)
    assert (facts["fixes"], facts["first"]) == (2, [-33.5, -70.25])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.nmea", VOID, "void"),
        ("a.gpx", "<gpx><trk>", "not GPX"),
        ("a.kml", "<kml></kml>", "a KML file"),
        ("a.tcx", "<TrainingCenterDatabase/>", "a TCX file"),
        ("a.fit", "\x0e\x10C\x08\0\0\0\0.FIT", "a FIT file"),
    ],
)
def test_a_track_with_no_position_says_why(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in refusal("inspect", tmp_path / name)


def test_a_receiver_gives_its_fix_and_none_once_that_is_void():
    with socket.create_server(("127.0.0.1", 0)) as server:
        receiver = Receiver(f"socket://127.0.0.1:{server.getsockname()[1]}", 9600).start()
        with closing(receiver), server.accept()[0] as line:
            assert eventually(lambda: line.send(GOOD.encode()) and receiver.position.now()) == (
                -33.5,
                -70.25,
            )
            line.send(VOID.encode())
            eventually(lambda: receiver.fault == "no fix")
            assert receiver.position.now() is None


def test_a_packed_track_and_one_in_utf16_are_the_same_track(tmp_path):
    plain = write_gpx(tmp_path / "a.gpx", enumerate([(0, 0), (5, 0)]))
    (tmp_path / "a.gpx.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (tmp_path / "b.gpx").write_text(plain.read_text(), "utf-16")
    assert (
        tracks.read(tmp_path / "a.gpx.gz") == tracks.read(tmp_path / "b.gpx") == tracks.read(plain)
    )


def test_a_first_fix_dated_1970_does_not_start_the_clock(tmp_path):
    path = write_gpx(tmp_path / "a.gpx", enumerate((n, 0) for n in range(9)))
    path.write_text(path.read_text().replace("2026", "1970", 1))
    track = TimedTrack(path, 0)
    assert (track.seconds, "dated far from the rest" in track.notice) == (7, True)


def test_gpsd_is_asked_to_report_and_only_its_true_fixes_count():
    def report(**fields):
        fix = {"class": "TPV", "lat": -33.5, "lon": -70.25, **fields}
        return json.dumps(fix, separators=(",", ":")).encode() + b"\r\n"

    with socket.create_server(("127.0.0.1", 0)) as server:
        receiver = Receiver(f"gpsd://127.0.0.1:{server.getsockname()[1]}", 9600).start()
        with closing(receiver), server.accept()[0] as line:
            assert line.recv(99).startswith(b'?WATCH={"enable":true')
            assert (
                eventually(lambda: line.send(report(mode=3)) and receiver.position.now())[0]
                == -33.5
            )
    guesses = report(mode=1), report(mode=2, status=5), b'{"class":"TPV"'
    assert [fix.place for fix in tracks.gpsd(guesses)] == [None] * 2


@pytest.mark.parametrize(("sent", "cause"), [(b"", "sends nothing"), (b"\xf8\x80x\n", "--baud")])
def test_a_wrong_port_or_baud_rate_is_named(monkeypatch, sent, cause):
    monkeypatch.setattr(receivers, "LOST_S", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        receiver = Receiver(f"socket://127.0.0.1:{server.getsockname()[1]}", 9600).start()
        with closing(receiver), server.accept()[0] as line:
            assert eventually(lambda: line.sendall(sent) or cause in receiver.fault)


def test_every_real_track_reads(shared):
    fixes = {path.stem: toddle("inspect", path)["fixes"] for path in shared.glob("gps/*/*")}
    assert len(fixes) == 12
    assert (fixes["cerknicko-jezero"], fixes["route"], fixes["sl869"], fixes["tomtom-mkII"]) == (
        296,
        55,
        8,
        4,
    )
