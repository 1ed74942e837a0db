"""Finds the files behind a path: folders are walked, and archives unpacked to a scratch folder."""

from __future__ import annotations

import gzip
import hashlib
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar

import charset_normalizer

from legisdb.ingest.problems import RefusalError, refusal
from legisdb.ingest.settings import Settings

T = TypeVar("T")

MAX_UNPACKED = 8 * 2**30
MAX_MEMBERS = 500_000
MAX_NESTING = 3
MAX_WHOLE = 512 * 2**20  # for a file that is parsed in memory: XML, JSON, a text, a workbook

_HEAD = 2**16
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,  # an encrypted member, or an unknown compression method
)
_OFFICE = {"xl/workbook.xml": "workbook", "content.xml": "workbook", "word/document.xml": "word"}
_LITTER = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")


class Workspace:
    """One import's scratch folder, and what its files share."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self.unpacked = 0
        self._sources: dict[str, Source] = {}
        self._memory: dict[Any, Any] = {}

    def source(self, path: Path, origin: str | None = None) -> Source:
        key = os.path.abspath(path)  # noqa: PTH100 (a link keeps its own name and neighbours)
        if key not in self._sources:
            self._sources[key] = Source(Path(key), origin or str(path), self)
        return self._sources[key]

    def once(self, key: Any, make: Callable[[], T]) -> T:
        """What `make` returns, remembered under `key` for this import."""
        if key not in self._memory:
            self._memory[key] = make()
        return self._memory[key]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def copy(self, stream: IO[bytes] | gzip.GzipFile, target: Path, origin: str) -> None:
        """Unpack one stream. Bytes are counted as they come, since a header can lie."""
        with target.open("xb") as out:
            while block := stream.read(2**20):
                self.reserve(len(block), origin)
                self.unpacked += out.write(block)

    def reserve(self, size: int, origin: str) -> None:
        if self.unpacked + size > MAX_UNPACKED:
            limit = f"{MAX_UNPACKED / 2**30:g} GB"
            raise refusal(origin, f"unpacks to over {limit}. Unpack it, and import the folder.")


@contextmanager
def workspace(settings: Settings | None = None) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="legisdb-", ignore_cleanup_errors=True) as folder:
        yield Workspace(Path(folder), settings or Settings())


class Source:
    """One file, as if it were not gzipped. `origin` is what the user would call it."""

    def __init__(self, stored: Path, origin: str, space: Workspace) -> None:
        self.stored = stored
        self.origin = origin.encode(errors="replace").decode()
        self.space = space
        self.named = False
        name = re.sub(r"(?i)\.gz$", "", stored.name.encode(errors="replace").decode())
        self.name = PurePosixPath(name)
        self.suffix = self.name.suffix.lower()

    def refusal(self, message: str, row: int | None = None) -> RefusalError:
        return refusal(self.origin, message, row)

    @cached_property
    def path(self) -> Path:
        try:
            if not self.stored.is_file():
                problem = "is not a plain file" if self.stored.exists() else "does not exist"
                raise self.refusal(f"{problem}. Check the path.")
            with self.stored.open("rb") as file:
                if file.read(2) != b"\x1f\x8b":
                    return self.stored
            target = self.space.new_folder() / "unpacked"
            with gzip.open(self.stored) as stream:
                self.space.copy(stream, target, self.origin)
        except _DAMAGE as error:
            raise self.refusal(f"cannot be read: {error}. Get a fresh copy.") from None
        return target

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size

    def head(self, size: int = _HEAD) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    @cached_property
    def opening(self) -> str:
        """The ASCII of the first bytes, which is all that telling a format needs."""
        return self.head(2048).replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def data(self) -> bytes:
        self.check_size(self.size)
        return self.path.read_bytes()

    def check_size(self, size: int) -> None:
        if size > MAX_WHOLE:
            raise self.refusal(f"holds over {MAX_WHOLE // 2**20} MB. Split it into smaller files.")

    def sha256(self) -> str:
        with self.stored.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def encoding(self) -> str:
        """The encoding that the user named, or else Unicode or Windows-1252."""
        if self.space.settings.encoding:
            return self.space.settings.encoding
        sample = self.head(2**24)
        if len(sample) < self.size:  # end on a whole character
            sample = sample[: sample.rfind(b"\n") + 1 or None]
            sample += b"\0" * (len(sample) % 2 if sample.startswith(b"\xff\xfe") else 0)
        # Left to choose among all code pages, the detector misreads short Western files.
        allowed = ["utf_8", "utf_16", "utf_32", "cp1252"]
        found = charset_normalizer.from_bytes(
            sample, cp_isolation=allowed, preemptive_behaviour=False
        ).best()
        if found is None:
            raise self.undecodable()
        return found.encoding

    def undecodable(self) -> RefusalError:
        return self.refusal(
            f"is not text in {self.space.settings.encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8, or import it with --encoding."
        )

    def text(self) -> str:
        try:
            text = self.data().decode(self.encoding)
        except UnicodeError:
            raise self.undecodable() from None
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def container(self) -> str | None:
        """zip, tar, workbook, word, parquet or pdf; None for a file that may be text."""
        start = self.head(512)
        if start.startswith(b"PK") and start[2:4] in (b"\x03\x04", b"\x05\x06"):
            return self._zip_kind()
        if start[257:262] == b"ustar":
            return "tar"
        magic = {b"PAR1": "parquet", b"%PDF": "pdf"}
        if self.suffix != ".doc":  # old Word files and workbooks start alike
            magic[b"\xd0\xcf\x11\xe0"] = "workbook"
        return magic.get(start[:4])

    def _zip_kind(self) -> str:
        try:
            with zipfile.ZipFile(self.path) as archive:
                sizes = {member.filename: member.file_size for member in archive.infolist()}
        except (*_DAMAGE, ValueError) as error:
            raise self.refusal(f"is damaged or cut short: {error}. Get a fresh copy.") from None
        kind = next((kind for name, kind in _OFFICE.items() if name in sizes), "zip")
        if kind != "zip":
            self.check_size(sum(sizes.values()))
        return kind

    def beside(self, folder: str = ".") -> list[Source]:
        """The files in this one's folder, or in a folder relative to it."""
        place = Path(os.path.normpath(self.stored.parent / folder))
        label = Path(os.path.normpath(Path(self.origin).parent / folder))

        def listing() -> list[Source]:
            paths = sorted(place.iterdir()) if place.is_dir() else []
            files = [p for p in paths if p.is_file() and not _LITTER.match(p.name)]
            return [self.space.source(path, str(label / path.name)) for path in files]

        return self.space.once(("beside", place), listing)


def walk(path: Path, space: Workspace, origin: str | None = None) -> Iterator[Source]:
    """The file at `path`, or every file under it. Hidden files are passed over."""
    if not path.is_dir():
        source = space.source(path, origin)
        source.named = True
        yield source
        return

    def fail(error: OSError) -> None:
        raise refusal(str(error.filename), f"cannot be listed: {error.strerror}.")

    visited = set()
    for folder, folders, names in os.walk(path, onerror=fail, followlinks=True):
        visited.add(Path(folder).resolve())
        fresh = (name for name in folders if Path(folder, name).resolve() not in visited)
        folders[:] = sorted(name for name in fresh if not _LITTER.match(name))
        label = Path(origin or path, Path(folder).relative_to(path))
        for name in sorted(names):
            if not _LITTER.match(name):
                yield space.source(Path(folder, name), str(label / name))


def unpack(source: Source, depth: int = 1) -> list[Source]:
    """The files in an archive, to any allowed depth; or `source` itself if it is not one."""
    if source.container not in ("zip", "tar"):
        return [source]
    if depth > MAX_NESTING:
        raise source.refusal(f"is nested in {MAX_NESTING} archives. Unpack the outer ones first.")
    folder = source.space.new_folder() / "archive"
    folder.mkdir()
    try:
        for count, (name, stream) in enumerate(_members(source)):
            inner = PurePosixPath(name.replace("\\", "/"))
            if inner.is_absolute() or ".." in inner.parts or re.match(r"\w:", name):
                raise source.refusal(f"has a member, {name!r}, that lies outside it. Repack it.")
            if count >= MAX_MEMBERS:
                raise source.refusal(f"holds over {MAX_MEMBERS:,} files. Unpack it first.")
            (folder / inner).parent.mkdir(parents=True, exist_ok=True)
            source.space.copy(stream, folder / inner, source.origin)
    except RefusalError:
        raise
    except (*_DAMAGE, ValueError) as error:
        raise source.refusal(f"cannot be unpacked: {error}. Get a fresh copy.") from None
    files = list(walk(folder, source.space, source.origin))
    return [inner for file in files for inner in unpack(file, depth + 1)]


def _members(source: Source) -> Iterator[tuple[str, IO[bytes]]]:
    if source.container == "zip":
        with zipfile.ZipFile(source.path) as archive:
            source.space.reserve(sum(m.file_size for m in archive.infolist()), source.origin)
            for member in archive.infolist():
                if not member.is_dir():
                    with archive.open(member) as stream:
                        yield member.filename, stream
        return
    with tarfile.open(source.path) as tape:
        for entry in tape:
            if entry.isfile() and (content := tape.extractfile(entry)):  # never a link
                yield entry.name, content
