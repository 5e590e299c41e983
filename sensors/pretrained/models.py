"""The public models: where each comes from, and how to know that a file is that very model."""

import hashlib
import logging
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from safetensors import safe_open

from ..senses import SourceError
from .graph import Weights

log = logging.getLogger(__name__)

FILE = "model.safetensors"
FOLDER_VARIABLE = "TODDLE_MODELS"


class Model(NamedTuple):
    revision: str
    sha256: str
    megabytes: int
    raw_preset: str  # what to use where it cannot be had
    used: str = ""  # only the weights whose names start with this are read


DINOV2 = "facebook/dinov2-small"
MOBILENET = "timm/mobilenetv3_small_100.lamb_in1k"
WHISPER = "openai/whisper-tiny"
MODELS = {
    DINOV2: Model(
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        88,
        "things-raw",
    ),
    MOBILENET: Model(
        "76b303ec28c466e9df37f4745dfb7aef20ab87ae",
        "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697",
        10,
        "things-raw",
    ),
    WHISPER: Model(
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        151,
        "words-raw",
        "model.encoder.",
    ),
}


def checksums(*names: str) -> dict[str, str]:
    return {name: MODELS[name].sha256 for name in names}


def weights(name: str, sha256: str) -> Weights:
    """A model's weights, if they are those that a brain was taught with."""
    check(path := fetch(name), name, sha256)
    with safe_open(path, framework="numpy") as file:
        used = [key for key in file.offset_keys() if key.startswith(MODELS[name].used)]
        return {key: file.get_tensor(key) for key in used}


def check(path: Path, name: str, sha256: str) -> None:
    if _sha256(path, path.stat().st_mtime_ns) != sha256:
        raise SourceError(
            f"{path}: not the {name} that this brain is for, whose SHA-256 is {sha256}. "
            "Delete that file, and run `toddle fetch`"
        )


def place_in(folder: Path, name: str) -> Path:
    return folder / name / FILE


def fetch(name: str) -> Path:
    """The model's file: in the folder that TODDLE_MODELS names, or else downloaded once."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return download(name)
    if not (path := place_in(Path(folder), name)).is_file():
        raise SourceError(
            f"{path}: no such file. Fill that folder with `toddle fetch --to {folder}`, "
            f"or use --config {MODELS[name].raw_preset}, which needs no model"
        )
    return path


def download(name: str) -> Path:
    """Into Hugging Face's cache, with a progress bar. Once it is there, no network is used."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    model = MODELS[name]
    if isinstance(cached := try_to_load_from_cache(name, FILE, revision=model.revision), str):
        return Path(cached)
    log.warning("Downloading %s (%d MB). This happens once.", name, model.megabytes)
    try:
        return Path(hf_hub_download(name, FILE, revision=model.revision))
    except Exception as error:  # it passes on whatever its HTTP client raises
        raise SourceError(
            f"{name} cannot be downloaded ({type(error).__name__}). Connect to the internet and "
            f"run `toddle fetch`. Or run `toddle fetch --to FOLDER` elsewhere, copy the folder, "
            f"and give it as --models. Or use --config {model.raw_preset}, which needs no model, "
            "or --config raw for things and words"
        ) from error


@cache
def _sha256(path: Path, _modified_ns: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
