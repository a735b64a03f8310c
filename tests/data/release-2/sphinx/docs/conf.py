extensions = ["sphinx_stability", "myst_parser"]
release = "1.0"
stability_git = False
stability_rules = [{"match": "**", "sealed": True}]
