"""The standard: who is tested (grades), on what (items), for how many points (tables), and the bands."""
