"""Firmware that classifies and learns: on a simulated LiteX SoC, and on a Cortex-M4 in QEMU."""

import json
import os
import re

import pytest
from soc import FIRMWARE, Soc, run, words_of

NEW_CLASS = "rattling"
SAMPLES = 224  # in a recording, which makes six windows
UNSUITED = 2


def c_array(kind, name, values):
    return f"static const {kind} {name}[] = {{{', '.join(map(str, values))}}};\n"


def samples_array(rows):
    return c_array("int16_t", "samples", (row[axis] for row in rows for axis in "xyz"))


@pytest.fixture(scope="module")
def two_models(models, letter):
    """A SoC whose core suits both, the firmware, and the words that it must print."""
    fan = models.train_fan("fan", models.fan_rows(1, 3, 512), "--pairs", 240)
    shape = "--bus", "wishbone", "--cells", 2, "--depth", 512, "--features", 64
    core, fan_names = models.export(fan, "fan", "--name", "fan", *shape, "--encoder", 2048)
    other, letter_names = models.export(letter[0], "letters", "--name", "letters", *shape)
    stream = [row | {"recording": 1} for row in models.fan_rows(2, 1, 96)]
    windows = models.answer_words(fan, models.write("stream.csv", stream), fan_names)
    (core / "inputs.h").write_text(
        f"#define WINDOWS {len(windows)}\n"
        + c_array("int16_t", "rows", (value for row in letter[2] for value in row))
        + samples_array(stream)
    )
    soc = Soc(core, models.folder / "soc")
    soc.flash([FIRMWARE / "two_models.c"], [core, other])
    return soc, [UNSUITED, 0, *models.answer_words(*letter[:2], letter_names), 0, *windows]


def test_firmware_loads_a_table_model_and_then_one_of_recordings(two_models):
    soc, expected = two_models
    assert soc.simulate() == expected


@pytest.mark.skipif("NEXTPNR" not in os.environ, reason="`make route-soc` runs it")
def test_the_soc_routes(two_models):
    report = json.loads(two_models[0].route(os.environ["NEXTPNR"]).read_text())
    print({name: each["used"] for name, each in report["utilization"].items() if each["used"]})
    print(report["fmax"])
    assert all(clock["achieved"] > clock["constraint"] for clock in report["fmax"].values())


class Lesson:
    """A model that lacks one class, and recordings of that class and then of a known one."""

    def __init__(self, models):
        self.models = models
        known = [row for row in models.fan_rows(1, 3, 512) if row["state"] != NEW_CLASS]
        self.model = models.train_fan("known", known, "--pairs", 256, "--spare", 1)
        new = models.fan_rows(3, 1, SAMPLES)
        self.rows = [row for state in (NEW_CLASS, "fast") for row in new if row["state"] == state]
        models.dendra("learn", self.model, models.write("lesson.csv", self.rows), "-o", "host.json")

    def export(self, name, *options):
        folder, names = self.models.export(self.model, name, *options)
        numbers = {each["name"]: each["number"] for each in names["classes"]}
        (folder / "inputs.h").write_text(
            f'#define NEW_CLASS "{NEW_CLASS}"\n#define RECORDING_SAMPLES {SAMPLES}\n'
            + c_array("int", "classes", [-1, numbers["fast"]])
            + samples_array(self.rows)
        )
        header = (folder / "dendra_model.h").read_text()
        self.saved_size = int(re.search(r"SAVED_BYTES (\d+)", header)[1])
        return folder

    def check(self, words):
        """Gives the ticks of classifying and teaching, for the new class and for the known one."""
        new, known, saved = words[:8], words[8:16], words[16:]
        assert all(new[:6] + known[:6]), "the core and the C code disagree"
        assert new[0] & 0xFF != 4 and new[5] & 0x800000FF == 0x80000004
        raw = b"".join(word.to_bytes(4) for word in saved)[: self.saved_size]
        folder = self.models.folder
        (folder / "saved").write_bytes(raw)
        self.models.dendra("learn", self.model, "--restore", "saved", "-o", "device.json")
        assert (folder / "device.json").read_text() == (folder / "host.json").read_text()
        return new[6:], [after - before for before, after in zip(new[6:], known[6:], strict=True)]


@pytest.fixture(scope="module")
def lesson(models):
    return Lesson(models)


def test_firmware_teaches_the_core_a_class(lesson, models):
    core = lesson.export("learner", "--bus", "wishbone", "--spare", 1, "--cells", 2)
    soc = Soc(core, models.folder / "learning-soc")
    soc.flash([FIRMWARE / "learning.c", core / "dendra_model.c"], [core])
    lesson.check(soc.simulate())


def test_a_cortex_m4_learns_a_class_at_under_three_classifications_an_example(lesson):
    folder = lesson.export("cortex", "--as", "c")
    run(
        *("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-Os", "-Wall", "-Wextra", "-Werror"),
        *("-ffreestanding", "-nostdlib", "-Wl,--section-start=.vectors=0,--entry=0", "-I."),
        *(FIRMWARE / "learning.c", FIRMWARE / "cortex_m4.c", "dendra_model.c"),
        cwd=folder,
    )
    # With -icount the timer counts instructions, whatever the speed of this machine.
    run(
        *("qemu-system-arm", "-M", "mps2-an386", "-icount", "shift=6", "-kernel", "a.out"),
        *("-chardev", "file,id=out,path=printed", "-semihosting-config", "enable=on,chardev=out"),
        *("-display", "none", "-serial", "none", "-monitor", "none", "-nic", "none"),
        cwd=folder,
        timeout=120,
    )
    costs = lesson.check(words_of((folder / "printed").read_text()))
    print(costs)
    assert all(0 < teaching < 3 * classifying for classifying, teaching in costs)
