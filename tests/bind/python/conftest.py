import warnings

import pytest

import raywright as rw


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", rw.Warning)
        yield
