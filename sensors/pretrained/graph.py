"""Writes an ONNX graph a layer at a time, so that no PyTorch is needed to export one."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]
Operand = str | NDArray[Any]  # a value's name in the graph, or a constant
Affine = tuple[Floats, Floats]  # weights as (out, in, …), and biases

INPUT = "input"
RUNTIME_OPS = "com.microsoft"
LEVELS = 63  # 7 bits: with 8, sums overflow on processors that lack VNNI


def affine(weights: Weights, layer: str) -> Affine:
    weight = weights[f"{layer}.weight"]
    return weight, weights.get(f"{layer}.bias", np.zeros(len(weight), np.float32))


class Graph:
    def __init__(self, shape: Sequence[int | str]) -> None:
        self._input = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, shape)
        self._names = (f"v{n}" for n in count())
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        """Add one operator, and return the name of its result."""
        inputs, result = [self._named(it) for it in operands], next(self._names)
        self._nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def linear(self, x: str, layer: Affine) -> str:
        """x · Wᵀ + b, in whole numbers, with a scale for each row of W."""
        weight, bias = layer
        scale = abs(weight).max(axis=1) / LEVELS + np.float32(1e-12)
        wholes = np.rint(weight / scale[:, None]).astype(np.int8).T
        zeros = np.zeros(len(weight), np.int8)
        return self.op("DynamicQuantizeMatMul", x, wholes, scale, zeros, bias, domain=RUNTIME_OPS)

    def norm(self, x: str, layer: Affine, epsilon: float) -> str:
        return self.op("LayerNormalization", x, *layer, epsilon=epsilon)

    def transformer_block(
        self, x: str, layers: Mapping[str, Affine], heads: int, epsilon: float
    ) -> str:
        """Self-attention and then two layers, each normalised first and added to its input."""
        normal = self.norm(x, layers["norm1"], epsilon)
        qkv = (self.linear(normal, layers[name]) for name in ("query", "key", "value"))
        mixed = self.op("MultiHeadAttention", *qkv, num_heads=heads, domain=RUNTIME_OPS)
        x = self.op("Add", x, self.linear(mixed, layers["out"]))
        hidden = self.linear(self.norm(x, layers["norm2"], epsilon), layers["fc1"])
        return self.op("Add", x, self.linear(self.op("Gelu", hidden), layers["fc2"]))

    def session(self, *outputs: str) -> onnxruntime.InferenceSession:
        """It runs on the thread that calls it, which leaves the other cores to the loop."""
        results = [helper.make_tensor_value_info(it, TensorProto.FLOAT, None) for it in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "encoder", [self._input], results, self._constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_OPS, 1)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def _named(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        self._constants.append(numpy_helper.from_array(operand, name := next(self._names)))
        return name
