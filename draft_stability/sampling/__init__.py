"""From a section's sources to drafts, through a backend."""
