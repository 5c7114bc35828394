"""The parts of the import, check and student pages: one job each, and some serve two pages."""
