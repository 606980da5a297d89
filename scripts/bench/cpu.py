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
    wide = generated(400)
    letter = ("--pairs", "8192"), ("--luts", "4200"), ("--method", "tree")
    kinds = [("Letter", LETTER_TRAIN, LETTER_TEST, options) for options in letter]
    kinds.append(("400 generated features", wide, wide, letter[0]))
    rows = (
        measure_model(f"{name}, `{' '.join(options)}`", trained(train, *options), test)
        for name, train, test, options in kinds
    )
    columns = ["Model", "From floats", "From codes", "AVX2", "Baseline", "One row"]
    print_table("From C, in million rows a second", columns, rows)
