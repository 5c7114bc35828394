"""The national platform's upload template, filled in. `template` reads it, `matching` pairs its rows with records,
`platform` writes results as the platform takes them, `filling` decides each cell, and `saving` changes only those."""

from fitness.reports.upload.filling import FilledTemplate, fill_template
from fitness.reports.upload.saving import output_suffixes

__all__ = ["FilledTemplate", "fill_template", "output_suffixes"]
