"""Two networks for pictures: DINOv2-small, and MobileNetV3-small."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..senses import Image
from .graph import INPUT, Affine, Floats, Graph, Weights, affine

MEAN, SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)  # ImageNet's


def _standardised(rgb: Image, size: tuple[int, int]) -> Floats:
    """(height, width, 3) → (1, 3, *size[::-1])"""
    method = cv2.INTER_AREA if rgb.shape[1] > size[0] else cv2.INTER_LINEAR
    scaled = cv2.resize(rgb, size, interpolation=method) / np.float32(255)
    return np.ascontiguousarray(((scaled - MEAN) / SPREAD).transpose(2, 0, 1)[None])


class Dinov2:
    """A vision transformer that learned with no labels, and so mostly by shape and parts."""

    WIDTH, PATCH, HEADS, LAYERS = 384, 14, 6, 12

    def __init__(self, weights: Weights, columns: int, rows: int) -> None:
        self._size = columns * self.PATCH, rows * self.PATCH
        graph = Graph([1, 3, *self._size[::-1]])
        positions = weights["embeddings.position_embeddings"][0]
        side = round((len(positions) - 1) ** 0.5)
        grid = positions[1:].reshape(side, side, -1).transpose(2, 0, 1)
        fitted = [cv2.resize(it, (columns, rows), interpolation=cv2.INTER_CUBIC) for it in grid]

        embedding = affine(weights, "embeddings.patch_embeddings.projection")
        x = graph.op("Conv", INPUT, *embedding, strides=[self.PATCH] * 2)
        x = graph.op("Reshape", graph.op("Add", x, np.array(fitted)), np.array([1, self.WIDTH, -1]))
        token = weights["embeddings.cls_token"] + positions[0]
        x = graph.op("Concat", token, graph.op("Transpose", x, perm=[0, 2, 1]), axis=1)
        for n in range(self.LAYERS):
            layers = dict(self._layers(weights, f"encoder.layer.{n}"))
            x = graph.transformer_block(x, layers, self.HEADS, 1e-6)
        self._session = graph.session(graph.norm(x, affine(weights, "layernorm"), 1e-6))

    def __call__(self, rgb: Image) -> Floats:
        """A token for the whole picture, then one for each patch, across and then down."""
        return np.asarray(self._session.run(None, {INPUT: _standardised(rgb, self._size)})[0][0])

    @staticmethod
    def _layers(weights: Weights, block: str) -> Iterator[tuple[str, Affine]]:
        for name in ("query", "key", "value"):
            yield name, affine(weights, f"{block}.attention.attention.{name}")
        for name, layer in (("norm1", "norm1"), ("norm2", "norm2"), ("fc1", "mlp.fc1")):
            yield name, affine(weights, f"{block}.{layer}")
        for name, layer, n in (("out", "attention.output.dense", 1), ("fc2", "mlp.fc2", 2)):
            weight, bias = affine(weights, f"{block}.{layer}")
            gain = weights[f"{block}.layer_scale{n}.lambda1"]
            yield name, (weight * gain[:, None], bias * gain)


class MobileNet:
    """A small convolutional network that learned ImageNet's names. It heeds colour and texture."""

    WIDTH, MAP_WIDTH = 1_024, 576
    STAGES = ((2,), (2, 1), (2, 1, 1), (1, 1), (2, 1, 1))  # each block's stride

    def __init__(self, weights: Weights, width: int, height: int) -> None:
        self._size, self._weights = (width, height), weights
        graph = self._graph = Graph([1, 3, height, width])
        x = graph.op("HardSwish", self._convolve(INPUT, "conv_stem", "bn1", 2))
        for stage, strides in enumerate(self.STAGES):
            activation = "Relu" if stage < 2 else "HardSwish"
            for n, stride in enumerate(strides):
                x = self._block(x, f"blocks.{stage}.{n}", stride, activation)
        places = graph.op("HardSwish", self._convolve(x, "blocks.5.0.conv", "blocks.5.0.bn1"))
        head = graph.op(
            "Conv", graph.op("GlobalAveragePool", places), *affine(weights, "conv_head")
        )
        self._session = graph.session(graph.op("HardSwish", head), places)
        del self._graph, self._weights

    def __call__(self, rgb: Image) -> tuple[Floats, Floats]:
        """What its classifier would read, and its last map, as (rows, columns, 576)."""
        whole, places = self._session.run(None, {INPUT: _standardised(rgb, self._size)})
        return whole.ravel(), places[0].transpose(1, 2, 0)

    def _block(self, x: str, block: str, stride: int, activation: str) -> str:
        """An inverted residual: widen, filter each channel, gate the channels, and narrow."""
        graph, weights, y = self._graph, self._weights, x
        norms, last = (f"{block}.bn{n}" for n in (1, 2, 3)), f"{block}.conv_pw"
        if f"{block}.conv_pwl.weight" in weights:
            y = graph.op(activation, self._convolve(y, last, next(norms)))
            last = f"{block}.conv_pwl"
        y = graph.op(activation, self._convolve(y, f"{block}.conv_dw", next(norms), stride))
        if f"{block}.se.conv_reduce.weight" in weights:
            gate = graph.op("GlobalAveragePool", y)
            gate = graph.op("Conv", gate, *affine(weights, f"{block}.se.conv_reduce"))
            gate = graph.op("Relu", gate)
            gate = graph.op("Conv", gate, *affine(weights, f"{block}.se.conv_expand"))
            y = graph.op("Mul", y, graph.op("HardSigmoid", gate, alpha=1 / 6))
        y = self._convolve(y, last, next(norms))
        same_width = len(weights[f"{last}.weight"]) == weights[f"{block}.conv_pw.weight"].shape[1]
        return graph.op("Add", x, y) if stride == 1 and same_width else y

    def _convolve(self, x: str, layer: str, norm: str, stride: int = 1) -> str:
        """A convolution, with its batch normalisation folded in."""
        weights = self._weights
        kernel, (gain, bias) = weights[f"{layer}.weight"], affine(weights, norm)
        gain = gain / np.sqrt(weights[f"{norm}.running_var"] + np.float32(1e-5))
        return self._graph.op(
            "Conv",
            x,
            kernel * gain[:, None, None, None],
            bias - gain * weights[f"{norm}.running_mean"],
            strides=[stride] * 2,
            pads=[kernel.shape[2] // 2] * 4,
            group=len(kernel) if kernel.shape[1] == 1 else 1,
        )
