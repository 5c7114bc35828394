"""From teachers' files to records.

One file at a time (`parse`): bytes → `grid` → `blocks` → `columns` and `rows` → `students`, `marks` and `measurements`.
Then all together (`merge`): `identity` joins rows into records, `resolve` settles each result, `checks` flags the odd.
"""
