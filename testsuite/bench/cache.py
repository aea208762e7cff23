"""Directories that are made once, and again when what they were made from changes."""
import hashlib
import pathlib
import shutil
from typing import Callable, Iterable

from harness import WORK, say


def digest(parts: Iterable[object]) -> str:
    """Return a digest of PARTS.  A path stands for the contents of its file."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.read_bytes() if isinstance(part, pathlib.Path) else str(part).encode()).digest())
    return total.hexdigest()


def stamp(directory: pathlib.Path) -> pathlib.Path:
    """Return the file that exists only when DIRECTORY is finished, and says what it was made from."""
    return directory / "finished.key"


def cached(directory: pathlib.Path, key: Iterable[object], make: Callable[[pathlib.Path], object]) -> pathlib.Path:
    """Return DIRECTORY.  Unless it was finished with the same KEY, empty it and let MAKE fill it."""
    wanted = digest(key)
    if not stamp(directory).exists() or stamp(directory).read_text() != wanted:
        say(f"making {directory.relative_to(WORK)}")
        # The stamp goes first, since the deletion can be interrupted too.
        stamp(directory).unlink(missing_ok=True)
        if directory.exists():
            shutil.rmtree(directory)
        directory.mkdir(parents=True)
        make(directory)
        stamp(directory).write_text(wanted)
    return directory
