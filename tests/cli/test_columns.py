"""What training makes of each column and label, and how a model then reads later files."""

import json
import random

import pytest

STATES = ["dry", "pumping", "stalled"]
ROWS = 90


def pump_rows(order="blocks", seed=1):
    """Two readings that tell a pump's state, and the state."""
    draw = random.Random(seed)
    states = [i * 3 // ROWS if order == "blocks" else draw.randrange(3) for i in range(ROWS)]
    return [
        [f"{draw.gauss(2 + 3 * s, 0.3):.2f}", f"{draw.gauss(90 - 20 * s, 2):.1f}", STATES[s]]
        for s in states
    ]


def text_of(rows, header=None, separator=","):
    lines = [header.split(","), *rows] if header else rows
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def with_first(name, values, order="blocks"):
    rows = [[value, *row] for value, row in zip(values, pump_rows(order), strict=True)]
    return text_of(rows, name and f"{name},bar,rpm,state")


def each_row(value):
    return [value(i) for i in range(ROWS)]


def rising(step, start=0):
    draw, values = random.Random(2), [start]
    while len(values) < ROWS:
        values.append(round(values[-1] + step(draw), 4))
    return values


def shuffled(values):
    return random.Random(3).sample(list(values), ROWS)


def evaluate(dendra, model, text, *options):
    return json.loads(dendra("eval", model, "-", "--json", *options, input=text).stdout)


NO_FEATURES = {
    "seconds": ("Time (s)", each_row(lambda i: i / 20)),
    "a clock of an unknown name": ("tid", each_row(lambda i: i / 20)),
    "a jittery clock": ("stempel", rising(lambda draw: draw.randint(15, 25), 731904)),
    "an uneven clock": ("uptime_ms", rising(lambda draw: draw.expovariate(0.01), 500)),
    "random events": ("arrival", rising(lambda draw: draw.expovariate(1) + 0.001, 3)),
    "a counter from anywhere": ("packet", each_row(lambda i: 500 + i)),
    "a coarse clock": ("elapsed", each_row(lambda i: 40 + i // 10)),
    "a coarse clock of an unknown name": ("tid", each_row(lambda i: 40 + i // 4)),
    "a clock that starts late": ("tid", rising(lambda draw: draw.randint(18, 23), 900)),
    "a clock that starts before its trigger": ("X", each_row(lambda i: i / 2 - 20)),
    "a clock with a pause": ("X_Value", each_row(lambda i: i / 4 + 500 * (i > 40))),
    "a clock that restarts in each class": ("tid", each_row(lambda i: 5 + i % 30 / 8)),
    "a clock that restarts anywhere": ("millis", each_row(lambda i: i % 20 * 50)),
    "newest first": ("tid", each_row(lambda i: (ROWS - i) * 0.25)),
    "events since 1970": ("when", rising(lambda draw: draw.expovariate(0.001), 1.8e9)),
    "shuffled timestamps": ("timestamp", shuffled(range(1800000000, 1800009000))),
    "days as numbers": ("date", shuffled([20260301, 20260302, 20260303] * 30)),
    "dates": ("day", each_row(lambda i: f"2026-05-{i // 9 + 1:02}")),
    "German dates": ("Tag", each_row(lambda i: f"{i // 9 + 1}.5.2026")),
    "American dates": ("day", each_row(lambda i: f"5/{i // 9 + 1}/26 9:00 PM")),
    "dates with names": ("day", each_row(lambda i: f"{i // 9 + 1:02}-May-2026")),
    "dates with weekdays": ("day", each_row(lambda i: f'"Monday, May {i // 9 + 1}, 2026"')),
    "dates without a year": ("day", each_row(lambda i: f"{i // 9 + 1}-May")),
    "dates with underscores": ("day", each_row(lambda i: f"2026_05_{i // 9 + 1:02}")),
    "weeks": ("week", each_row(lambda i: f"2026-W{i // 9 + 10}")),
    "times as numbers": ("stamp", shuffled(range(20260501094100, 20260501094200))),
    "times of day": ("at", each_row(lambda i: f"09:41:{i // 3:02}.500")),
    "ISO times": ("at", each_row(lambda i: f"2026-05-01T09:{i // 3:02}:00.250+02:00")),
    "tags": ("unit", [f"P{n}" for n in random.Random(4).choices(range(90), k=ROWS)]),
    "runs": ("source", each_row(lambda i: f"run{i // 18}")),
    "numbered sessions": ("sessionID", each_row(lambda i: i % 30 // 10)),
    "subjects": ("Subject", each_row(lambda i: f"S{i // 45:02}")),
    "ids": ("pumpID", shuffled(range(5000))),
    "the label as a number": ("code", each_row(lambda i: 7 - i // 30)),
    "the label with a gap": ("code", each_row(lambda i: "" if i == 5 else i // 30)),
    "the label as a word": ("Zustand", each_row(lambda i: ["trocken", "an", "fest"][i // 30])),
}

FEATURES = {
    "a name that ends in ID": ("FLUID", shuffled(range(5000))),
    "nitric oxide": ("NO", shuffled(range(5000))),
    "an id that repeats": ("store_id", shuffled(list(range(9)) * 10)),
    "machines in blocks": ("machine", each_row(lambda i: f"M{i // 18}")),
    "subjects at school": ("subject", each_row(lambda i: ["art", "maths"][i // 45])),
    "batch sizes": ("batch", shuffled([8, 16, 32] * 30)),
    "ages in order": ("age", each_row(lambda i: 18 + i)),
    "sorted readings": (
        "length",
        sorted(round(random.Random(i).gauss(9, 2), 3) for i in range(ROWS)),
    ),
    "sorted durations": ("dwell_time", each_row(lambda i: round(1.1**i, 3))),
    "readings sorted in each class": (
        "length",
        each_row(lambda i: round((i % 30 + 1) ** 3 / 70, 3)),
    ),
    "the inner loop of a grid": ("x", each_row(lambda i: i % 10)),
    "durations": ("time", shuffled(range(900))),
    "a setting that two classes share": ("valve", each_row(lambda i: int(i >= 30))),
    "versions": ("firmware", shuffled(["1.2.3", "1.2.4", "2.0.1"] * 30)),
    "age bands": ("band", shuffled(["10-19", "20-29", "30-39"] * 30)),
    "bins": ("bin", shuffled([f'"({n}.5, {n + 1}.5]"' for n in range(15)] * 6)),
    "ranges": ("bin", shuffled([f"{n}.5-{n + 1}.5" for n in range(15)] * 6)),
    "counts and a word": ("vanes", shuffled([2, 3, 4, 5, "6more"] * 18)),
}


@pytest.mark.parametrize("kind", NO_FEATURES)
def test_a_column_that_is_no_feature_is_dropped_unless_kept(train, kind):
    name, values = NO_FEATURES[kind]
    result = train(with_first(name, values))
    assert result.info["feature_names"] == ["bar", "rpm"]
    assert f"--keep '{name}'" in result.stderr
    assert train(with_first(name, values), "--keep", name).info["feature_names"][0] == name


@pytest.mark.parametrize("kind", FEATURES)
def test_a_real_feature_is_kept(train, kind):
    name, values = FEATURES[kind]
    assert train(with_first(name, values)).info["feature_names"] == [name, "bar", "rpm"]


def test_a_column_that_only_rises_is_dropped_when_it_tells_nothing(train):
    text = with_first("odometer", rising(lambda draw: draw.expovariate(1) + 0.001, 70), "shuffled")
    assert train(text).info["feature_names"] == ["bar", "rpm"]


@pytest.mark.parametrize("step", [lambda draw: 0.1, lambda draw: draw.expovariate(1) + 0.001])
def test_a_rising_column_is_kept_when_nothing_else_tells_the_class(train, step):
    rows = zip(
        rising(step), shuffled(range(ROWS)), each_row(lambda i: STATES[i // 30]), strict=True
    )
    result = train(text_of(rows, "dose,noise,state"))
    assert result.info["feature_names"] == ["dose", "noise"]
    assert "if it is a clock, give --ignore 'dose'" in result.stderr


def test_a_table_keeps_something_to_learn_from(train):
    text = "x,k,class\n" + "".join(f"{i},5,{i // 20}\n" for i in range(40))
    assert train(text).info["feature_names"] == ["x", "k"]
    text = "n,colour,class\n" + "".join(f"{i},{'rg'[i % 2]},{i % 2}\n" for i in range(40))
    assert train(text).info["feature_names"] == ["colour"]
    rows = [["rg"[i % 2], noise, i % 2] for i, noise in enumerate(shuffled(range(ROWS)))]
    assert train(text_of(rows, "colour,noise,class")).info["feature_names"] == ["colour", "noise"]


@pytest.mark.parametrize(
    "form", ["{} A", "{}mA;", "ax:{}", "[{}", "1:{}", "{}D+00", "10:15:00.250 -> {}"]
)
@pytest.mark.parametrize("scale", [1, 0.25])
def test_a_number_with_something_attached_is_refused(train, form, scale):
    values = [form.format(value * scale) for value in shuffled(range(100, 900))]
    text = with_first("load", values)
    assert f"line 2: '{values[0]}' in column 'load'" in train(text, status=1).stderr
    assert train(text, "--ignore", "load").info["features"] == 2


def test_words_reads_a_doubtful_column_as_words(dendra, train):
    text = with_first("bay", shuffled([*[1, 2, "NA"] * 29, 3, 3, "roof"]))
    assert "--words 'bay'" in train(text, status=1).stderr
    model = json.loads(train(text, "--words", "bay").model.read_text())
    assert sorted(model["features"][0]["categories"]) == ["1", "2", "3", "NA", "roof"]


def test_one_and_zero_are_the_words_true_and_false(dendra, train):
    model = train(with_first("open", shuffled(["TRUE", "FALSE"] * 45))).model
    words, numbers = (
        dendra("predict", model, "-", input=with_first("open", pair * 45)).stdout
        for pair in (["True", "False"], ["1.0", "0"])
    )
    assert words == numbers


# ---- Labels ----


def relabelled(labels):
    return text_of(
        [[*row[:2], labels[i * len(labels) // ROWS]] for i, row in enumerate(pump_rows())],
        "bar,rpm,state",
    )


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1", "1.0", "2.00", "2", "3.000000000000000000e+00", "3."], ["1", "2", "3."]),
        (["True", "TRUE", "false", "False"], ["True", "false"]),
        (["2.1", "2.10", "02"], ["02", "2.1", "2.10"]),
        (["9007199254740992", "9007199254740993"], ["9007199254740992", "9007199254740993"]),
        (["null", "swipe", "tap"], ["null", "swipe", "tap"]),
        (["NA", "EU", "APAC"], ["APAC", "EU", "NA"]),
        (["NA", "swipe", "tap"], ["swipe", "tap"]),
        (["null", "0", "1"], ["0", "1"]),
    ],
)
def test_labels_are_one_class_only_when_they_mean_the_same(dendra, train, labels, classes):
    result = train(relabelled(labels))
    assert result.info["class_names"] == classes
    assert evaluate(dendra, result.model, relabelled(labels))["unknown"] == 0


def test_a_skipped_label_is_named_with_the_option_that_keeps_it(train):
    text = relabelled(["N/A", "swipe", "tap"])
    assert "'N/A' (rows: 30) is read as none; --words 'state'" in train(text).stderr
    assert train(text, "--words", "state").info["class_names"] == ["N/A", "swipe", "tap"]


def test_words_that_may_be_one_are_pointed_out(train):
    text = with_first("site", shuffled(["North", "north", "south"] * 30)) + "south,2,90,dry.\n"
    notes = train(text).stderr
    assert "'dry' and 'dry.' in column 'state'" in notes
    assert "orth' in column 'site' are read as different words" in notes


def test_eval_names_unknown_labels_beside_the_classes(dendra, train):
    learnt = train(relabelled(["2.1", "9007199254740992", "on"])).model
    text = relabelled(["2.10", "9007199254740993", "on."])
    result = dendra("eval", learnt, "-", "--json", input=text)
    assert json.loads(result.stdout)["unknown"] == ROWS
    assert "'2.10', '9007199254740993', 'on.'; its classes are '2.1'," in result.stderr


@pytest.mark.parametrize(
    ("header", "last", "label"),
    [
        ("class,bar,rpm", lambda i: 300 + 7 * i % 500, "class"),
        ("label,pixel8,pixel9", lambda i: i % 2, "label"),
        ("class,bar,checked", lambda i: "yes", "class"),
        ("class,bar,alarm", lambda i: i % 2, "alarm"),
    ],
)
def test_a_named_label_wins_over_a_last_column_of_readings(train, header, last, label):
    result = train(
        text_of([[row[2], row[0], last(i)] for i, row in enumerate(pump_rows())], header)
    )
    assert f"the label is column '{label}'" in result.stderr
    assert f"label '{label}', rows 90, features 2" in result.stderr


# ---- Several files ----


@pytest.fixture
def train_files(dendra, tmp_path):
    def run(files, *options, status=0):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        quick = ("-o", "m.json", "--epochs", 3, "--pairs", 64, "--threads", 1)
        result = dendra("train", *files, *quick, *options, status=status, cwd=tmp_path)
        return result.stderr if status else (tmp_path / "m.json").read_text()

    return run


def test_several_files_are_one_table(train_files):
    rows = pump_rows("shuffled")
    backwards = text_of([row[::-1] for row in rows[40:]], "state,rpm,bar")
    parts = {"a.csv": text_of(rows[:40], "bar,rpm,state"), "b.csv": backwards}
    assert train_files(parts) == train_files({"all.csv": text_of(rows, "bar,rpm,state")})
    bad = parts | {"b.csv": backwards + "dry,fast,1\n"}
    assert "b.csv: line 52: 'fast'" in train_files(bad, status=1)
    assert "b.csv: no column is named 'rpm'" in train_files(
        parts | {"b.csv": "bar,state\n1,x\n"}, status=1
    )


@pytest.mark.parametrize("path", ["{}.csv", "logs/{}.2.csv", "{}/001.csv"])
def test_a_file_without_labels_is_named_after_its_class(dendra, train_files, tmp_path, path):
    files = {}
    for n, state in enumerate(STATES):
        rows = [[i * 16 + i % 3, *row[:2]] for i, row in enumerate(pump_rows()[30 * n :][:30])]
        files[path.format(state)] = text_of(rows, "tid,bar,rpm")
    train_files(files)
    info = json.loads(dendra("info", tmp_path / "m.json", "--json").stdout)
    assert (info["class_names"], info["feature_names"]) == (STATES, ["bar", "rpm"])
    (tmp_path / "dry.csv").write_text(files[path.format("dry")])
    report = dendra("eval", "m.json", "dry.csv", "--json", cwd=tmp_path).stdout
    assert sum(json.loads(report)["confusion"]["dry"].values()) == 30


@pytest.mark.parametrize(
    ("header", "rest"), [("x,z", [9.81, 9.82]), ("x,z", [9, 10, 11, 12]), ("gyroY,gyroZ", [0, 1])]
)
def test_a_first_file_of_a_sensor_at_rest_has_no_label(train_files, header, rest):
    files = {
        "rest.csv": text_of([[1, value] for value in rest * 3], header),
        "shake.csv": text_of([[31, 45], [22, 145]], header),
    }
    assert [neuron["name"] for neuron in json.loads(train_files(files))["neurons"]] == [
        "rest",
        "shake",
    ]


# ---- Files without a header ----


def numbered_pumps():
    return [
        [bar, rpm, i % 2, STATES.index(state)]
        for i, (bar, rpm, state) in enumerate(pump_rows("shuffled"))
    ]


@pytest.mark.parametrize("header", [None, "n,bar,rpm,door,state"])
@pytest.mark.parametrize(
    "places", [(0, 1, 2, 3, 4), (0, 1, 2, 3), (1, 2, 3, 4), (4, 1, 2, 3), (1, 2, 3)]
)
def test_features_are_found_by_their_places(dendra, train, header, places):
    rows = [[i + 1, *row] for i, row in enumerate(numbered_pumps())]
    learnt = train(text_of(rows, header)).model
    expected = dendra("predict", learnt, "-", input=text_of(rows, header)).stdout
    text = text_of([[row[place] for place in places] for row in rows])
    assert dendra("predict", learnt, "-", input=text).stdout == expected


def test_places_that_fit_in_two_ways_are_refused(dendra, train):
    draw = random.Random(5)
    rows = [[i, *draw.choices(range(3), k=3)] for i in range(ROWS)]
    learnt = train(text_of(rows)).model
    text = text_of(row[1:] for row in rows)
    assert "not clear which" in dendra("predict", learnt, "-", input=text, status=1).stderr


@pytest.mark.parametrize("first", ["0,1,2,3", ",,,"])
def test_a_first_row_that_looks_like_no_row_is_answered(dendra, train, first):
    draw = random.Random(6)
    learnt = train(text_of([*draw.choices(range(5), k=4), i % 2] for i in range(ROWS))).model
    assert len(dendra("predict", learnt, "-", input=first + "\n4,4,4,4\n").stdout.splitlines()) == 3


# ---- Decimal marks ----


@pytest.fixture
def amounts(train):
    """A model of amounts up to 9,000 and rates up to 9, trained with the given decimal mark."""

    def run(mark):
        rows = [
            [100 * i + 7, f"{i * 7 % 9}{mark}5", "large" if i > 10 else "small"]
            for i in shuffled(range(ROWS))
        ]
        return train(text_of(rows, "sum,rate,size", ";")).model

    return run


def answers(dendra, model, rows, status=0):
    return dendra(
        "predict", model, "-", "--scores", "--threads", 3, input="sum;rate\n" + rows, status=status
    )


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_a_cell_with_two_meanings_is_read_as_in_training(dendra, amounts, mark, other):
    model = amounts(mark)
    plain = answers(dendra, model, "4500;5\n").stdout
    assert plain != answers(dendra, model, "4;5\n").stdout
    assert answers(dendra, model, f"4{other}500;5\n").stdout == plain
    assert answers(dendra, model, f"4{other}500;5\n300;2{mark}5\n").stdout.startswith(plain)


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_evidence_against_the_trained_mark_is_an_error(dendra, amounts, mark, other):
    model, between = amounts(mark), "300;2\n" * 30000
    late = answers(dendra, model, f"4{other}500;5\n{between}300;2{other}5\n", status=1)
    assert f"line 30003: '2{other}5'" in late.stderr
    early = answers(dendra, model, f"300;2{other}5\n{between}4{other}500;5\n", status=1)
    assert f"line 30003: '4{other}500' in column 'sum' is ambiguous" in early.stderr


def test_a_file_with_the_other_mark_is_read_where_it_has_one_meaning(dendra, amounts):
    model = amounts(".")
    assert (
        answers(dendra, model, "300;2,5\n300;1,125\n").stdout
        == answers(dendra, model, "300;2.5\n300;1.125\n").stdout
    )
    assert "ambiguous" in answers(dendra, model, "300;1,125\n", status=1).stderr


def test_training_learns_the_mark_from_a_late_row(train):
    def table(thousand, half):
        rows = [[f"{i % 8 + 1}{thousand}500", 2, "ab"[i % 8 > 3]] for i in range(300)]
        return text_of([*rows, [700, half, "a"]], "sum,rate,size", ";")

    grouped = train(table(".", "2,5")).model.read_text()
    assert grouped == train(table("", "2,5")).model.read_text()
