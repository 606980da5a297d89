"""The commands' output, exit statuses, streaming and signals."""

import csv
import io
import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score

QUICK = ("--epochs", 3, "--pairs", 64, "--threads", 1)
COMMANDS = ["train", "predict", "eval", "bench", "info", "plot", "export", "devices"]
COMMANDS += ["calibrate", "learn", "selftest"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def model(trained):
    return trained("iris", *QUICK)


@pytest.fixture(scope="module")
def table(data):
    return data / "iris_test.csv"


@pytest.fixture
def start(root):
    """Starts the program on pipes, and makes sure that it ends."""
    running = []

    def run(*args, **keywords):
        command = [root / "build/dendra", *map(str, args)]
        running.append(subprocess.Popen(command, text=True, **PIPES | keywords))
        return running[-1]

    yield run
    for process in running:
        process.kill()
        process.wait()


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def ask(process, text):
    process.stdin.write(text)
    process.stdin.flush()
    return process.stdout.readline()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manuals(dendra, root, command):
    assert command in dendra("--help").stdout
    usage = dendra(command, "--help").stdout
    assert usage.startswith(f"Usage: dendra {command}")
    for page in ("dendra.1", "commands.md"):
        text = (root / "docs" / page).read_text().replace("\\-", "-")
        assert [option for option in re.findall(r"--[a-z]+", usage) if option not in text] == []


@pytest.mark.parametrize(
    "line",
    [
        "",
        "fly",
        "predict MODEL",
        "predict MODEL DATA extra",
        "predict MODEL DATA --loud",
        "predict MODEL DATA --scores --fuzzy",
        "predict MODEL DATA --device gpu",
        "bench MODEL DATA --threads -1",
        "train DATA",
        "train DATA -o DATA",
        "train DATA -o OUT --method magic",
        "train DATA -o OUT --board paper",
        "train DATA -o OUT --pairs 0",
        "train DATA -o OUT --pairs 12x",
        "train DATA -o OUT --pairs 64 --board hx8k",
        "train DATA -o OUT --reject 1",
        "train DATA -o OUT --reject nan",
        "train DATA -o OUT --epsilon 3",
        "train DATA -o OUT --luts 100 --method vote",
        "train DATA -o OUT --target 1 --label 2",
        "train DATA -o OUT --target 1 --balance",
        "train DATA -o OUT --weight 1 --balance",
        "train MODEL DATA -o DATA",
        "eval MODEL DATA --target class",
        "predict MODEL DATA --waveform OUT",
        "predict MODEL DATA --waveform OUT --device sim:paper",
    ],
)
def test_bad_usage_gives_status_2(dendra, model, table, tmp_path, line):
    copy = tmp_path / "data.csv"
    copy.write_text(table.read_text())
    names = {"MODEL": model, "DATA": copy, "OUT": tmp_path / "out.json"}
    result = dendra(*(names.get(word, word) for word in line.split()), status=2)
    assert "--help" in result.stderr
    assert not result.stdout
    assert [file.read_text() for file in tmp_path.iterdir()] == [table.read_text()]


def test_a_missing_or_damaged_file_gets_one_line(dendra, model, table, tmp_path):
    damaged, newer, absent = (tmp_path / name for name in ("damaged", "newer", "absent"))
    damaged.write_text(model.read_text()[:200])
    newer.write_text(json.dumps(json.loads(model.read_text()) | {"dendra": 99}))
    for operands in [(damaged, table), (newer, table), (absent, table), (model, tmp_path)]:
        lines = dendra("predict", *operands, status=1).stderr.splitlines()
        assert len(lines) == 1
        assert str(tmp_path) in lines[0]


def test_predict_writes_the_best_score_and_the_memberships(dendra, model, table):
    scored = read_csv(dendra("predict", model, table, "--scores").stdout)
    fuzzy = read_csv(dendra("predict", model, table, "--fuzzy").stdout)
    columns = ["score:setosa", "score:versicolor", "score:virginica"]
    assert list(scored[0]) == list(fuzzy[0]) == ["class", "nearest", "score", *columns]
    assert len(scored) == len(fuzzy) == 45
    for row, soft in zip(scored, fuzzy, strict=True):
        assert row["score"] == row["score:" + row["nearest"]] == soft["score"]
        assert int(row["score"]) == max(int(row[column]) for column in columns)
        assert all(0 <= float(soft[column]) <= 1 for column in columns)


@pytest.mark.parametrize("detail", [(), ("--scores",), ("--fuzzy",), ("--explain",)])
def test_threads_write_the_lines_in_order(dendra, model, table, tmp_path, detail):
    names, rows = table.read_text().split("\n", 1)
    (tmp_path / "long.csv").write_text(names + "\n" + rows * 500)
    header, *lines = dendra("predict", model, table, *detail).stdout.splitlines()
    written = dendra("predict", model, tmp_path / "long.csv", "--threads", 3, *detail).stdout
    assert written.splitlines() == [header, *lines * 500]


def test_each_membership_follows_its_score(dendra, model, data, tmp_path):
    """Near scores must not share the text that predict keeps for a membership."""
    wide, unit = tmp_path / "model.json", 10_000_000
    document = json.loads(model.read_text()) | {"fuzzy_unit": unit}
    document["neurons"][0]["threshold"] = 5000  # above every vote
    wide.write_text(json.dumps(document))
    scored, fuzzy = (
        read_csv(dendra("predict", wide, data / "iris_train.csv", option).stdout)
        for option in ("--scores", "--fuzzy")
    )
    for row, soft in zip(scored, fuzzy, strict=True):
        assert soft["score:setosa"] == f"{1 + int(row['score:setosa']) / unit:.6g}"


def test_predict_explains_each_row(dendra, trained, table):
    model = trained("iris", "--pairs", 64)
    rows = read_csv(dendra("predict", model, table, "--explain").stdout)
    assert len(rows) == 45
    assert all(re.search("sepal|petal", row["explanation"]) for row in rows if row["class"])


def test_eval_agrees_with_predict_and_scikit_learn(dendra, data, table, tmp_path):
    lines = (data / "iris_train.csv").read_text().splitlines(keepends=True)
    known = "".join(line for line in lines if "virginica" not in line)
    model = tmp_path / "model.json"
    dendra("train", "-", "-o", model, *QUICK, input=known)
    labels = [row["class"] for row in read_csv(table.read_text())]
    pairs = list(zip(labels, read_csv(dendra("predict", model, table).stdout), strict=True))
    ordinary = [(label, row) for label, row in pairs if label != "virginica"]
    strange = [row for label, row in pairs if label == "virginica"]

    text = table.read_text() + "5,3,1,1,\n"
    report = json.loads(dendra("eval", model, "-", "--json", input=text).stdout)
    assert (report["rows"], report["unknown"], report["unlabelled"]) == (45, len(strange), 1)
    assert report["false_accepts"] == sum(row["class"] != "" for row in strange)
    assert report["rejected"] == sum(row["class"] == "" for _, row in ordinary)
    for key, column in [("accuracy", "class"), ("nearest_accuracy", "nearest")]:
        right = sum(row[column] == label for label, row in ordinary)
        assert report[key] == pytest.approx(right / len(ordinary))
    auroc = roc_auc_score([x != "virginica" for x in labels], [int(r["score"]) for _, r in pairs])
    assert report["auroc"] == pytest.approx(auroc)
    assert sum(report["confusion"][""].values()) == len(strange)
    assert re.search(rf"AUROC +{auroc:.4f}", dendra("eval", model, table).stdout)


def test_eval_ranks_a_row_that_the_guard_rejects_below_the_others(dendra, trained, table):
    model = trained("iris", "--pairs", 64)
    names, *rows = table.read_text().splitlines(keepends=True)
    answers = read_csv(dendra("predict", model, table).stdout)
    accepted = [row for row, answer in zip(rows, answers, strict=True) if answer["class"]]
    broken = [re.sub(r"^[^,]*(.*,).*", r"inf\1broken", row) for row in rows]
    report = dendra("eval", model, "-", "--json", input="".join([names, *accepted, *broken]))
    assert json.loads(report.stdout)["auroc"] == 1


@pytest.fixture(scope="module")
def estimator(trained):
    return trained("iris", "--target", "petal_width", "--pairs", 64)


def test_predict_and_eval_give_a_models_estimates(dendra, estimator, table):
    text = table.read_text() + "5,inf,1.4,0.2,setosa\n"
    rows = read_csv(dendra("predict", estimator, "-", input=text).stdout)
    assert list(rows[0]) == ["value", "estimate"]
    assert all(row["value"] in ("", row["estimate"]) for row in rows)
    assert rows[0]["value"]
    assert not rows[-1]["value"]
    estimates = [float(row["estimate"]) for row in rows]
    targets = [float(row["petal_width"]) for row in read_csv(text)]

    text += "5,3,1.4,,setosa\n"
    report = json.loads(dendra("eval", estimator, "-", "--json", input=text).stdout)
    assert (report["rows"], report["unlabelled"]) == (46, 1)
    assert report["rejected"] == sum(not row["value"] for row in rows)
    assert 0.8 < report["r2"] == pytest.approx(r2_score(targets, estimates))
    assert report["mean_absolute_error"] == pytest.approx(mean_absolute_error(targets, estimates))
    renamed = text.replace("petal_width", "truth")
    shown = dendra("eval", estimator, "-", "--target", "truth", input=renamed).stdout
    assert re.search(rf"R² +{report['r2']:.4f}\nmean absolute error +0\.\d", shown)


@pytest.mark.parametrize("line", ["predict --scores", "predict --fuzzy", "eval --label=class"])
def test_a_model_of_a_number_refuses_options_for_classes(dendra, estimator, table, line):
    command, option = line.split()
    assert option.split("=")[0] in dendra(command, estimator, table, option, status=2).stderr


def test_eval_takes_1_point_0_for_class_1(dendra, tmp_path):
    model = tmp_path / "model.json"
    dendra("train", "-", "-o", model, *QUICK, input="x,y\n" + "0.5,1\n9.5,2\n" * 9)
    report = dendra("eval", model, "-", "--json", input="x,y\n0.5,1.0\n9.5,2.0\n").stdout
    assert json.loads(report)["unknown"] == 0


def test_eval_needs_labels(dendra, data):
    result = dendra("eval", data / "cases/xor.json", "-", input="x1,x2\n0,1\n", status=1)
    assert "no column is named 'class'" in result.stderr


def test_info_gives_the_size_and_the_boards(dendra, data):
    info = json.loads(dendra("info", data / "cases/xor.json", "--json").stdout)
    assert (info["features"], info["classes"], info["dendrites"], info["pairs"]) == (2, 2, 6, 12)
    assert info["boards"]["icebreaker"]["fits"]


@pytest.mark.parametrize("options", [("--codes",), ("--device", "sim")])
def test_bench_counts_the_models_own_synapses(dendra, model, table, options):
    pairs = json.loads(dendra("info", model, "--json").stdout)["pairs"]
    speed = json.loads(dendra("bench", model, table, "--json", "--threads", 1, *options).stdout)
    assert speed["synapses_per_second"] == pytest.approx(2 * pairs * speed["rows_per_second"])
    assert ("cycles_per_row" in speed) == ("latency_cycles" in speed) == ("sim" in options)


def test_bench_counts_a_trees_nodes(dendra, data):
    tree, rows = data / "format1/tree.json", data / "format1/rows.csv"
    nodes = json.loads(dendra("info", tree, "--json").stdout)["nodes"]
    speed = json.loads(dendra("bench", tree, rows, "--json", "--device", "ref").stdout)
    assert speed["nodes_per_second"] == pytest.approx(nodes * speed["rows_per_second"])


@pytest.mark.parametrize("command", ["predict", "eval"])
def test_a_full_standard_output_gives_status_1(start, model, table, command):
    with Path("/dev/full").open("w") as full:
        process = start(command, model, table, stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 1


def test_a_full_disk_leaves_the_old_model(dendra, table, tmp_path):
    old = tmp_path / "model.json"
    old.write_text("old")

    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    dendra("train", table, "-o", old, *QUICK, status=1, preexec_fn=shrink_disk)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_model_written_to_standard_output_is_appended(start, table, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as output:
        assert start("train", table, "-o", "/dev/stdout", *QUICK, stdout=output).wait() == 0
    earlier, written = log.read_text().split("\n", 1)
    assert earlier == "earlier"
    assert json.loads(written)["method"] == "vote"


def test_a_failed_run_leaves_the_old_waveform(dendra, model, table, tmp_path):
    old = tmp_path / "old.vcd"
    old.write_text("old")
    text = table.read_text() + "1,2\n"
    dendra("predict", model, "-", "-d", "sim", "--waveform", old, input=text, status=1)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_rows_from_dead_sensors_are_rejected_as_they_come(start, model, table):
    names = table.read_text().splitlines(keepends=True)[0]
    process = start("predict", model, "-")
    assert ask(process, names + ",,,,\n") == "class,nearest,score\n"
    assert process.stdout.readline().startswith(",")
    assert ask(process, ",,,,\n").startswith(",")


@pytest.mark.parametrize("header", [True, False])
def test_rows_from_a_slow_pipe_are_answered_as_they_come(dendra, start, model, table, header):
    names, *rows = table.read_text().splitlines(keepends=True)
    expected = dendra("predict", model, table).stdout.splitlines(keepends=True)
    process = start("predict", model, "-")
    answers = [ask(process, names * header + rows[0]), process.stdout.readline()]
    answers += [ask(process, row) for row in rows[1:]]
    assert answers == expected


def test_memory_does_not_grow_with_the_file(start, model, table):
    names, rows = table.read_text().split("\n", 1)
    process = start("predict", model, "-", "--threads", 2, stdout=subprocess.DEVNULL)
    process.stdin.write(names + "\n")
    for _ in range(40):
        process.stdin.write(rows * 1000)  # 46 MB in all
    status = Path(f"/proc/{process.pid}/status").read_text()
    peak_kilobytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    assert peak_kilobytes < 25_000


def test_ctrl_c_ends_a_wait_for_input(start, model, table):
    process = start("predict", model, "-")
    ask(process, table.read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) == -signal.SIGINT


def test_the_first_signal_decides_how_the_program_ends(start, model, table):
    process = start("predict", model, "-")
    ask(process, table.read_text())
    for number in (signal.SIGSTOP, signal.SIGINT, signal.SIGPIPE, signal.SIGCONT):
        process.send_signal(number)
    assert process.wait(timeout=20) == -signal.SIGINT


def test_a_signal_ends_a_wait_for_a_full_pipe(start, model, table, tmp_path):
    names, rows = table.read_text().split("\n", 1)
    (tmp_path / "long.csv").write_text(names + "\n" + rows * 1000)
    process = start("predict", model, tmp_path / "long.csv", "--scores")
    process.stdout.read(200_000)  # into a block that is larger than the pipe
    process.terminate()
    assert process.wait(timeout=20) == -signal.SIGTERM


def test_ctrl_c_ends_training_and_leaves_no_file(start, table, tmp_path):
    process = start("train", "-", "-o", tmp_path / "model.json", "--epochs", 1000000)
    process.stdin.write(table.read_text() + "1,2,3,4,\n")
    process.stdin.close()
    assert "no label" in process.stderr.readline()
    time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) == -signal.SIGINT
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_predict_quietly(start, model, table):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("predict", model, table, stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == ""
    assert process.returncode == -signal.SIGPIPE
