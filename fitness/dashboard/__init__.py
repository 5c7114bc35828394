"""The teacher's workbench: `shell` frames a page of `views`, and `launcher` serves it."""
