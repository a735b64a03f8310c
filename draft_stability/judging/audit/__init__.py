"""The flakyjudge study's experiments on one's own judge. SciPy and Matplotlib load only here."""
