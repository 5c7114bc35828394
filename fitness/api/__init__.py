"""The functions that `fitness` exports. The command line calls these same ones."""
