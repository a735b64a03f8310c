"""The workflow from a section's trace and blind drafts to a stored verdict.

`measuring` runs it. `plan` chooses the sections, `material` picks what each is drafted from,
`drafting` gets the drafts, `questions` looks up what they leave open, and `storing` writes records.
"""
