"""Options, rules and pins: declared once, for both hosts and the command line."""

CONFIG_FOLDERS = (".", "docs", "docs/source", "doc", "doc/source")
"""Where a host's config file is sought, from a project's folder."""
