"""An untrained ResNet-18, the reference that makes timings from different machines comparable.

It is written straight into ONNX's wire format, so that a device needs neither PyTorch nor onnx.
"""

from collections.abc import Callable

import cv2
import numpy as np

SIDE = 224


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _port(name: str, *shape: int) -> bytes:
    sizes = b"".join(_field(1, _field(1, size)) for size in shape)
    return _field(1, name) + _field(2, _field(1, _field(1, 1) + _field(2, sizes)))


class _Graph:
    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self._random = np.random.default_rng(0)

    def weights(self, *shape: int) -> str:
        name = f"w{len(self.parts)}"
        # Sized to keep activations near 1: denormal numbers would slow it down.
        values = self._random.standard_normal(shape, np.float32) / np.float32(np.prod(shape[1:]) ** 0.5)
        sizes = b"".join(_field(1, size) for size in shape)
        self.parts.append(_field(5, sizes + _field(2, 1) + _field(8, name) + _field(9, values.tobytes())))
        return name

    def node(self, kind: str, *inputs: str, **settings: int | list[int]) -> str:
        name = f"n{len(self.parts)}"
        node = b"".join(_field(1, source) for source in inputs) + _field(2, name) + _field(4, kind)
        for key, value in settings.items():
            if isinstance(value, int):
                node += _field(5, _field(1, key) + _field(3, value) + _field(20, 2))
            else:
                node += _field(
                    5, _field(1, key) + b"".join(_field(8, item) for item in value) + _field(20, 7)
                )
        self.parts.append(_field(1, node))
        return name

    def convolve(self, source: str, inputs: int, outputs: int, side: int, stride: int) -> str:
        """With its batch normalisation folded in, as any export has it."""
        kernel, bias = self.weights(outputs, inputs, side, side), self.weights(outputs)
        return self.node(
            "Conv", source, kernel, bias, kernel_shape=[side] * 2, strides=[stride] * 2, pads=[side // 2] * 4
        )


def resnet18_onnx() -> bytes:
    graph = _Graph()
    x = graph.node("Relu", graph.convolve("image", 3, 64, 7, 2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    inputs = 64
    for outputs in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = outputs // inputs
        inner = graph.node("Relu", graph.convolve(x, inputs, outputs, 3, stride))
        inner = graph.convolve(inner, outputs, outputs, 3, 1)
        shortcut = x if stride == 1 else graph.convolve(x, inputs, outputs, 1, stride)
        x, inputs = graph.node("Relu", graph.node("Add", inner, shortcut)), outputs
    x = graph.node("Flatten", graph.node("GlobalAveragePool", x), axis=1)
    x = graph.node("Gemm", x, graph.weights(1000, 512), graph.weights(1000), transB=1)
    graph.parts += [
        _field(2, "resnet18"),
        _field(11, _port("image", 1, 3, SIDE, SIDE)),
        _field(12, _port(x, 1, 1000)),
    ]
    return _field(1, 7) + _field(7, b"".join(graph.parts)) + _field(8, _field(2, 13))


def resnet18() -> Callable[[], object]:
    """A function that makes one pass, already warmed up."""
    network = cv2.dnn.readNetFromONNX(np.frombuffer(resnet18_onnx(), np.uint8))
    image = np.random.default_rng(0).standard_normal((1, 3, SIDE, SIDE), np.float32)

    def run() -> object:
        network.setInput(image)
        return network.forward()

    run()
    run()
    return run
