import numpy as np
import pytest

torch = pytest.importorskip("torch", reason='training needs the extra "dqn"')

from examples.screenshots import train  # noqa: E402
from examples.screenshots.network import Network  # noqa: E402
from examples.screenshots.samples import Sample  # noqa: E402
from minesweeper.screenshots import classifier  # noqa: E402

pytestmark = pytest.mark.slow


def noise(seed, number, rows=3, cols=4):
    """A sample that needs no fonts."""
    rng = np.random.default_rng([seed, number])
    pixels = rng.integers(256, size=(24 * rows, 24 * cols, 4), dtype=np.uint8)
    return Sample(pixels, rng.integers(14, size=(rows, cols)), np.zeros((2, rows, cols), "f"))


def test_numpy_gives_the_answers_of_pytorch_in_any_number_of_bands(tmp_path, monkeypatch):
    torch.manual_seed(0)
    network, pixels = Network(), noise(0, 0, rows=9).pixels
    with torch.no_grad():
        for _ in range(30):  # Gives the norms something to fold in.
            network(torch.from_numpy(pixels)[None])
        network.save(tmp_path / "weights.npz")
        output = network.eval()(torch.from_numpy(pixels)[None])[0].permute(1, 2, 0)
    with np.load(tmp_path / "weights.npz") as file:
        weights = {name: array.astype("f") for name, array in file.items()}
    assert {n: w.shape for n, w in weights.items()} == {
        n: w.shape for n, w in classifier.weights().items()
    }
    monkeypatch.setattr(classifier, "weights", lambda: weights)
    monkeypatch.setattr(classifier, "_CELLS_AT_ONCE", 16)
    seen = classifier.classify(pixels)
    assert np.allclose(seen.chances, output[..., :-2].softmax(2).numpy(), atol=0.005)
    assert np.allclose(seen.offsets, output[..., -2:].numpy(), atol=0.02)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "painting", noise)
    monkeypatch.setattr(train, "CHECKPOINT_STEPS", 2)
    whole, resumed = (train.train(3, 0, tmp_path / "checkpoint").state_dict() for _ in range(2))
    assert (tmp_path / "checkpoint").exists()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
