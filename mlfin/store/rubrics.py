"""Keep each question's rubric, and every edit to it, so that an edit can wait or be undone."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import count

from mlfin.model.rubric import EditState, Item, RubricEdit
from mlfin.store.gradebook import Gradebook, new_id

_DIGIT_KEYS = range(1, 10)


def read_rubric(book: Gradebook, unit: str) -> list[Item]:
    """The items of all the unit's questions: the scheme's first, then those that were added."""
    query = "SELECT item FROM mlfin_rubric WHERE unit = ? ORDER BY place IS NULL, place, rowid"
    return [Item(**json.loads(item)) for (item,) in book.execute(query, [unit])]


def stored_rubrics(book: Gradebook) -> list[dict]:
    """The items of every unit, as `restore_rubrics` takes them."""
    return [dict(row) for row in book.execute("SELECT * FROM mlfin_rubric ORDER BY rowid")]


def restore_rubrics(book: Gradebook, rows: list[dict]) -> None:
    for row in rows:
        book.insert("mlfin_rubric", row)


def find_item(book: Gradebook, unit: str, item_id: str) -> Item | None:
    return next((item for item in read_rubric(book, unit) if item.id == item_id), None)


def write_item(book: Gradebook, unit: str, item: Item) -> None:
    item = replace(item, key=_key_for(item, read_rubric(book, unit)))
    book.execute(
        """INSERT INTO mlfin_rubric (unit, id, exercise, item) VALUES (?, ?, ?, ?)
           ON CONFLICT (unit, id) DO UPDATE SET item = excluded.item""",
        [unit, item.id, item.exercise, json.dumps(asdict(item))],
    )


def _key_for(item: Item, rubric: Sequence[Item]) -> int:
    """An item keeps its key. A new one takes a removed item's only if no other digit is left."""
    own = next((stored.key for stored in rubric if stored.id == item.id), item.key)
    others = [one for one in rubric if one.exercise == item.exercise and one.id != item.id]
    taken = {one.key for one in others if not one.removed}
    if own and (item.removed or own not in taken):
        return own
    for key in _DIGIT_KEYS:
        if all(one.key != key for one in others):
            return key
    return next(key for key in count(1) if key not in taken)


def read_edits(book: Gradebook, unit: str) -> list[RubricEdit]:
    """Oldest first."""
    rows = book.execute("SELECT * FROM mlfin_rubric_edit WHERE unit = ? ORDER BY rowid", [unit])
    return [
        RubricEdit(
            id=row["id"],
            author=row["author"],
            before=Item(**json.loads(row["before"])),
            after=Item(**json.loads(row["after"])),
            state=EditState(row["state"]),
        )
        for row in rows
    ]


def edit_item(book: Gradebook, unit: str, author: str, before: Item, after: Item) -> None:
    """Change an item now. Its marks then have to follow: see `written.follow_rubric`."""
    if before != after:
        write_item(book, unit, after)
        _write_edit(book, unit, RubricEdit(new_id(), author, before, after, EditState.APPLIED))


def propose(book: Gradebook, unit: str, author: str, before: Item, after: Item) -> None:
    """Let an edit wait for the instructor, in place of its author's last one for that item."""
    for edit in read_edits(book, unit):
        if edit.state is EditState.WAITING and edit.author == author and edit.after.id == after.id:
            book.execute("DELETE FROM mlfin_rubric_edit WHERE id = ?", [edit.id])
    edit = RubricEdit(new_id(), author, before, after, EditState.WAITING)
    current = find_item(book, unit, after.id)
    if current and edit.applied_to(current) != current:
        _write_edit(book, unit, edit)


def decide(book: Gradebook, unit: str, edit: RubricEdit, *, accepted: bool) -> None:
    current = find_item(book, unit, edit.after.id)
    if accepted and current:
        book.execute("DELETE FROM mlfin_rubric_edit WHERE id = ?", [edit.id])
        edit_item(book, unit, edit.author, current, edit.applied_to(current))
    else:
        _write_edit(book, unit, replace(edit, state=EditState.DECLINED))


def _write_edit(book: Gradebook, unit: str, edit: RubricEdit) -> None:
    row = {
        "id": edit.id,
        "unit": unit,
        "author": edit.author,
        "before": json.dumps(asdict(edit.before)),
        "after": json.dumps(asdict(edit.after)),
        "state": edit.state.value,
    }
    book.insert("mlfin_rubric_edit", row)
