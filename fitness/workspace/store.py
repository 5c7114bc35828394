"""One SQLite file. Every change is one transaction, so a kill leaves it as it was before or after."""

import errno
import json
import sqlite3
import threading
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from fitness.language import refusal

FILE_NAME = "workspace.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TiCe")
_TABLES = {
    "files": "name TEXT PRIMARY KEY, digest TEXT, layout TEXT, answers TEXT, recalled INT, rival TEXT, content BLOB",
    "layouts": "layout TEXT PRIMARY KEY, answers TEXT",
    "own_tables": "name TEXT PRIMARY KEY, grades TEXT, content BLOB",
    "corrections": "number INTEGER PRIMARY KEY, step INT, undone INT, entry TEXT",
    "settings": "name TEXT PRIMARY KEY, value TEXT",
}
_CAUSES = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_IOERR: "disk_full",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_ERROR: "damaged",
}


class Store:
    """Kept in `folder`, or in memory without one. Any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = folder / FILE_NAME if folder else None
        self.lock = threading.RLock()
        with self._faults_explained():
            if self.path:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self.path.exists():
                    self.path.touch(mode=0o600)  # SQLite gives its journal the same mode
            self._db = sqlite3.connect(self.path or ":memory:", isolation_level=None, check_same_thread=False)
            # What is deleted is overwritten, and nothing spills into the system's temporary folder.
            self._db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
            if not self.rows("SELECT 1 FROM sqlite_master"):
                self._create()
            _check_format(self._db, str(self.path), "workspace.damaged")

    def _create(self) -> None:
        with self.change():
            for table, columns in _TABLES.items():
                self.run(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
            self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, OSError):
                cause = "disk_full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "read_only"
            else:
                cause = _CAUSES.get(error.sqlite_errorcode & 0xFF, "read_only")
            raise refusal(f"workspace.{cause}", file=str(self.path)) from error

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.lock, self._faults_explained():
            return self._db.execute(query, values).fetchall()

    def run(self, statement: str, *values: Any) -> None:
        self.rows(statement, *values)

    @contextmanager
    def transaction(self, kind: str = "DEFERRED") -> Iterator[None]:
        """Inside it, another program's change is seen whole or not at all."""
        with self.lock, self._faults_explained():
            if self._db.in_transaction:
                yield
                return
            self._db.execute(f"BEGIN {kind}")
            with self._db:
                yield

    @contextmanager
    def change(self) -> Iterator[None]:
        """A transaction that gives the data a new revision."""
        with self.transaction("IMMEDIATE"):
            yield
            self.set("revision", uuid.uuid4().hex)

    def get(self, name: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def set(self, name: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def backup(self) -> bytes:
        with self.transaction():
            return self._db.serialize()

    def restore(self, name: str, content: bytes) -> None:
        """Only rows are copied, so nothing else in someone's file can act on this one."""
        with closing(sqlite3.connect(":memory:")) as backup:
            try:
                backup.deserialize(content or b"empty")
                _check_format(backup, name, "workspace.not_a_backup")
                found = {table: backup.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall() for table in _TABLES}
            except sqlite3.DatabaseError as error:
                raise refusal("workspace.not_a_backup", file=name) from error
        with self.change():
            for table, rows in found.items():
                self.run(f"DELETE FROM {table}")
                for row in rows:
                    self.run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

    def erase(self) -> None:
        with self.change():
            for table in _TABLES:
                self.run(f"DELETE FROM {table}")
        self.run("VACUUM")


def _check_format(db: sqlite3.Connection, name: str, otherwise: str) -> None:
    application, version = (db.execute(f"PRAGMA {each}").fetchone()[0] for each in ("application_id", "user_version"))
    if application != _APPLICATION_ID:
        raise refusal(otherwise, file=name)
    if version != FORMAT_VERSION:
        raise refusal("workspace.other_version", file=name, found=version, known=FORMAT_VERSION)
