import pytest

from tests.isolation import sites_forget_each_other  # noqa: F401
from tests.support.history import Story
from tests.support.server import ModelServer
from tests.support.sites import HOSTS, Project


@pytest.fixture(params=HOSTS)
def project(request, tmp_path):
    """The same small project in MkDocs, in Sphinx with reStructuredText, and with MyST."""
    return Project(tmp_path / "project", request.param)


@pytest.fixture
def mkdocs_project(tmp_path):
    return Project(tmp_path / "project", "mkdocs")


@pytest.fixture
def sphinx_project(tmp_path):
    return Project(tmp_path / "project", "rst")


@pytest.fixture(params=("mkdocs", "rst"))
def either_project(request, tmp_path):
    """One project for each host, where the markup makes no difference."""
    return Project(tmp_path / "project", request.param)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def story(tmp_path):
    return Story(tmp_path / "project")


@pytest.fixture(params=HOSTS)
def any_story(request, tmp_path):
    return Story(tmp_path / "project", request.param)
