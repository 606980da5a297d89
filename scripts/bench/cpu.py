"""The CPU device through the C interface: each kind of model, and each width of vector."""

from pathlib import Path

from measure import (
    LETTER_TEST,
    LETTER_TRAIN,
    dendra_bench,
    duration,
    figure,
    generated,
    print_table,
    processor_has,
    trained,
)


def measure_model(name: str, model: Path, rows: Path) -> list[str]:
    def rate(figures: dict[str, float]) -> str:
        return figure(figures["rows_per_second"] / 1e6)

    def bench(*options: str) -> dict[str, float]:
        return dendra_bench(model, rows, "--threads", 1, *options)

    floats = bench()
    avx2 = rate(bench("--device", "cpu:avx2")) if processor_has("avx2") else "-"
    narrower = avx2, rate(bench("--device", "cpu:baseline"))
    return [name, rate(floats), rate(bench("--codes")), *narrower, duration(floats["row_seconds"])]


def run() -> None:
    kinds: dict[str, tuple[Path, Path, list[object]]] = {
        "Letter, `--pairs 8192`": (LETTER_TRAIN, LETTER_TEST, ["--pairs", 8192]),
        "Letter, `--luts 4200`": (LETTER_TRAIN, LETTER_TEST, ["--luts", 4200]),
    }
    for method in "lattice", "tree-polished":
        kinds[f"Letter, `--method {method}`"] = LETTER_TRAIN, LETTER_TEST, ["--method", method]
    for width in 8, 400:
        table = generated(width)
        kinds[f"{width} features, `--pairs 8192`"] = table, table, ["--pairs", 8192]
    rows = (measure_model(name, trained(a, *how), b) for name, (a, b, how) in kinds.items())
    columns = ["Model", "From floats", "From codes", "AVX2", "Baseline", "One row"]
    print_table("From C, in million rows a second", columns, rows)
