"""What is stored under `.stability/`, and which section each entry belongs to."""
