import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture
def load(serve, monkeypatch):
    def load(path):
        monkeypatch.setenv("OVERRULE_REWARD_URL", serve()[0])
        return runpy.run_path(str(path))["overrule_reward"]

    return load


def test_a_copy_of_the_first_releases_example_still_works(load):
    function = load(Path(__file__).with_name("released_example.py"))
    assert function(["a"] * 3, ["GOOD", "bad", "MUMBLE"]) == [1.0, 0.0, None]
    assert function(["a"], ["bad"], gt_success=[True]) == [1.0]


def test_the_example_sends_images_and_large_batches_and_stops(load, repository, model):
    function = load(repository / "examples" / "reward.py")
    parts = [{"type": "image", "image": Image.new("RGB", (9, 9))}, {"text": "Colour?"}]
    assert function([[{"role": "user", "content": parts}]], ["GOOD"]) == [1.0]
    assert "data:image/" in model.requests[0]
    assert function(["a"] * 12, ["x " * 1_500_000] * 12) == [0.0] * 12
    model.refusal = 401, {"error": {"message": "bad key"}}
    with pytest.raises(RuntimeError, match="bad key"):
        function(["a"], ["GOOD"])


def test_from_a_frame_to_a_reward(repository):
    command = [sys.executable, repository / "examples" / "frame_to_reward.py"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    for line in ("675. Reward: 1.0", "685. Reward: 0.0", "765. Reward: 1.0"):
        assert line in printed.stdout
