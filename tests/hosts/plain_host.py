"""A whole host, for a folder of plain Markdown files with a `plain.ini` beside it."""

from configparser import ConfigParser

from markdown import markdown

from draft_stability import hosts


def read(config_file):
    """The site, and each page's HTML by name."""
    config = ConfigParser()
    config.read(config_file)
    paths = hosts.Paths(config_file, config_file.parent / config["site"]["folder"])
    options = hosts.read_options(hosts.parse_yaml(config["site"]["stability"]), config_file)
    pages, html = {}, {}
    for path in sorted(paths.docs_dir.glob("*.md")):
        source = hosts.read_text(path)
        html[path.name] = markdown(source)
        pages[path.name] = hosts.read_page(path.name, {path: source}, html[path.name], (), paths)
    return hosts.Site(paths, options, pages), html


def build(config_file):
    """Each page's marked HTML by name, and the findings."""
    site, html = read(config_file)
    result = hosts.run_gate(site)
    marked = {name: result.marked_html(page, html[name]) for name, page in site.pages.items()}
    return marked, result.findings


HOST = hosts.Host(
    load=lambda config_file, request: read(config_file)[0],
    config_names=("plain.ini",),
    reads=lambda config_file: config_file.suffix == ".ini",
)
