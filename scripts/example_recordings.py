"""Prints what a logger on a fan might write: an accelerometer's three axes, in g, at 1 kHz."""

import argparse
import math
import random

RATE_HZ = 1000
# The fan's speed in Hz, its wobble at that speed, and how hard it rattles once a turn.
STATES = {
    "off": (0, 0.0, 0.0),
    "slow": (19, 0.03, 0.0),
    "fast": (47, 0.05, 0.0),
    "unbalanced": (47, 0.16, 0.0),
    "rattling": (47, 0.05, 0.22),
}


def record(state: str, length: int, chance: random.Random) -> list[tuple[float, ...]]:
    speed, wobble, rattle = (size * chance.uniform(0.92, 1.08) for size in STATES[state])
    turn, tilt = chance.random(), chance.gauss(0, 0.02)
    samples = []
    for _ in range(length):
        turn += speed / RATE_HZ
        angle = 2 * math.pi * turn
        knock = rattle * math.exp(-6 * (turn % 1)) * math.sin(7 * angle)
        axes = (tilt + wobble * math.cos(angle), wobble * math.sin(angle) + knock / 2, 1 + knock)
        samples.append(tuple(value + chance.gauss(0, 0.01) for value in axes))
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--recordings", type=int, default=8, help="of each state")
    parser.add_argument("--samples", type=int, default=2048, help="in a recording")
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    print("recording,x,y,z,state")
    for number, state in enumerate(list(STATES) * arguments.recordings, 1):
        for x, y, z in record(state, arguments.samples, chance):
            print(f"{number},{x:.3f},{y:.3f},{z:.3f},{state}")


if __name__ == "__main__":
    main()
