"""Options, rules and pins: declared once, for both hosts and the command line."""
