"""What the dashboard keeps: original files, answers and corrections. Scores are derived from them, never stored."""
