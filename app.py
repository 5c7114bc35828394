"""The dashboard's entry point, for `streamlit run app.py`. `fitness app` starts the same pages."""

from fitness.dashboard.shell import show

show()
