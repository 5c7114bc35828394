"""A file for each page, with `show(visit)`. Views only arrange; they hold no rules."""
