"""Writing a file whole or not at all."""

import errno
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from fitness.language import UnusableInputError, refusal

# Told how much of a long job is done, and how much there is.
Progress = Callable[[int, int], None]

_CAUSES = {
    errno.ENOSPC: "files.disk_full",
    errno.EDQUOT: "files.disk_full",
    errno.EACCES: "files.locked",
    errno.EPERM: "files.locked",
    errno.EROFS: "files.locked",
    errno.EISDIR: "files.is_folder",
}


def no_progress(done: int, total: int) -> None:
    """The Progress of a caller who does not watch."""


def write_whole(path: Path, content: bytes) -> None:
    write_all({path: content})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write each beside its path, then rename them all, so that a fault leaves the earlier files as they were.

    The files are readable by their owner alone: they hold children's health data.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                path.open("ab").close()  # fails now if Excel holds it, or it is read-only or a folder
            handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
            drafts[path] = Path(draft)
            with os.fdopen(handle, "wb") as stream:
                stream.write(content)
        for path, written in drafts.items():
            written.replace(path)
    except OSError as error:
        raise write_refusal(error, path) from error
    finally:
        for written in drafts.values():
            written.unlink(missing_ok=True)


def write_refusal(error: OSError, path: Path) -> UnusableInputError:
    return refusal(_CAUSES.get(error.errno or 0, "files.not_written"), file=str(path), reason=error.strerror)
