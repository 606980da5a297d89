"""An MLP in ONNX Runtime, in floats and in bytes."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from measure import Array, processor_has
from mlps import Network
from onnx import ModelProto, TensorProto, helper, numpy_helper
from onnxruntime import quantization
from tables import Predictor


def onnx_graph(net: Network, folded: bool) -> ModelProto:
    """Folding the scaling into the first layer saves time, but bytes may then be too coarse."""
    first, *rest = net.layers
    nodes, constants, signal = [], [], "x"
    if net.takes_roots:
        nodes.append(helper.make_node("Sqrt", [signal], [signal := "roots"]))
    gain = 1 / net.deviation
    if not folded:
        constants.append(numpy_helper.from_array(gain.astype(np.float32), "gain"))
        nodes.append(helper.make_node("Mul", [signal, "gain"], [signal := "scaled"]))
    weights = first[0] * gain[:, None] if folded else first[0]
    first = weights, first[1] - (net.mean * gain) @ first[0]
    for n, layer in enumerate([first, *rest]):
        if n:
            nodes.append(helper.make_node("Relu", [signal], [signal := f"hidden{n}"]))
        names = f"weights{n}", f"biases{n}"
        constants += map(numpy_helper.from_array, (a.astype(np.float32) for a in layer), names)
        nodes.append(helper.make_node("Gemm", [signal, *names], [signal := f"sums{n}"]))
    rows, scores = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
        for name in ("x", signal)
    )
    graph = helper.make_graph(nodes, "mlp", [rows], [scores], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def onnx_session(model: bytes) -> Predictor:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return lambda rows: session.run(None, {"x": rows})[0].argmax(1)


def in_bytes(graph: ModelProto, values: Array) -> bytes:
    """The graph in 8 bits, with ranges that hold the values."""
    feeds = iter([{"x": values}])

    class Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> Any:
            return next(feeds, None)

    logging.getLogger().setLevel(logging.ERROR)  # the quantiser gives advice on every call
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        quantization.quantize_static(
            graph,
            file.name,
            Calibration(),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Gemm", "Relu"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=not processor_has("avx512_vnni"),
        )
        return Path(file.name).read_bytes()


def in_onnx_runtime(net: Network, values: Array) -> dict[str, Predictor]:
    return {
        "float": onnx_session(onnx_graph(net, folded=True).SerializeToString()),
        "int8": onnx_session(in_bytes(onnx_graph(net, folded=True), values)),
        "int8 after scaling": onnx_session(in_bytes(onnx_graph(net, folded=False), values)),
    }
