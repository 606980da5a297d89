"""An MLP quantised to 16 bits, and compiled from mlp16.c."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from measure import Array, processor_has
from mlps import Network
from tables import Predictor

MOST_CLASSES = 256


def pad(array: Array, multiples: tuple[int, ...], fill: int = 0) -> Array:
    lacking = [(0, -size % multiple) for size, multiple in zip(array.shape, multiples, strict=True)]
    return np.pad(array, lacking, constant_values=fill)


def quantise(net: Network, values: Array, lanes: int) -> tuple[bytes, bytes, str]:
    """The scaling, the weights and the layers, as mlp16.c takes them."""
    unit, blob, layers = 256.0, b"", ""  # the integer that stands for 1 in a layer's input
    gain_and_offset = unit / net.deviation, -unit * net.mean / net.deviation
    scaling = np.hstack([pad(part, (lanes,)).reshape(-1, lanes) for part in gain_and_offset])
    for n, sums in enumerate(net.activations(values)):
        (weights, biases), is_last = net.layers[n], n == len(net.layers) - 1
        gain = 2047 / abs(weights).max()
        unit *= gain
        lines = pad(np.rint(weights * gain), (2, lanes)).astype(np.int16)
        blob += pad(np.rint(biases * unit), (lanes,), -(2**30)).astype(np.int32).tobytes()
        blob += lines.reshape(-1, 2, lines.shape[1]).transpose(0, 2, 1).tobytes()
        shift = max(int(np.ceil(np.log2(abs(sums).max() * unit / 8192))), 0)
        unit /= 2**shift
        inputs, outputs = weights.shape
        layers += (
            f"LAST_LAYER({inputs},{outputs})" if is_last else f"LAYER({inputs},{outputs},{shift})"
        )
    return scaling.astype(np.float32).tobytes(), blob, layers


def compiled(net: Network, values: Array, lanes: int) -> Predictor:
    scaling, weights, layers = quantise(net, values, lanes)
    sizes = {"LANES": lanes, "INPUTS": len(net.mean), "TAKE_ROOTS": int(net.takes_roots)}
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O3", "-march=native", "-shared", "-fPIC", f"-DLAYERS={layers}"]
        command += [f"-D{name}={size}" for name, size in sizes.items()]
        source, library = Path(__file__).with_name("mlp16.c"), f"{folder}/mlp.so"
        subprocess.run([*command, source, "-o", library], check=True)
        run = ctypes.CDLL(library).predict
    run.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *3 * [ctypes.c_void_p]]
    room = ctypes.create_string_buffer(len(scaling + weights) + 64)
    start = -(-ctypes.addressof(room) // 64) * 64
    ctypes.memmove(start, scaling + weights, len(scaling + weights))

    def predict(rows: Array, _alive: object = room) -> Array:
        classes = np.empty(len(rows), np.int32)
        run(rows.ctypes.data, len(rows), start, start + len(scaling), classes.ctypes.data)
        return classes

    return predict


def in_c(net: Network, values: Array) -> dict[str, Predictor]:
    """At each width of vector that the processor has."""
    fits = len(net.layers[-1][1]) <= MOST_CLASSES
    widths = [bits for bits, flag in ((256, "avx2"), (512, "avx512bw")) if processor_has(flag)]
    return {f"{bits}-bit vectors": compiled(net, values, bits // 32) for bits in widths if fits}
