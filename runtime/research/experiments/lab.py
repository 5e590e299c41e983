"""Where an experiment runs its many lives: here, on several cores, or on a Dask cluster."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from ....config import ConfigError
from ....config.files import FOLDER
from ....dn_core.files import replacing
from .findings import Progress

FIRST_FRESH = 1_000

Result = dict[str, Any]  # plain JSON
Cases = Sequence[Sequence[object]]
Life = Callable[..., Result]


@dataclass(frozen=True)
class Lab:
    folder: Path
    seeds: int | None = None
    file: Path | None = None  # the user's own table or sentences
    config: str | None = None  # a variant's
    quick: bool = False  # a tiny version, which shows only that it works
    jobs: int = 1
    scheduler: str | None = None
    tape: str = ""  # for the user's own Turing machine
    cells: tuple[str, ...] = ()  # of the probing paper's tables
    steps: int | None = None  # of PPO
    progress: Progress = lambda _title, results, _count: results
    samples: int | None = None  # that probes are trained on

    def seed_range(self, usual: int) -> range:
        return range(self.seeds or (1 if self.quick else usual))

    def fresh_seeds(self, usual: int) -> range:
        """From 1,000 on. An experiment's constants are chosen on lower ones, never on these."""
        return range(FIRST_FRESH, FIRST_FRESH + len(self.seed_range(usual)))

    def live(self, life: Life, cases: Cases) -> list[Result]:
        """`life(*case)` for each case, in order.

        Each result is kept as it comes, so a sweep that was stopped resumes. A life is a function
        of its arguments alone, so it gives the same result wherever it runs.
        """
        notes = [self._note(life, case) for case in cases]
        due = [(note, case) for note, case in zip(notes, cases, strict=True) if not note.exists()]
        if due:
            run = self._on_cluster if self.scheduler else self._here
            results = self.progress(life.__name__, run(life, [case for _, case in due]), len(due))
            for result, (note, _) in zip(results, due, strict=True):
                with replacing(note) as draft:
                    draft.write_text(json.dumps(result))
        return [json.loads(note.read_text()) for note in notes]

    def path(self, name: str, *recipe: object) -> Path:
        """A place for a file, named after all that it is made from, the code included."""
        digest = hashlib.sha256(_code().encode())
        for part in recipe:
            digest.update(repr(part).encode())
            if isinstance(part, str | Path) and len(str(part)) < 250 and Path(part).is_file():
                beside = (
                    sorted(Path(part).parent.glob("*.py")) if str(part).endswith(".toml") else []
                )
                for file in (Path(part), *beside):  # a variant's rules are beside its config
                    digest.update(file.read_bytes())
        (folder := self.folder.resolve() / "lives").mkdir(parents=True, exist_ok=True)
        return folder / f"{digest.hexdigest()[:16]}-{name}"

    def _note(self, life: Life, case: Sequence[object]) -> Path:
        return self.path(f"{life.__name__}.json", life.__module__, *case)

    def _here(self, life: Life, cases: Cases) -> Iterator[Result]:
        calls = (joblib.delayed(_on_one_thread)(life, *case) for case in cases)
        yield from joblib.Parallel(self.jobs, return_as="generator")(calls)

    def _on_cluster(self, life: Life, cases: Cases) -> Iterator[Result]:
        try:
            from distributed import Client
        except ImportError as error:
            raise ConfigError(
                '--scheduler needs Dask. Get it with `pip install "dask[distributed]"`'
            ) from error
        try:
            client = Client(self.scheduler, timeout=10)
        except (OSError, ValueError) as error:
            raise ConfigError(
                f"--scheduler {self.scheduler}: no Dask scheduler answers there. Start one"
            ) from error
        with client:
            for future in [
                client.submit(_on_one_thread, life, *case, pure=False) for case in cases
            ]:
                yield future.result()


def _on_one_thread(life: Life, *case: object) -> Result:
    """BLAS sums in another order on more threads."""
    with threadpool_limits(1):
        return life(*case)


@cache
def _code() -> str:
    root = FOLDER.parent
    folders = ("config", "dn_core", "effectors", "runtime", "sensors", "sim")
    files = (path for folder in folders for path in sorted((root / folder).rglob("*")))
    texts = (
        path.read_bytes()
        for path in files
        if path.suffix in (".py", ".toml", ".urdf", ".csv", ".tsv")
    )
    return hashlib.sha256(b"".join(texts)).hexdigest()
