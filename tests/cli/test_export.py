"""dendra export: its files, its refusals, and the C header. test_core.py runs the images."""

import json
import re
import resource
import subprocess

import pytest

SOURCES = [f"dendra_model{end}" for end in (".core", ".h", ".v", ".vh", "_tb.v")]
FILES = ["answers.hex", *SOURCES, "image.hex", "names.json", "rows.hex"]

# Prints the header's names, and its test vectors as a table and as `dendra predict` would answer.
HEADER_USER = r"""
#include <stdio.h>
#include "dendra_model.h"

int main(void) {
  for (int c = 0; c < DENDRA_MODEL_CLASS_COUNT; c++) printf("%s%c", dendra_model_classes[c], 0);
  for (int v = 0; v < DENDRA_MODEL_ROW_VALUES; v++)
    printf("%s%s", v ? "," : "", dendra_model_features[v]);
  for (int v = 0; v < DENDRA_MODEL_TEST_ROWS * DENDRA_MODEL_ROW_VALUES; v++)
    printf("%c%d", v % DENDRA_MODEL_ROW_VALUES ? ',' : '\n', dendra_model_test_rows[v]);
  printf("\n%cclass,nearest,score\n", 0);
  for (int row = 0; row < DENDRA_MODEL_TEST_ROWS; row++) {
    const uint8_t *answer = dendra_model_test_answers + row * DENDRA_MODEL_ANSWER_BYTES;
    const char *name = dendra_model_classes[dendra_model_nearest(answer)];
    printf("%s,%s,%d\n", dendra_model_accepted(answer) ? name : "", name,
           (int)dendra_model_score(answer));
  }
  putchar(0);
  for (int b = 0; b < DENDRA_MODEL_IMAGE_BYTES; b++) printf("%02x\n", dendra_model_image[b]);
}
"""


def use_header(folder):
    (folder / "user.c").write_text(HEADER_USER)
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["gcc", *flags, "user.c", "-o", "user"], cwd=folder, check=True)
    *classes, table, answers, image = subprocess.check_output(folder / "user").decode().split("\0")
    return classes, table, answers, image


def typed_model(folder, names=("a",), bounds=(0, 10)):
    neurons = [{"name": name, "dendrites": [{"bounds": {"x": bounds}}]} for name in names]
    path = folder / "model.json"
    path.write_text(json.dumps({"dendra": 1, "features": ["x"], "neurons": neurons}))
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def shuttle(trained):
    return trained("shuttle", "--pairs", 512, "--epochs", 5)


def test_the_header_holds_the_image_and_the_answers_of_predict(dendra, shuttle, tmp_path):
    dendra("export", shuttle, "-o", tmp_path)
    assert sorted(contents(tmp_path)) == FILES
    _, table, answers, image = use_header(tmp_path)
    assert dendra("predict", shuttle, "-", input=table).stdout == answers
    assert image == (tmp_path / "image.hex").read_text()
    classes = {line.split(",")[0] for line in answers.splitlines()[1:]}
    assert "" in classes and len(classes) > 2


def test_two_named_exports_live_in_one_program(dendra, shuttle, tmp_path):
    dendra("export", shuttle, "-o", tmp_path, "--name", "craft")
    dendra("export", typed_model(tmp_path, ["tiny"]), "-o", tmp_path, "--name", "Box2")
    (tmp_path / "both.c").write_text("""
        #include <stdio.h>
        #include "craft.h"
        #include "Box2.h"
        int main(void) {
          printf("%d %d %s", CRAFT_ROW_VALUES, BOX2_ROW_VALUES,
                 Box2_classes[Box2_nearest(Box2_test_answers)]);
        }""")
    subprocess.run(["gcc", "-Werror", "both.c", "-o", "both"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "both") == b"9 1 tiny"
    assert not any("dendra_model" in path.read_text().lower() for path in tmp_path.glob("craft*"))


def test_rows_of_codes_are_named_after_the_features_that_are_read(dendra, tmp_path):
    neuron = {"name": "a", "dendrites": [{"bounds": {"read": [0, 10]}}]}
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": ["unread", "read"], "neurons": [neuron]}))
    assert "pass no guard" in dendra("export", model, "-o", tmp_path, "--input", "codes").stderr
    assert use_header(tmp_path)[1].splitlines()[0] == "read"
    names = json.loads((tmp_path / "names.json").read_text())
    assert names["row"] == [{"name": "read", "bits": 8, "code": 1}]


def test_the_documented_loader_compiles(dendra, shuttle, root, tmp_path):
    dendra("export", shuttle, "-o", tmp_path)
    [code] = re.findall(r"```c\n(.*?)```", (root / "docs/embedding.md").read_text(), re.S)
    (tmp_path / "loader.c").write_text(code)
    subprocess.run(["gcc", "-c", "-Wall", "-Werror", "loader.c"], cwd=tmp_path, check=True)


def test_any_name_stays_text(dendra, tmp_path):
    names = ['"); evil("', "a\\", "??/", "*/ line\nbreak", "größe7", "%s`define"]
    dendra("export", typed_model(tmp_path, names), "-o", tmp_path / "out")
    assert use_header(tmp_path / "out")[0] == names
    listed = json.loads((tmp_path / "out/names.json").read_text())["classes"]
    assert listed == [{"number": number, "name": name} for number, name in enumerate(names)]


def test_a_board_or_a_built_core_sets_the_shape(dendra, shuttle, root, tmp_path):
    def shape(*options):
        dendra("export", shuttle, "-o", tmp_path, *options)
        lines = (tmp_path / "dendra_model.vh").read_text().splitlines()
        words = [line.removeprefix("`define DENDRA_MODEL_") for line in lines if "`define" in line]
        return " ".join(word.replace(" ", "=") for word in words[1:7])

    assert shape("--board", "hx8k") in (root / "constraints/designs/hx8k.mk").read_text()
    built = shape("--cells", 4, "--lanes", 3, "--depth", 2048, "--features", 64, "--classes", 7)
    assert built == "ENGINE=0 CELLS=4 LANES=3 DEPTH=2048 FEATURES=64 CLASSES=7"


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--cells", 3), 2, "power of two"),
        (("--board", "hx8k", "--lanes", 2), 2, "a board fixes"),
        (("--input", "floats"), 2, "signed"),
        (("--as", "vhdl"), 2, "logic"),
        (("--name", "2nd"), 2, "must start with a letter"),
        (("--name", "../up"), 2, "must start with a letter"),
        (("--name", "edge"), 2, "taken by Verilog"),
        (("--stages", 4), 2, "only to an export as logic"),
        (("--as", "logic", "--lanes", 2), 2, "only to the core"),
        (("--as", "logic", "--bits", 33), 2, "at most 32 bits"),
        (("--as", "logic"), 1, "--method rules"),
        (("--depth", 32), 1, "depth must be at least"),
        (("--classes", 2), 1, "classes must be at least"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(
    dendra, shuttle, tmp_path, options, status, cause
):
    assert (
        cause in dendra("export", shuttle, "-o", tmp_path / "out", *options, status=status).stderr
    )
    assert not contents(tmp_path)


def test_the_depth_suits_a_dendrite_of_many_pairs(dendra, tmp_path):
    features = [f"x{n}" for n in range(200)]
    neuron = {"name": "a", "dendrites": [{"bounds": dict.fromkeys(features, (0, 10))}]}
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": features, "neurons": [neuron]}))
    dendra("export", model, "-o", tmp_path)
    assert "DEPTH 512" in (tmp_path / "dendra_model.vh").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--depth", 1024), "16 bits"), (("--board", "hx8k"), "must hold the model whole")],
)
def test_a_class_of_too_many_votes_is_refused(dendra, tmp_path, options, cause):
    neuron = {"name": "a", "soma": "vote", "dendrites": [{"bounds": {"x": [0, None]}}] * 600}
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": ["x"], "neurons": [neuron]}))
    assert cause in dendra("export", model, "-o", tmp_path, *options, status=1).stderr


def test_hidden_neurons_are_refused(dendra, data, tmp_path):
    result = dendra("export", data / "cases/hidden-neuron.json", "-o", tmp_path, status=1)
    assert "hidden neurons" in result.stderr


def test_a_failed_write_keeps_the_earlier_export_whole(dendra, shuttle, tmp_path):
    folder = tmp_path / "out"
    dendra("export", typed_model(tmp_path), "-o", folder)
    before = contents(folder)

    # The image's file fits this limit, and the C header does not.
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    for target in (folder, tmp_path / "new"):
        result = dendra("export", shuttle, "-o", target, status=1, preexec_fn=limit_files)
        assert "dendra_model.h: cannot write" in result.stderr
    assert contents(folder) == before
    assert not (tmp_path / "new").exists()
