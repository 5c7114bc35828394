"""Everything that a teacher can do to a workspace. Each change is checked first, then stored whole."""

import dataclasses
import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from fitness.language import Message, UnusableInputError, refusal, word
from fitness.notation import result_text
from fitness.sheets.context import read_answer
from fitness.sheets.grid import Grid, load_grids
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import CONTEXT, Cell, Options, Reading, Source
from fitness.sheets.resolve import is_in_range, out_of_range
from fitness.sheets.values import read_entry
from fitness.standard.grades import GRADES
from fitness.standard.items import MEASURES
from fitness.workspace.corrections import Change, Entry, record_at
from fitness.workspace.layouts import inherited, layout_of, recalled, worth_remembering
from fitness.workspace.season import Deriver, Season, StoredFile, answers_json, own_limits
from fitness.workspace.store import Store

_NO_ANSWERS = answers_json(Options())


class Workspace:
    """Kept in `folder`, or in memory without one. Several tabs share one."""

    def __init__(self, folder: Path | None = None) -> None:
        self.store = Store(folder)
        self.memory: dict[str, Any] = {}  # what outlives a revision but is not stored
        self._deriver = Deriver(self.store)
        self._season: Season | None = None
        self._grids: dict[str, list[Grid]] = {}

    def season(self) -> Season:
        with self.store.transaction():
            if self._season is None or self._season.revision != self.store.get("revision"):
                self._season = self._deriver.season()
            return self._season

    def source(self, name: str) -> Source:
        """A file exactly as it was uploaded."""
        found = self.store.rows("SELECT content FROM files WHERE name = ?", name)
        if not found:
            raise refusal("workspace.changed_elsewhere")
        return Source(name, found[0][0])

    def grids(self, file: StoredFile) -> list[Grid]:
        """A file's raw cells. The last file's are kept, since its problems come one after another."""
        grids = self._grids.get(file.digest) or load_grids(self.source(file.name))
        self._grids = {file.digest: grids}
        return grids

    # Files

    def add(self, source: Source) -> Message | None:
        """Never takes another file's place. Returns what the teacher should know, if it was not simply added."""
        with self.store.change():
            files, digest = self._deriver.files(), _digest(source.content)
            namesakes = [each for each in files.values() if source.name in (each.name, each.name.rpartition(" #")[0])]
            if any(each.digest == digest for each in namesakes):
                return Message("workspace.already_there", file=source.name)
            name = _free_name(source.name, files)
            file = StoredFile(name, digest, "", _NO_ANSWERS, False, "")
            parsed = self._deriver.parse(file, source.content)
            rivals = [each.name for each in namesakes if not each.rival and self._may_be_version(parsed, each)]
            file = file._replace(layout=layout_of(parsed), rival=rivals[0] if rivals else "")
            self.store.run("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", *file, source.content)
        return Message("workspace.both_kept", file=source.name, new=name) if namesakes and not rivals else None

    def _may_be_version(self, parsed: ParsedFile, other: StoredFile) -> bool:
        try:
            share = _shared_students(parsed, self._deriver.parse(other))
        except UnusableInputError:
            return True
        return share is None or share > 0.2  # two classes may each have a 张伟

    def replace(self, name: str, source: Source) -> None:
        """The new file goes by its own name, since a name can give a sex or a grade.

        The old one's answers pass to it only if it has the same students.
        """
        with self.store.change():
            old, content = self._file(name), source.content
            own_name = _free_name(source.name, self._deriver.files().keys() - {name})
            new = StoredFile(own_name, _digest(content), "", _NO_ANSWERS, False, "")
            new = new._replace(layout=layout_of(self._deriver.parse(new, content)))
            if old.answers != _NO_ANSWERS:
                with suppress(UnusableInputError):
                    unforced = answers_json(dataclasses.replace(old.options, overrides={}))
                    before = self._deriver.parse(old._replace(answers=unforced))
                    after = self._deriver.parse(new._replace(answers=unforced), content)
                    if (_shared_students(before, after) or 0) > 0.5:
                        options = inherited(old.options, before, after, same_layout=new.layout == old.layout)
                        new = new._replace(answers=answers_json(options))
            self.store.run("UPDATE files SET name = ?, content = ? WHERE name = ?", own_name, content, name)
            self.store.run("UPDATE files SET rival = ? WHERE rival = ?", own_name, name)
            self._update(new)

    def settle_rival(self, name: str, replaces: bool) -> None:
        """For a file that came under another's name: it is that file's new version, or both are kept."""
        with self.store.change():
            file = self._file(name)
            if replaces:
                self.replace(file.rival, self.source(name)._replace(name=file.rival))
                self.remove(name)
            else:
                self._update(file._replace(rival=""))

    def remove(self, name: str) -> None:
        """Its corrections stay on record, and apply again if the same children come back."""
        with self.store.change():
            self.store.run("DELETE FROM files WHERE name = ?", name)
            self.store.run("UPDATE files SET rival = '' WHERE rival = ?", name)

    def answer(self, answers: Mapping[str, Options]) -> None:
        """New answers for some files. What they say about columns is remembered for the layout."""
        with self.store.change():
            for name, options in answers.items():
                for field, value in (*options.defaults.items(), *options.overrides.items()):
                    read_answer(field, value, options.stage)
                old = self._file(name)
                new = old._replace(answers=answers_json(options))
                self._deriver.parse(new)
                if (columns := worth_remembering(options)) != worth_remembering(old.options):
                    new = new._replace(recalled=False)
                    self.store.run("INSERT OR REPLACE INTO layouts VALUES (?, ?)", old.layout, json.dumps(columns))
                self._update(new)

    def recall_answers(self) -> None:
        """Answer open questions about columns as the teacher did for the same layout. One may bring up the next."""
        with self.store.lock:
            layouts = {layout: json.loads(kept) for layout, kept in self.store.rows("SELECT * FROM layouts")}
            while layouts and (answered := self._recallable(layouts)):
                with self.store.change():
                    for file in answered:
                        self._update(file)

    def _recallable(self, layouts: Mapping[str, Any]) -> list[StoredFile]:
        season, answered = self.season(), []
        for file in season.files.values():
            if file.layout in layouts:
                answers = answers_json(recalled(file.options, season.questions(file.name), layouts[file.layout]))
                new = file._replace(answers=answers, recalled=True)
                if answers != file.answers and self._is_readable(new):
                    answered.append(new)
        return answered

    def _is_readable(self, file: StoredFile) -> bool:
        try:
            return bool(self._deriver.parse(file))
        except UnusableInputError:
            return False

    def _file(self, name: str) -> StoredFile:
        if file := self._deriver.files().get(name):
            return file
        raise refusal("workspace.changed_elsewhere")

    def _update(self, file: StoredFile) -> None:
        columns = ", ".join(f"{name} = ?" for name in file._fields)
        self.store.run(f"UPDATE files SET {columns} WHERE name = ?", *file, file.name)

    # Corrections

    def correct(self, seen: Season, anchor: Cell, changes: Sequence[Change], sure: bool = False) -> int:
        """One step for the student whose row is `anchor` in `seen`, the season that was on the teacher's screen.

        A result outside its range is more often a slip than a record, so it is refused unless the teacher is `sure`.
        """
        made = datetime.now().isoformat(" ", "seconds")
        entries = [seen.uncorrected.entry(anchor, _checked(change, sure), made) for change in changes]
        entries = [_keeping_make_up(entry, seen.results.reading) for entry in entries]
        with self.store.change():
            [(step,)] = self.store.rows("SELECT coalesce(max(step), 0) + 1 FROM corrections")
            for entry in entries:
                self.store.run("INSERT INTO corrections VALUES (NULL, ?, 0, ?)", step, entry.to_json())
        return step

    def undo(self, step: int, field: str | None = None) -> None:
        """A whole step, or its change to one field."""
        with self.store.change():
            for number, *row in self.store.rows("SELECT * FROM corrections WHERE step = ?", step):
                if field in (None, Entry.from_row(*row).change.field):
                    self.store.run("UPDATE corrections SET undone = 1 WHERE number = ?", number)

    # Scoring

    def add_table(self, source: Source, grades: Sequence[str]) -> None:
        """A school's own table. Its grades are fixed now, so that it never spreads to grades imported later."""
        if not (scored := {grade for _, _, grade in own_limits(source, grades)}):
            raise refusal("workspace.table_needs_grades", file=source.name)
        with self.store.change():
            for name, taken in self.season().own_tables.items():
                if both := [word(grade) for grade in taken if grade in scored]:
                    raise refusal("workspace.table_taken", grades=both, file=name)
            name = _free_name(source.name, self.season().own_tables)
            in_order = json.dumps([grade for grade in GRADES if grade in scored])
            self.store.run("INSERT INTO own_tables VALUES (?, ?, ?)", name, in_order, source.content)

    def remove_table(self, name: str) -> None:
        with self.store.change():
            self.store.run("DELETE FROM own_tables WHERE name = ?", name)

    def count_missing_as_zero(self, wanted: bool) -> None:
        with self.store.change():
            self.store.set("missing_zero", wanted)

    # The whole

    def restore(self, backup: Source) -> None:
        """The backup is scored in memory first, so that a bad one replaces nothing."""
        trial = Workspace()
        try:
            trial.store.restore(*backup)
            files = trial.season().files.values()
            intact = all(_digest(trial.source(each.name).content) == each.digest for each in files)
        except UnusableInputError as error:
            if error.message.key == "workspace.other_version":
                raise
            intact = False
        except ValueError, TypeError, LookupError:
            intact = False
        if not intact:
            raise refusal("workspace.not_a_backup", file=backup.name)
        self.store.restore(*backup)
        self.memory.clear()

    def erase(self) -> None:
        with self.store.lock:
            self.store.erase()
            self.memory.clear()
            self._deriver, self._season, self._grids = Deriver(self.store), None, {}


def _free_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for n in count(1) if (name := wanted + f" #{n}" * (n > 1)) not in taken)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _shared_students(one: ParsedFile, other: ParsedFile) -> float | None:
    """The share of the smaller file's students who are in both; None where a file does not say who they are."""
    for column in ("name", "national_id"):
        first, second = (set(file.rows.get(column, ())) - {""} for file in (one, other))
        if first and second:
            return len(first & second) / min(len(first), len(second))
    return None


def _keeping_make_up(entry: Entry, reading: Reading) -> Entry:
    """A make-up result that is typed again is still one, unless it goes back to what the sheets say."""
    change = entry.change
    if change.confirms or change.value in ("", entry.before):
        return entry
    made_up = reading.is_made_up(record_at(reading, entry.anchor), change.field)
    return entry._replace(change=change._replace(make_up=True)) if made_up else entry


def _checked(change: Change, sure: bool) -> Change:
    """Refuses what the reader could not use, and writes a result as the teacher will see it."""
    if change.confirms:
        return change
    if change.field in MEASURES:
        value = read_entry(change.field, change.value)
        written = result_text(change.field, value)
        if written and not sure and not is_in_range(change.field, value):
            raise refusal("workspace.are_you_sure", value=written, range=out_of_range(change.field))
        return change._replace(value=written)
    if change.field in CONTEXT:
        read_answer(change.field, change.value)
    return change
