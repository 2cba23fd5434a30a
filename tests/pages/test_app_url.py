import pytest

from pages.shell.app_url import root_url


@pytest.mark.parametrize(
    ("reported", "base_path", "is_embedded_topic", "root"),
    [
        ("/", "", False, "/"),
        ("/models", "", False, "/"),
        ("/world-models/", "world-models", False, "/world-models/"),
        ("/world-models/models", "/world-models/", False, "/world-models/"),
        ("/rl/control", "rl/control", False, "/rl/control/"),
        # A proxy that takes the prefix off.
        ("/world-models/", "", False, "/world-models/"),
        ("/models/", "", False, "/models/"),
        ("/user/ada/proxy/8501/dyna", "", True, "/user/ada/proxy/8501/"),
        # A frame in a page of the same origin.
        ("/course/week.html", "", True, "/"),
        ("/course/control", "world-models", True, "/world-models/"),
    ],
)
def test_the_root_of_every_link(reported, base_path, is_embedded_topic, root):
    origin = "https://rl.example.edu:8443"
    assert root_url(origin + reported, base_path, is_embedded_topic) == origin + root
