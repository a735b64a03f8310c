"""Sphinx as a host of the command line."""

from pathlib import Path

from draft_stability.hosts import Host, Request, Site
from sphinx_stability.config_file import outline_of, with_extension

# Sphinx reads no other file name, and would quietly take the conf.py beside it.
_CONFIG_NAME = "conf.py"


def _load(config_file: Path, request: Request) -> Site:
    from sphinx_stability.reading import read_site  # Sphinx may not be installed

    return read_site(config_file, request)


HOST = Host(
    _load,
    config_names=(_CONFIG_NAME,),
    reads=lambda file: file.name == _CONFIG_NAME,
    outline=outline_of,
    switch_on=with_extension,
)
