"""dendra learn, and the same learner in an exported C file."""

import json
import random
import subprocess

import pytest

CENTRES = {"idle": (20, 50, 30), "busy": (60, 20, 40), "stuck": (40, 80, 70), "hot": (190, 40, 20)}


@pytest.fixture
def table(tmp_path):
    def write(classes, count, seed, drift=0):
        rng, path = random.Random(seed), tmp_path / f"rows{seed}.csv"
        lines = [
            [*(round(rng.gauss(centre + drift, 4)) for centre in CENTRES[name]), name]
            for _ in range(count)
            for name in classes
        ]
        path.write_text("a,b,c,state\n" + "".join(",".join(map(str, x)) + "\n" for x in lines))
        return path

    return write


@pytest.fixture
def model(dendra, table, tmp_path):
    dendra("train", table(["idle", "busy"], 150, 1), "--spare", 2, "-o", tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.fixture
def learn(dendra, tmp_path):
    def run(model, *arguments, name="new"):
        dendra("learn", model, *arguments, "-o", tmp_path / f"{name}.json")
        return tmp_path / f"{name}.json"

    return run


@pytest.fixture
def figures(dendra):
    return lambda model, rows: json.loads(dendra("eval", model, rows, "--json").stdout)


def test_new_classes_are_learnt_even_beyond_the_guard(model, table, learn, figures):
    assert figures(model, table(["hot"], 50, 2))["false_accepts"] == 0
    new = learn(model, table(["stuck", "hot"], 20, 3))
    assert figures(new, table(CENTRES, 100, 4))["accuracy"] > 0.95


# With few pairs an example places a part of a seat, and the old class is too weak to keep its rows.
@pytest.mark.parametrize(("pairs", "kept"), [(768, "old next last"), (48, "next last")])
def test_close_neighbours_are_told_apart_by_the_few_columns_that_differ(
    dendra, learn, figures, tmp_path, pairs, kept
):
    rng = random.Random(1)
    centres = {name: [rng.uniform(0, 100) for _ in range(24)] for name in ("far", "off", "old")}
    centres["next"] = [x + 17 * (i < 4) for i, x in enumerate(centres["old"])]
    centres["last"] = [x + 17 * (i > 19) for i, x in enumerate(centres["next"])]

    def table(classes, count):
        rows = [[*(rng.gauss(x, 4) for x in centres[c]), c] for c in classes for _ in range(count)]
        lines = [[*(f"x{i}" for i in range(24)), "state"], *rows]
        (tmp_path / "rows.csv").write_text("".join(",".join(map(str, x)) + "\n" for x in lines))
        return tmp_path / "rows.csv"

    model = tmp_path / "model.json"
    dendra("train", table(["far", "off", "old"], 30), "--pairs", pairs, "--spare", 2, "-o", model)
    new = learn(model, table(["next", "last"], 20))
    confusion = figures(new, table(centres, 100))["confusion"]
    assert all(confusion[name][name] > 92 for name in kept.split()), confusion


def test_a_class_of_recordings_may_lie_across_zero_but_not_be_a_dead_sensor(
    dendra, learn, figures, tmp_path
):
    rng = random.Random(1)

    def recordings(levels, noise=30):
        lines = (
            f"{name}{number},{round(rng.gauss(level, noise))},{name}\n"
            for name, level in levels.items()
            for number in range(4)
            for _ in range(160)
        )
        (tmp_path / "samples.csv").write_text("recording,x,pose\n" + "".join(lines))
        return tmp_path / "samples.csv"

    model, sizes = tmp_path / "model.json", ("--window", 32, "--pairs", 128, "--spare", 1)
    dendra("train", recordings({"up": 1000, "tilted": 700}), *sizes, "-o", model)
    new = learn(model, recordings({"over": -300}))
    assert figures(new, recordings({"over": -300}))["accuracy"] > 0.9
    job = recordings({"dead": 0}, noise=0), "-o", tmp_path / "none.json"
    assert "refuses every example" in dendra("learn", model, *job, status=1).stderr


def test_spare_room_changes_no_answer(dendra, table, learn, tmp_path):
    plain = tmp_path / "plain.json"
    dendra("train", table(["idle", "busy"], 40, 1), "-o", plain)
    rows = table(CENTRES, 50, 2)
    expected = dendra("predict", plain, rows, "--scores").stdout
    assert dendra("predict", learn(plain, "--spare", 3), rows, "--scores").stdout == expected


def test_two_lessons_give_the_model_of_one(model, table, learn, tmp_path):
    first, second = table(["stuck", "idle"], 9, 2), table(["stuck", "hot", "busy"], 9, 3)
    both = tmp_path / "both.csv"
    both.write_text(first.read_text() + second.read_text().split("\n", 1)[1])
    in_turn = learn(learn(model, first, name="first"), second, name="second")
    assert in_turn.read_text() == learn(model, both).read_text()


def test_known_classes_adapt_to_a_drift(model, table, learn, figures):
    later = table(["idle", "busy"], 100, 2, drift=12)
    adapted = learn(model, table(["idle", "busy"], 40, 3, drift=12))
    assert figures(adapted, later)["rejected"] < figures(model, later)["rejected"] / 2


def test_normal_is_learnt_afresh(model, table, learn, figures):
    own = learn(model, table(["stuck"], 40, 2), "--afresh")
    result = figures(own, table(CENTRES, 100, 3))
    assert result["reject_rate"] <= 0.05 and result["false_accept_rate"] <= 0.05


def test_more_examples_keep_a_calibrated_threshold(dendra, model, table, learn, tmp_path):
    own, set_by_rows = learn(model, table(["stuck"], 40, 2), "--afresh"), tmp_path / "set.json"
    dendra("calibrate", own, table(["stuck"], 100, 3), "--reject", 0.1, "-o", set_by_rows)
    later = learn(set_by_rows, table(["stuck"], 5, 4), name="later")
    first, second, third = (
        json.loads(each.read_text())["neurons"][0]["threshold"]
        for each in (own, set_by_rows, later)
    )
    assert first != second == third


def test_a_full_model_says_so_until_a_class_is_forgotten(dendra, model, table, learn, tmp_path):
    full = learn(model, table(["stuck", "hot"], 5, 2), name="full")
    more = table(["hot"], 5, 3), "--class", "warm"
    refusal = dendra("learn", full, *more, "-o", tmp_path / "none.json", status=1)
    assert "no room for the class 'warm'" in refusal.stderr
    assert not (tmp_path / "none.json").exists()
    info = json.loads(dendra("info", learn(full, *more, "--forget", "stuck"), "--json").stdout)
    assert (info["class_names"], info["spare"]) == (["busy", "idle", "warm", "hot"], 0)


def test_other_kinds_of_model_are_refused_by_name(dendra, trained, data, tmp_path):
    job = trained("iris", "--method", "merging"), data / "iris_test.csv"
    refusal = dendra("learn", *job, "-o", tmp_path / "new.json", status=1)
    assert "this merging model" in refusal.stderr


DEVICE = """
#include <stdio.h>
#include "dendra_model.h"
int main(void) {
  static uint8_t flash[2][DENDRA_MODEL_SAVED_BYTES], bytes[DENDRA_MODEL_SAVED_BYTES];
  int number = dendra_model_enrol("hot"), a, b, c;
  while (scanf("%*[^\\n]\\n%d,%d,%d", &a, &b, &c) == 3) {
    dendra_model_teach(number, (int16_t[]){a, b, c});
    int place = dendra_model_save(bytes);
    for (size_t i = 0; i < sizeof bytes; i++) flash[place][i] = bytes[i];
  }
  fwrite(flash, 1, sizeof flash, stdout);
}
"""


def test_a_devices_bytes_give_the_same_model_and_survive_a_cut_write(
    dendra, model, table, learn, tmp_path
):
    dendra("export", model, "--as", "c", "-o", tmp_path)
    (tmp_path / "main.c").write_text(DEVICE)
    flags = "-std=c99", "-Wall", "-Wextra", "-Werror"
    subprocess.run(["cc", *flags, "main.c", "dendra_model.c"], cwd=tmp_path, check=True)
    subprocess.run(["c++", "-fsyntax-only", "-xc++", "dendra_model.c"], cwd=tmp_path, check=True)
    examples = table(["hot"], 10, 2)
    flash = subprocess.check_output(tmp_path / "a.out", input=examples.read_bytes())

    def restored(image):
        (tmp_path / "flash").write_bytes(image)
        return learn(model, "--restore", tmp_path / "flash", name="restored").read_text()

    assert restored(flash) == learn(model, examples).read_text()
    quarter = len(flash) // 4  # the tenth save lies first
    cut = flash[:quarter] + b"\xff" * quarter + flash[2 * quarter :]
    assert restored(cut) == learn(model, table(["hot"], 9, 2)).read_text()
    (tmp_path / "flash").write_bytes(cut[:-1] + bytes([cut[-1] ^ 1]))
    job = "--restore", tmp_path / "flash", "-o", tmp_path / "none.json"
    assert "damaged" in dendra("learn", model, *job, status=1).stderr
