import pytest

from smartshoe_vision.evaluation.resnet import resnet18_onnx


def test_it_has_resnet_18s_weights():
    # 11,689,512 as published, less the 4,800 that folding batch normalisation into biases saves.
    assert len(resnet18_onnx()) / 4 == pytest.approx(11_689_512 - 4_800, abs=2_000)
