"""The product as a user installs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
from support import ROOT
from support.cli import COMMAND
from support.tubs import write_tub

FOLDERS = ("config", "dn_core", "effectors", "runtime", "sensors", "sim")


def sources(root):
    files = (path for folder in FOLDERS for path in (root / folder).rglob("*") if path.is_file())
    return {str(path.relative_to(root)) for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the unpacked wheel."""
    work = tmp_path_factory.mktemp("wheel")
    skipped = shutil.ignore_patterns(".*", "build", "out", "*.egg-info", "__pycache__")
    tree = shutil.copytree(ROOT, work / "tree", ignore=skipped)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", tree], check=True)
    with zipfile.ZipFile(next(tree.glob("dist/*.whl"))) as wheel:
        wheel.extractall(work / "site")
    return work / "site"


def run(folder, *arguments, path):
    environment = os.environ | {"PYTHONPATH": str(path)}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_demo_works_from_the_wheel_which_holds_the_whole_tree(installed, tmp_path):
    assert sources(installed / "toddle") == sources(ROOT)

    done = run(tmp_path, "demo", "--json", path=installed)

    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    noon, dusk, blind = (
        sum(route["arrived"] and not route["interventions"] for route in result[name])
        for name in ("routes", "dusk_routes", "blind_routes")
    )
    assert (noon >= 6, dusk >= 4, blind <= 2) == (True, True, True), (noon, dusk, blind)
    assert all(route["metres"] >= max(100, route["seconds"]) for route in result["routes"])
    page = (tmp_path / "out/report.html").read_text()
    assert f"{noon} of 10" in page
    assert re.search(r"Who taught what.*touches:.*barrel \(\d", page, re.S)
    assert set(re.findall(r'(?:src="|href="|url\()(.{5})', page)) == {"data:"}


def test_without_pybullet_the_campus_says_how_to_get_it_and_the_rest_runs(tmp_path, tub):
    (tmp_path / "pybullet.py").write_text("raise ImportError")
    done = run(tmp_path, "demo", path=tmp_path)
    assert (done.returncode, "pip install pybullet" in done.stderr) == (2, True)
    assert run(tmp_path, "teach", "a.brain", tub, path=tmp_path).returncode == 0


def pins(name):
    lines = (ROOT / name).read_text().splitlines()
    found = (re.match(r"([\w.-]+)==([\w.]+)", line) for line in lines)
    return {canonicalize_name(it[1]): Version(it[2]) for it in found if it}


def test_each_dependency_is_pinned_at_a_version_that_it_allows_and_at_its_oldest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pinned, oldest = pins("constraints.txt"), pins("tests/oldest.txt")
    for needed in map(Requirement, project["dependencies"]):
        name, linux = canonicalize_name(needed.name), {"sys_platform": "linux"}
        if not needed.marker or needed.marker.evaluate(linux):
            assert pinned[name] in needed.specifier, name
        for bound in (it for it in needed.specifier if it.operator == ">="):
            assert oldest[name] == Version(bound.version), name


def test_help_does_not_wait_for_numba(tmp_path):
    (tmp_path / "numba.py").write_text("raise SystemExit('imported')")
    done = run(tmp_path, "--help", path=tmp_path)
    assert (done.returncode, "teach" in done.stdout) == (0, True)


def test_the_first_start_says_that_it_is_compiling_and_the_second_does_not(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    tub = write_tub(tmp_path / "tub", count=2)
    first, second = (run(tmp_path, "teach", f"{it}.brain", tub, path=tmp_path) for it in "ab")
    assert re.search(r"Compiling the network.*\n.* compiled \w+", first.stderr, re.S)
    assert (second.returncode, "ompil" in second.stderr) == (0, False)


def test_a_read_only_install_keeps_its_kernels_elsewhere(installed, tmp_path):
    """A file in the cache folder's place blocks root too."""
    site = shutil.copytree(
        installed, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__")
    )
    (site / "toddle/dn_core/__pycache__").touch()
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/network.md").read_text(), re.S)[1]
    told = {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", example], cwd=tmp_path, env=os.environ | told, text=True
        )
        for _ in range(2)
    )
    assert ("data saved" in first, "data saved" in second) == (True, False)
    assert second.endswith("[0. 1.]\n[0. 1.]\n[1. 0.]\n")


def test_no_class_name_is_used_twice():
    texts = ((ROOT / path).read_text() for path in sources(ROOT) if path.endswith(".py"))
    names = [name for text in texts for name in re.findall(r"^class (\w+)", text, re.M)]
    assert len(names) > 100
    assert not {name for name in names if names.count(name) > 1}
