import pytest
from faults.scene import copy, make_scene


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """Read it; do not change it. Making it also warms the caches that forked commands inherit."""
    return make_scene(tmp_path_factory.mktemp("scene"))


@pytest.fixture
def published(scene, tmp_path):
    return copy(scene.published, tmp_path / "home")
