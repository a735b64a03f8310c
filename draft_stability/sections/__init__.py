"""Pages as sections, and sections as words."""
