"""Backups: a site's tables and files in one zip, in a form that no database owns."""
