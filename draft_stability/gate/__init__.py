"""From sections, records and evidence to findings."""
