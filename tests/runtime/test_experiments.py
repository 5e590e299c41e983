"""The experiments and the benchmark. Those that take minutes run in their tiny versions."""

from itertools import product

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image
from support import ROOT
from support.cli import refusal, toddle

from toddle.runtime.research.experiments import curiosity, lifelong
from toddle.runtime.research.probing import probes

INVERTER = "state,read,write,move,next\ngo,0,1,R,go\ngo,1,0,R,go\n"


@pytest.fixture
def experiment(tmp_path):
    def rows(*arguments, out=tmp_path):
        result = toddle("experiment", *arguments, "--out", out)
        assert (out / result["plot"]).stat().st_size
        return {row["measure"]: row for row in result["rows"]}

    return rows


def test_it_runs_turing_machines_with_no_wrong_step(experiment):
    rows = experiment("turing", "--seeds", 1)
    for machine in ("binary addition", "busy beaver", "universal machine"):
        assert (
            rows[f"{machine}: wrong steps"]["ours"]
            == 0
            < rows[f"{machine}: wrong steps"]["control"]
        )
        assert rows[f"{machine}: right answers"]["ours"] == 1


@pytest.mark.parametrize(
    "text",
    [
        INVERTER.replace("go,0,", "go,0.0,"),
        "\ufeff" + INVERTER.replace(",", "; ").replace("\n", "\r\n"),
    ],
)
def test_a_users_own_machine_runs(experiment, tmp_path, text):
    (tmp_path / "a.csv").write_text(text, newline="")
    rows = experiment("turing", tmp_path / "a.csv", "--tape", "01101", "--seeds", 1)
    assert (rows["a.csv: wrong steps"]["ours"], rows["a.csv: steps checked"]["ours"]) == (0, 5)
    said = toddle("experiment", "turing", tmp_path / "a.csv", "--tape", "01101", "--out", tmp_path)
    assert said["notes"][0].endswith("1 0 0 1 0")


def test_a_machine_with_two_moves_for_one_case_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(INVERTER + "go,1,1,L,go\n")
    assert "line 4" in refusal("experiment", "turing", tmp_path / "a.csv", "--out", tmp_path)


def test_language_has_no_error_until_the_noise_is_strong(experiment):
    rows = experiment("language", "--quick")
    clean, noisy = (
        rows[f"taught sentences, random codes: states right at α = {alpha}, running free"]
        for alpha in (1, 0.6)
    )
    assert clean["ours"] == 1 > noisy["ours"] > 0.5 > noisy["control"]
    apart, whole = (
        rows[f"new sentences of four roles, {design}: all right"]["ours"]
        for design in ("an area for each role", "one area for all")
    )
    assert apart > 0.95 > 0.2 > whole


def test_maintenance_outlines_objects_and_a_variant_is_shown_beside_it(experiment):
    named, overlap, *_ = experiment(
        "maintenance", "--seeds", 2, "--config", ROOT / "examples/variant.toml"
    ).values()
    assert named["ours"] > named["control"] + 0.15
    assert overlap["ours"] > max(0.7, overlap["variant"], overlap["control"])
    assert len(overlap["variant_interval"]) == 2


def test_a_sweep_gives_the_same_anywhere_and_resumes(experiment, tmp_path):
    sweep = "maintenance", "--quick"
    here = experiment(*sweep)
    first, *others = sorted((tmp_path / "lives").iterdir())
    first.unlink()
    written = [note.stat().st_mtime_ns for note in others]
    assert experiment(*sweep, "--jobs", 2) == here
    assert (first.exists(), [note.stat().st_mtime_ns for note in others]) == (True, written)
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert (
            experiment(*sweep, "--scheduler", cluster.scheduler_address, out=tmp_path / "far")
            == here
        )


def test_maintenance_takes_a_folder_of_pictures(experiment, tmp_path):
    random = np.random.default_rng(0)
    for part, side, n in product(("teach", "test"), (0, 1), range(4)):
        rgb = random.integers(60, size=(32, 2, 16, 3), dtype=np.uint8)
        rgb[:, side] += 150
        (folder := tmp_path / "mine" / part / f"side {side}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(rgb.reshape(32, 32, 3)).save(folder / f"{n}.png")
    rows = experiment("maintenance", tmp_path / "mine", "--quick")
    assert rows["mine: named right in new pictures"]["ours"] == 1


@pytest.mark.parametrize(("name", "cause"), [("maintenance", "teach/NAME"), ("lifelong", "ten")])
def test_a_folder_without_the_data_is_refused(tmp_path, name, cause):
    assert cause in refusal("experiment", name, tmp_path, "--out", tmp_path)


def test_z_holds_a_cue_through_new_filler_and_lateral_links_only_replay(experiment):
    rows = experiment("fields", "--quick")
    held, lateral = (
        rows[f"{memory}: cue recalled after 100 new symbols"]
        for memory in ("held in Z", "lateral links")
    )
    assert held["ours"] == 1 > 0.3 > max(held["control"], lateral["ours"])
    assert rows["lateral links: cue recalled after the very filler that was taught"]["ours"] == 1
    tune = rows["notes of a taught tune played on by Z"]
    assert tune["ours"] == 1 > 0.3 > tune["control"]


def test_it_imagines_the_view_that_each_steering_leads_to(experiment):
    rows = experiment("foresight", "--quick")
    assert rows["an imagined turn is nearer the real one that way"]["ours"] > 0.75
    swerving = rows['swerving: error 0.5 s ahead ÷ that of "nothing changes"']
    assert swerving["ours"] < min(swerving["control"], 1)


def test_it_finds_its_charger_in_the_dark_by_a_state_that_it_uses(experiment):
    rows = experiment("homing", "--quick")
    for measure in (
        "docks in the dark",
        "position probed, beside input history",
        "state changed, docks where the probe points",
    ):
        row = rows[f"patterned floor: {measure}"]
        assert row["ours"] > 0.7 > 0.4 > row["control"]


def test_curiosity_enters_more_rooms_than_its_twin():
    curious, twin = (
        sum(curiosity.life(seed, who, 1_000, None)["rooms entered, of 9"] for seed in range(3))
        for who in (curiosity.CURIOUS, curiosity.INCURIOUS)
    )
    assert curious > twin


def test_words_in_one_area_are_kept_where_a_trained_network_needs_replay():
    marks = lifelong.life(0, "ten words", None, 4, None)
    right = {who: np.mean(its[-1]) for who, its in marks.items()}
    assert right[lifelong.OWNED] > 0.8 > right[lifelong.PLAIN]
    assert right[lifelong.REPLAYING] > right[lifelong.PLAIN]


def test_it_learns_a_far_goal_sooner_than_one_step_q_learning(tmp_path):
    rows = toddle("experiment", "motivation", "--quick", "--out", tmp_path)["rows"]
    early = {it["control_is"]: it for it in rows if it["measure"].endswith("episodes 2 to 10")}
    assert early["Q-learning"]["ours"] < early["Q-learning"]["control"]
    assert early["Q-learning with replay"]["control"] < early["Q-learning"]["control"]


def test_the_battery_is_probed_beside_a_twin_that_cannot_feel_it(experiment):
    rows = experiment("self", "--quick")
    battery = [row for measure, row in rows.items() if measure.startswith("probe: battery")]
    assert battery
    assert all(0 <= row["ours"] <= 1 and row["control_is"] == "no body in X" for row in battery)


def test_ppo_and_the_network_are_probed_in_minihack_and_training_resumes(
    experiment, tmp_path, monkeypatch
):
    from toddle.runtime.research.experiments.ppo import PpoAgent
    from toddle.sim.tasks.room import Setting

    monkeypatch.setattr(probes, "ROUNDS", 1)
    rows = experiment("position", "--quick")
    assert rows["random-3, DN: Y, nonlinear"]["paper"] == pytest.approx(0.597)
    assert 0 < rows["random-3, PPO: cell state, linear"]["ours"] < 1
    assert rows["trap-5: the best probe"]["ours"] is None
    agent, steps = PpoAgent(Setting("random", 3), 0), rows["random-3, PPO: steps"]["ours"]
    agent.restore(path := tmp_path / "position-quick/random-3.safetensors")
    assert list(agent.train(steps + 1, path)) == [2 * steps]


def test_the_benchmark_runs_beside_its_peers(tmp_path, tub):
    parts = (f"--only={part}" for part in ("step", "learners", "loop", "memory"))
    rows = toddle("bench", tub, "--quick", *parts, "--out", tmp_path)["rows"]
    assert {row["control_is"] for row in rows} >= {
        "convolutional",
        "nearest neighbours",
        "online linear",
    }
    assert min(row["ours"] for row in rows if "the same winners" in row["measure"]) > 0.9
