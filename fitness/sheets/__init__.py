"""From teachers' files to records.

One file at a time (`parse`): bytes → `grid` → `blocks` → `columns` and `rows` → `students` and `values`.
Then all together (`merge`): `identity` joins rows into records, `resolve` settles each result, `checks` flags the odd.
"""
