"""The script that `fitness app` gives Streamlit: an installed copy has no app.py."""

from fitness.dashboard.shell import show

show()
