import json

import pytest

from toddle import config
from toddle.dn_core import Network


@pytest.mark.parametrize("name", config.presets())
def test_every_preset_makes_a_network_and_survives_being_stored(name):
    preset = config.load(name)
    assert Network(preset.genome()).neurons
    assert config.parse(json.loads(json.dumps(config.tables_of(preset))), name) == preset


def test_a_file_lists_only_its_changes_however_it_was_saved(tmp_path):
    text = '[tub]\r\nbase = "tub"\r\ny.tub.winners = 3  # café\r\n'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig")
    mine, preset = (
        config.load(tmp_path / "mine.toml").skills["tub"],
        config.load("tub").skills["tub"],
    )
    assert mine.y["tub"].winners == 3
    assert (mine.retina, mine.y["tub"].reads) == (preset.retina, preset.y["tub"].reads)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("retina.widht = 3", "tub.retina.widht: no such key"),
        ("y.tub.winners = 0", "winners must be a whole number"),
        ("y.tub.reads = { nose = 1 }", "reads 'nose'"),
        ('smoothing = "a lot"', "tub.smoothing"),
        ("smoothing = = 1", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, line, cause):
    (tmp_path / "mine.toml").write_text(f'[tub]\nbase = "tub"\n{line}\n')
    with pytest.raises(config.ConfigError, match=rf"mine\.toml.*{cause}"):
        config.load(tmp_path / "mine.toml")
