"""The `stability` plugin for MkDocs. It has no public Python names."""
