"""Our ONNX graphs, and where their weights come from."""

import json
import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.cli import spawn, toddle
from support.listening import say
from support.pictures import shape, write_things

from toddle.sensors.pretrained import models, speech, vision


def weights(name):
    return models.weights(name, models.MODELS[name].sha256)


def test_they_agree_with_the_publishers_own_code():
    """The file has the first 48 values of transformers 4.57 and timm 1.0 for these inputs."""
    rgb, sound = cv2.resize(shape("cross"), (224, 224)), np.pad(say("left"), (4_000, 16_000))
    tokens = vision.Dinov2(weights(models.DINOV2), 16, 16)(rgb)
    early, late = speech.Whisper(weights(models.WHISPER), 50)(sound[:16_000])[:, 20]
    ours = (
        tokens[0],
        tokens[100],
        early,
        late,
        vision.MobileNet(weights(models.MOBILENET), 224, 224)(rgb)[0],
    )
    theirs = json.loads(Path(__file__).with_name("published_outputs.json").read_text())
    for (name, published), computed in zip(theirs.items(), ours, strict=True):
        error = np.linalg.norm(computed[:48] - published) / np.linalg.norm(published)
        assert error < (0.01 if name == "mobilenet" else 0.35), name  # the others run in 7 bits


def test_with_no_network_it_says_what_to_do_and_a_folder_of_models_serves(tmp_path):
    things, brain = write_things(tmp_path / "things", range(1)), tmp_path / "a.brain"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "cache")}
    with spawn("teach", brain, things, env=offline) as process:
        message = process.communicate()[1]
    assert (process.returncode, "toddle fetch" in message, "things-raw" in message) == (
        2,
        True,
        True,
    )
    assert not brain.exists()

    toddle("fetch", "--to", tmp_path / "models")
    with spawn("teach", brain, things, "--models", tmp_path / "models", env=offline) as process:
        assert process.wait() == 0
    assert toddle("inspect", brain)["models"] == models.checksums(models.DINOV2, models.MOBILENET)


def test_other_weights_than_a_brain_is_for_are_refused(tmp_path, monkeypatch):
    (path := models.place_in(tmp_path, models.WHISPER)).parent.mkdir(parents=True)
    path.write_bytes(b"another model")
    monkeypatch.setenv(models.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match="SHA-256"):
        weights(models.WHISPER)
    with pytest.raises(ValueError, match="toddle fetch --to"):
        weights(models.DINOV2)
