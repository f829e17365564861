import pytest
from release.command import RELEASES, lay_out, recorded
from release.private import converting_each_file_once


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def copies(release, tmp_path, monkeypatch):
    lay_out(release, tmp_path)
    monkeypatch.chdir(tmp_path)
    with converting_each_file_once():
        yield


@pytest.fixture
def expected(release):
    return recorded(release, "expected")


@pytest.fixture
def described(release):
    return recorded(release, "surface")
