"""Zensical, which reads MkDocs projects and ignores their plugins, but runs Markdown extensions."""
