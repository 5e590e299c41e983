"""Zip and tar archives, unpacked so that they can be read as folders."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

from ..senses import SourceError

ZIPS, TARS = (".zip", ".tm"), (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MAX_FILES, MAX_BYTES = 2_000_000, 50 * 10**9
UTF8_NAME = 0x800  # a zip member's flag
FAULTS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError),
)


def title_of(path: Path) -> str | None:
    """An archive's name without its ending, or None for any other file."""
    ending = next((it for it in ZIPS + TARS if path.name.lower().endswith(it)), None)
    return path.name[: -len(ending)] if ending and path.is_file() else None


def unpack(path: Path, into: Path) -> None:
    """Only plain files, and nothing outside that folder."""
    room = min(MAX_BYTES, shutil.disk_usage(into).free * 9 // 10)

    def check(files: int, size: int) -> None:
        if files > MAX_FILES or size > room:
            raise SourceError(
                f"{path}: it holds over {room / 1e9:.1f} GB or {MAX_FILES:,} files, too much to "
                "unpack in a temporary folder. Unpack it yourself, and give the folder"
            )

    try:
        if path.name.lower().endswith(ZIPS):
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
                check(len(members), sum(it.file_size for it in members))
                for member in members:
                    member.filename = _spelled(member)
                    archive.extract(member, into)
            return
        with tarfile.open(path) as tar:
            size = 0
            for count, entry in enumerate(tar):
                check(count, size := size + entry.size)
                # By hand, since Debian 12's Python lacks the library's filter for unsafe names.
                if entry.isfile() and (target := (into / entry.name).resolve()).is_relative_to(
                    into.resolve()
                ):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    tar.makefile(entry, target)
            tar.fileobj.read(2**20)  # past the padding, to the checksum of what was compressed
    except FAULTS as error:
        raise SourceError(
            f"{path}: a damaged or locked archive ({error!s:.80}). "
            "Unpack it yourself, and give the folder"
        ) from error


def _spelled(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and old Windows writes backslashes."""
    name = member.filename.replace("\\", "/")
    return (
        name
        if member.flag_bits & UTF8_NAME
        else name.encode("cp437").decode(errors="surrogateescape")
    )
