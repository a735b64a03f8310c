project = "Skiff"
html_title = "Skiff"
html_theme = "furo"
html_show_copyright = False

extensions = ["sphinx_stability"]

stability_git = False  # this repository's history is not the example's own; leave it on in yours
stability_require_approval = True
stability_backend = {"callable": "stand_in:reply"}  # stored replies
stability_rules = [
    {"match": "index.rst", "sources": ["../../src/config.py"]},
    {"match": "uploads.rst", "sources": ["../../src/upload.py"], "contact": "@example/docs"},
    {"match": "legal.rst", "owner": "human", "contact": "@example/legal"},
    {"match": "changelog.rst", "exempt": True},
    {"match": "overview.rst", "exempt": True},
]
