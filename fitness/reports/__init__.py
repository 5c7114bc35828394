"""Everything that a teacher hands to someone else. Each builder takes Results and returns a table or bytes."""
