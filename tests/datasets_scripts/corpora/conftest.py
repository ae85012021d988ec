import pytest

from datasets_scripts.corpora.loading import PUBLISHED
from datasets_scripts.corpora.sources import find_local


@pytest.fixture(scope="session")
def source_of():
    """The local copy of a corpus. Without one the test is skipped, so that nothing is downloaded."""
    return lambda name: find_local(PUBLISHED[name]) or pytest.skip(f"GMAM_CORPORA doesn't hold {name}")
