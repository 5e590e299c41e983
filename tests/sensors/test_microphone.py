"""The sounddevice path, against a PulseAudio server of the test's own."""

import json
import os
import shutil
import subprocess

import pytest
import soundfile
from support.cli import COMMAND, eventually, toddle
from support.listening import joined, say, write_words
from support.live import running


class SoundServer:
    """What is played to it comes back on its microphone, at 44.1 kHz in stereo."""

    def __init__(self, home):
        self.socket, self.process = home / "pulse.socket", None
        (home / ".asoundrc").write_text("pcm.!default { type pulse }\n")
        self.env = os.environ | {
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "PULSE_SERVER": f"unix:{self.socket}",
        }

    def plug(self):
        modules = [
            "module-null-sink rate=44100 channels=2 norewinds=1",
            f"module-native-protocol-unix socket={self.socket} auth-anonymous=1",
        ]
        options = ["-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
        self.process = subprocess.Popen(
            ["pulseaudio", *options], env=self.env, stderr=subprocess.DEVNULL
        )
        eventually(self.socket.exists)

    def unplug(self):
        self.process.terminate()
        self.process.wait()


@pytest.fixture
def server(tmp_path_factory):
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio and ALSA's plug-in for it")
    server = SoundServer(tmp_path_factory.mktemp("home"))
    server.plug()
    yield server
    server.unplug()


def doctor(env):
    done = subprocess.run([*COMMAND, "doctor", "--json"], env=env, capture_output=True, check=True)
    return {check["what"].split()[0]: check for check in json.loads(done.stdout)["checks"]}


def test_words_are_heard_before_and_after_the_device_is_unplugged(server, tmp_path):
    toddle("teach", tmp_path / "a.brain", write_words(tmp_path / "words"))
    with running("live", tmp_path / "a.brain", "--camera", "none", env=server.env) as live:

        def fault():
            return live.state()["devices"]["microphone"]["fault"]

        def heard(word):
            soundfile.write(tmp_path / "said.wav", joined([say(word, 9)], 0)[0], 16_000)
            subprocess.run(["paplay", tmp_path / "said.wav"], env=server.env, check=True)
            return live.state()["zones"]["word"]["predicted"] == word

        eventually(lambda: heard("left"))
        server.unplug()
        assert "unplugged" in eventually(fault)
        server.plug()
        eventually(lambda: not fault())
        eventually(lambda: heard("right"))
        live.end()


def test_the_doctor_notices_a_microphone_that_gives_only_zeros(server):
    checks = doctor(server.env)
    assert "all zeros" in checks["microphone"]["detail"]
    assert checks["simulator"]["ok"]


def test_without_portaudio_it_says_how_to_get_it_and_runs_on(tmp_path, duck_video):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert "libportaudio2" in doctor(env)["microphone"]["remedy"]
    with running("live", tmp_path / "a.brain", "--camera", duck_video, env=env) as live:
        eventually(lambda: "PortAudio" in live.state()["devices"]["microphone"]["fault"])
        eventually(lambda: live.state()["zones"]["thing"]["predicted"] == "nothing")
