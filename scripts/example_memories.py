"""Places an exported model's memories in the UP5K, or says what to shrink.

It prints the definitions that rtl/example needs for that placement.
"""

import argparse
import itertools
import re
import sys
from dataclasses import dataclass
from math import ceil
from pathlib import Path

BLOCK_RAMS, LARGE_RAMS, LARGE_DEPTH = 30, 4, 16384
BLOCK_SHAPES = [(256, 16), (512, 8), (1024, 4), (2048, 2)]


@dataclass(frozen=True)
class Memory:
    name: str
    blocks: int
    advice: str
    definition: str = ""  # moves it into large RAMs
    large: int = 0
    depth: int = 0


def blocks(depth: int, width: int) -> int:
    return min(ceil(depth / words) * ceil(width / bits) for words, bits in BLOCK_SHAPES)


def engine_memories(sizes: dict[str, int]) -> list[Memory]:
    depth, classes, features = sizes["DEPTH"], sizes["CLASSES"], sizes["FEATURES"]
    if sizes["ENGINE"]:
        rest = 2 * blocks(4 * features, 8) + blocks(8 * classes, 16) + 3
        return [
            Memory("the trees", blocks(4 * depth, 32), "train with fewer --leaves"),
            Memory("the engine", rest, "use fewer features"),
        ]
    cells = sizes["CELLS"]
    fields = [2 if features <= 256 else 3, cells, ceil(10 * cells / 8)]  # bytes of a slot
    weights, large = blocks(depth, 8) * sum(fields), sum(ceil(size / 2) for size in fields)
    results = blocks(2 * max(min(depth // 4, 512), classes), 18 + (classes - 1).bit_length())
    return [
        Memory("the weights", weights, "train with fewer --pairs", "DENDRA_SPRAM", large, depth),
        Memory("the engine", results + blocks(2 * features, 8), "train with fewer --pairs"),
    ]


def memories(sizes: dict[str, int]) -> list[Memory]:
    table, ring = sizes["ENCODER"], sizes["FRONT"]
    fewer, shorter = "use fewer features", "use a shorter --window, or fewer channels"
    return [
        *engine_memories(sizes),
        Memory("the encoder", blocks(table, 25), fewer, "DENDRA_SPRAM_ENCODER", 2, table),
        Memory("the samples", blocks(ring, 16), shorter, "DENDRA_SPRAM_FRONT", 1, ring),
        Memory("the front end's program", blocks(sizes["PROGRAM"], 22), "use fewer channels"),
        Memory("the smoothing", 2 if ring else 0, shorter),
    ]


def best_moves(all_memories: list[Memory]) -> tuple[Memory, ...]:
    """Those that free the most block RAMs by going into the large ones."""
    movable = [m for m in all_memories if m.blocks and m.large and m.depth <= LARGE_DEPTH]
    choices = (
        moved
        for count in range(len(movable) + 1)
        for moved in itertools.combinations(movable, count)
        if sum(m.large for m in moved) <= LARGE_RAMS
    )
    return max(choices, key=lambda moved: sum(m.blocks for m in moved))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("header", type=Path, help="the export's dendra_model.vh")
    parser.add_argument("address", type=int, help="of the image in the flash")
    arguments = parser.parse_args()
    found = re.findall(r"define DENDRA_MODEL_(\w+) (\d+)", arguments.header.read_text())
    sizes = {name: int(value) for name, value in found}

    all_memories = memories(sizes)
    moved = best_moves(all_memories)
    kept = [m for m in all_memories if m not in moved]
    used = sum(m.blocks for m in kept)
    if used > BLOCK_RAMS:
        worst = max(kept, key=lambda m: m.blocks)
        advice = {m.advice: None for m in [worst, *moved] if m.blocks > BLOCK_RAMS // 3}
        sys.exit(
            f"this model needs {used} block RAMs, {worst.blocks} of them for {worst.name}, and "
            f"the UP5K has {BLOCK_RAMS}: {', or '.join(advice or [worst.advice])}"
        )
    definitions = [m.definition for m in moved]
    in_flash = used + blocks(sizes["IMAGE_BYTES"], 8) > BLOCK_RAMS
    if in_flash:
        definitions.append(f"DENDRA_IMAGE_ADDRESS={arguments.address}")
    print("the model goes into the", "flash" if in_flash else "bitstream", file=sys.stderr)
    print(*(f"-D{definition}" for definition in definitions))


if __name__ == "__main__":
    main()
