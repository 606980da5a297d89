"""Raw samples in, an answer a window out: training, answering, smoothing and calibration."""

import csv
import io
import json
import math
import random
import subprocess
from collections import Counter

import pytest

WINDOW, HOP, LENGTH = 32, 12, 200
QUICK = ("--window", WINDOW, "--hop", HOP, "--pairs", 96, "--epochs", 20)
PERIODS = {"hum": 21, "buzz": 9, "whine": 4}


def record(state, chance, length=LENGTH):
    """Volts from two microphones. Only the pitch tells the states apart."""
    phase, size = chance.uniform(0, 7), chance.uniform(0.02, 0.03)
    waves = (size * math.sin(phase + 2 * math.pi * t / PERIODS[state]) for t in range(length))
    return [
        [f"{wave + chance.gauss(0, 0.003):.5f}", f"{1.65 + chance.gauss(wave / 2, 0.003):.5f}"]
        for wave in waves
    ]


def takes(seed, each=4):
    chance = random.Random(seed)
    return [(state, record(state, chance)) for _ in range(each) for state in PERIODS]


def write(path, header, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))
    return path


def write_takes(path, recordings, column="recording"):
    rows = [
        [f"take {number}", *sample, state]
        for number, (state, samples) in enumerate(recordings)
        for sample in samples
    ]
    return write(path, [column, "left", "right", "state"], rows)


def lines(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("recordings")


@pytest.fixture(scope="module")
def new(folder):
    return write_takes(folder / "new.csv", takes(2))


@pytest.fixture(scope="module")
def model(dendra, folder):
    dendra("train", write_takes(folder / "takes.csv", takes(1)), *QUICK, "-o", folder / "m.json")
    return folder / "m.json"


def evaluate(dendra, model, table, *options):
    return json.loads(dendra("eval", model, table, "--json", *options).stdout)


def test_each_whole_window_of_each_recording_gets_a_line(dendra, model, tmp_path):
    chance = random.Random(3)
    lengths = [WINDOW + 2 * HOP, WINDOW - 1, WINDOW, WINDOW + HOP - 1]
    recordings = [("buzz", record("buzz", chance, length)) for length in lengths]
    result = dendra("predict", model, write_takes(tmp_path / "t.csv", recordings))
    assert result.stdout.startswith("recording,start,class,nearest,score\n")
    places = [(line["recording"][-1], int(line["start"])) for line in lines(result)]
    assert places == [("0", 0), ("0", HOP), ("0", 2 * HOP), ("2", 0), ("3", 0)]
    assert "shorter than a window: 1" in result.stderr


def test_new_recordings_are_recognised_alike_on_every_device(dendra, model, new):
    assert evaluate(dendra, model, new)["accuracy"] > 0.97
    devices = ("cpu", "ref", "sim")
    assert len({dendra("predict", model, new, "--scores", "-d", d).stdout for d in devices}) == 1
    assert " of left" in dendra("predict", model, new, "--explain").stdout


@pytest.mark.parametrize("layout", ["log", "files", "column"])
def test_the_other_layouts_of_training_data(dendra, new, tmp_path, layout):
    recordings = takes(1)
    if layout == "log":
        samples = [[*sample, state] for state, samples in recordings for sample in samples]
        rows = [[f"{n / 100:.2f}", *sample] for n, sample in enumerate(samples)]
        inputs = [write(tmp_path / "log.csv", ["time", "left", "right", "state"], rows)]
    elif layout == "files":
        chance = random.Random(1)
        inputs = [
            write(tmp_path / f"{state}.csv", ["left", "right"], record(state, chance, 4 * LENGTH))
            for state in PERIODS
        ]
    else:
        inputs = [write_takes(tmp_path / "t.csv", recordings, "take"), "--recording", "take"]
        new = write_takes(tmp_path / "new.csv", takes(2), "take")
    dendra("train", *inputs, *QUICK, "-o", tmp_path / "m.json")
    result = evaluate(dendra, tmp_path / "m.json", new, "--label", "state")
    assert result["rows"] == 12 * ((LENGTH - WINDOW) // HOP + 1)
    assert result["nearest_accuracy"] > 0.95


def test_a_window_has_the_label_of_its_middle_sample_however_far_back(dendra, model, tmp_path):
    chance = random.Random(4)
    states = [state for state in ["hum", "whine"] * 20 for _ in range(2001)]
    rows = [[*sample, states[t]] for t, sample in enumerate(record("hum", chance, len(states)))]
    result = evaluate(dendra, model, write(tmp_path / "t.csv", ["left", "right", "state"], rows))
    middles = states[WINDOW // 2 : len(states) - WINDOW // 2 + 1 : HOP]
    assert {name: sum(n.values()) for name, n in result["confusion"].items() if n} == Counter(
        middles
    )


def test_a_number_is_learnt_from_windows(dendra, tmp_path):
    for name, seed in (("train", 1), ("test", 2)):
        write_takes(tmp_path / name, [(PERIODS[state], samples) for state, samples in takes(seed)])
    dendra("train", tmp_path / "train", "--target", "state", *QUICK, "-o", tmp_path / "m.json")
    found = lines(dendra("predict", tmp_path / "m.json", tmp_path / "test"))
    periods = list(PERIODS.values())
    errors = [abs(float(f["estimate"]) - periods[int(f["recording"][5:]) % 3]) for f in found]
    assert sum(errors) / len(errors) < 3  # the best constant is off by 5.7


def test_one_class_is_told_from_signals_that_are_as_strong(dendra, new, tmp_path):
    normal = [take for take in takes(1, each=8) if take[0] == "buzz"]
    dendra("train", write_takes(tmp_path / "t.csv", normal), *QUICK, "-o", tmp_path / "m.json")
    assert evaluate(dendra, tmp_path / "m.json", new)["auroc"] > 0.98
    names = [
        feature["name"] for feature in json.loads((tmp_path / "m.json").read_text())["features"]
    ]
    assert sum(name.startswith("strength") for name in names) >= 16


def test_a_pipe_gets_each_answer_as_its_window_ends(root, model):
    samples = [",".join(sample) + "\n" for sample in record("whine", random.Random(5))]
    command = [root / "build/dendra", "predict", model, "-"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as program:
        program.stdin.write("left,right\n" + "".join(samples[:WINDOW]))
        assert program.stdout.readline().startswith("recording,")
        assert program.stdout.readline().startswith("1,0,whine,")
        program.stdin.write("".join(samples[WINDOW : WINDOW + HOP]))
        assert program.stdout.readline().startswith(f"1,{HOP},whine,")
        program.stdin.close()
        assert program.stdout.read() == ""


def test_samples_without_a_window_get_a_note_and_plain_rows_do_not(dendra, data, tmp_path):
    rows = [[*sample, state] for state, samples in takes(1) for sample in samples]
    log = write(tmp_path / "log.csv", ["left", "right", "state"], rows)
    named = write_takes(tmp_path / "t.csv", takes(1, each=1))
    for table, noted in ((log, True), (named, True), (data / "iris_train.csv", False)):
        result = dendra("train", table, "--pairs", 16, "--epochs", 1, "-o", tmp_path / "m.json")
        assert ("--window" in result.stderr) == noted


def test_smoothing_outvotes_a_brief_fault_and_starts_afresh(dendra, model, tmp_path):
    chance = random.Random(6)
    hum = record("hum", chance)
    hum[WINDOW + 5 * HOP][0] = ""  # a gap, which three windows hold
    table = write_takes(tmp_path / "t.csv", [("hum", hum), ("whine", record("whine", chance))])
    assert evaluate(dendra, model, table)["rejected"] in (2, 3)
    assert evaluate(dendra, model, table, "--smooth", 7)["accuracy"] == 1
    smoothed = lines(dendra("predict", model, table, "--smooth", 7))
    assert [line["class"] for line in smoothed] == ["hum"] * 15 + ["whine"] * 15


def test_calibration_sets_the_share_that_is_rejected_and_keeps_the_nearest(
    dendra, model, new, trained, data, tmp_path
):
    letter = trained("letter", "--pairs", 512, "--epochs", 5), data / "letter_test.csv"
    for original, table in ((model, new), letter):
        dendra("calibrate", original, table, "--reject", 0.2, "-o", tmp_path / "new.json")
        assert 0.14 < evaluate(dendra, tmp_path / "new.json", table)["reject_rate"] <= 0.2
        before, after = (
            lines(dendra("predict", m, table)) for m in (original, tmp_path / "new.json")
        )
        assert [line["nearest"] for line in before] == [line["nearest"] for line in after]
    result = dendra("calibrate", model, new, "--reject", 0.001, "-o", tmp_path / "new.json")
    assert "give 1000 or more" in result.stderr


def test_what_makes_no_sense_is_refused(dendra, model, new, trained, data, tmp_path):
    iris, out = data / "iris_test.csv", ("-o", tmp_path / "out.json")
    assert "--hop needs --window" in dendra("train", new, "--hop", 4, *out, status=2).stderr
    assert "--window" in dendra("predict", trained("iris"), iris, "--smooth", 3, status=2).stderr
    assert "shorter window" in dendra("train", new, "--window", 999, *out, status=1).stderr
    assert "'left'" in dendra("predict", model, iris, status=1).stderr
    tree = trained("iris", "--method", "tree")
    assert "no threshold" in dendra("calibrate", tree, iris, *out, status=1).stderr
    assert not (tmp_path / "out.json").exists()


def test_an_export_names_its_memory_and_the_example_refuses_what_cannot_fit(
    dendra, root, model, tmp_path
):
    assert "kbit for samples" in dendra("export", model, "-o", tmp_path, "--cells", 1).stderr
    header = tmp_path / "dendra_model.vh"
    command = ["python3", root / "scripts/example_memories.py", header, "131072"]
    assert "DENDRA_SPRAM" in subprocess.check_output(command, text=True)
    header.write_text(header.read_text().replace("FRONT 256", "FRONT 32768"))
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert refusal.returncode == 1 and "shorter --window" in refusal.stderr
