"""The experiments and the benchmark. Those that take minutes run in their tiny versions."""

import pytest
from distributed import LocalCluster
from support import ROOT
from support.cli import refusal, toddle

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
    right = [rows[f"states right at α = {alpha}, running free"]["ours"] for alpha in (1, 0.9, 0)]
    assert right[0] == right[1] == 1 > 0.5 > right[2]


def test_maintenance_outlines_objects_and_a_variant_is_shown_beside_it(experiment):
    named, overlap, *_ = experiment(
        "maintenance", "--seeds", 2, "--config", ROOT / "examples/variant.toml"
    ).values()
    assert named["ours"] > named["control"] + 0.15
    assert overlap["ours"] > max(0.7, overlap["variant"])
    assert len(overlap["variant_interval"]) == 2


def test_a_sweep_gives_the_same_anywhere_and_resumes(experiment, tmp_path):
    sweep = "maintenance", "--seeds", 1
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


def test_y_remembers_through_itself_and_z_through_itself(experiment):
    rows = experiment("fields", "--quick")
    for measure in ("cue recalled from 100 symbols back", "notes of a tune played on by Z"):
        assert rows[measure]["ours"] == 1 > 0.3 > rows[measure]["control"]


def test_it_learns_a_far_goal_sooner_than_q_learning(experiment):
    early = experiment("motivation", "--quick")["maze: steps ÷ the shortest way, episodes 2 to 10"]
    assert early["ours"] < early["control"]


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
    parts = (f"--only={part}" for part in ("step", "learners", "loop", "life"))
    rows = toddle("bench", tub, "--quick", *parts, "--out", tmp_path)["rows"]
    assert {row["control_is"] for row in rows} >= {
        "convolutional",
        "nearest neighbours",
        "online linear",
    }
    assert min(row["ours"] for row in rows if "the same winners" in row["measure"]) > 0.9
