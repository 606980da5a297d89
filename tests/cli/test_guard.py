"""What the guard rejects and what it lets through, with every method."""

import csv
import io
import random

import pytest

METHODS = ["vote", "lattice", "merging", "elimination", "tree"]


@pytest.fixture
def learn(dendra, tmp_path):
    """Trains on rows, and gives a function from rows to their answers."""

    def text(header, rows):
        return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"

    def train(header, rows, *options):
        model = tmp_path / "model.json"
        notes = dendra("train", "-", "-o", model, *options, input=text(header, rows)).stderr

        def answers(new_rows):
            table = text(header.rsplit(",", 1)[0], new_rows)
            output = dendra("predict", model, "-", input=table).stdout
            return list(csv.DictReader(io.StringIO(output)))

        answers.notes = notes
        return answers

    return train


def classes(answers):
    return [answer["class"] for answer in answers]


def pump(rng, count):
    for i in range(count):
        state = ("off", "on")[i % 2]
        yield [round(rng.gauss(40 + i % 2 * 10, 1), 2), round(rng.gauss(0, 1), 2), 0, state]


@pytest.mark.parametrize("method", METHODS)
def test_a_spike_blinds_nothing_and_a_constant_is_guarded(learn, method):
    rows = list(pump(random.Random(1), 300))
    rows[41][0] = 65535
    predict = learn("heat,tilt,fault,state", rows, "--method", method)
    assert "65535 in row 42" in predict.notes and "'heat'" in predict.notes
    new = [[40, 0, 0], [50, 0, 0], [80, 0, 0], [50, -15, 0], [50, 0, 1], [50, "", 0]]
    answers = predict(new)
    assert classes(answers) == ["off", "on", "", "", "", ""]
    assert [answer["nearest"] for answer in answers[3:]] == ["on"] * 3


@pytest.mark.parametrize("spikes", [[65535] * 6, [-9999] * 5, [300, 1e4, 1e6]])
def test_several_spikes_blind_nothing(learn, spikes):
    rows = list(pump(random.Random(9), 200))
    for row, spike in zip(rows[7::13], spikes, strict=False):
        row[0] = spike
    predict = learn("heat,tilt,fault,state", rows, "--method", "tree")
    assert classes(predict([[40, 0, 0], [90, 0, 0], [-500, 0, 0]])) == ["off", "", ""]


def test_far_values_that_mark_a_rare_class_are_kept(learn):
    rows = [*pump(random.Random(2), 300), [900, 0, 0, "fire"], [910, 0, 0, "fire"]]
    assert classes(learn("heat,tilt,fault,state", rows)([[905, 0, 0]])) == ["fire"]


def test_a_positive_quantity_is_guarded_from_below(learn):
    rng = random.Random(3)
    rows = [[rng.randint(400, 700), "rest"] for _ in range(60)]
    rows += [[rng.randint(9000, 20000), "run"] for _ in range(60)]
    rng.shuffle(rows)
    assert classes(learn("jitter,state", rows)([[420], [0], [-50]])) == ["rest", "", ""]


def test_an_infinity_that_training_saw_is_ordinary(learn):
    rng = random.Random(4)
    rows = [["-inf", rng.random(), "mute"] for _ in range(30)]
    rows += [[rng.gauss(-30, 3), rng.random(), "hum"] for _ in range(60)]
    answers = learn("level,other,sound", rows)([["-inf", 0.5], [-30, 0.5], ["inf", 0.5]])
    assert classes(answers) == ["mute", "hum", ""]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tick", ["1", "x"])
def test_a_tick_box_is_learnt(learn, method, tick):
    rng = random.Random(5)
    rows = [[tick * (i % 2), rng.random(), ("no", "yes")[i % 2]] for i in range(100)]
    rng.shuffle(rows)
    answers = learn("ticked,other,reply", rows, "--method", method)([[tick, 0.5], ["", 0.5]])
    assert classes(answers) == ["yes", "no"]


def loads(rng, count, site):
    for _ in range(count):
        load = round(rng.uniform(0, 100), 1)
        yield [load, site(), "high" if load > 50 else "low"]


@pytest.mark.parametrize("reject", ["0.005", "off"])
def test_a_new_word_leaves_the_nearest_class_to_the_other_columns(learn, reject):
    rng = random.Random(6)
    rows = loads(rng, 300, lambda: rng.choice(["quay", "mill", "yard"]))
    new = list(loads(rng, 100, lambda: "dock"))
    answers = learn("load,site,level", rows, "--reject", reject)([row[:2] for row in new])
    assert sum(a["nearest"] == row[2] for a, row in zip(answers, new, strict=True)) >= 95
    assert classes(answers).count("") == (0 if reject == "off" else 100)


def test_new_words_are_accepted_where_rare_ones_are_ordinary(learn):
    rng = random.Random(7)

    def site():
        return f"site{int(rng.paretovariate(0.7))}"

    predict = learn("load,site,level", loads(rng, 1000, site))
    assert classes(predict([[10, "elsewhere"], [90, "elsewhere"]])) == ["low", "high"]


def test_long_tails_stay_within_the_budget(learn):
    rng = random.Random(8)

    def rows(count):
        return [[round(rng.lognormvariate(0, 1.2), 3) for _ in range(40)] for _ in range(count)]

    header = ",".join(f"c{i}" for i in range(40)) + ",kind"
    predict = learn(header, [[*row, int(row[0] > 1)] for row in rows(400)], "--method", "tree")
    assert classes(predict(rows(4000))).count("") <= 40
    assert classes(predict([[1] * 39 + [1e4]])) == [""]


def test_a_wild_target_is_refused(dendra, tmp_path):
    rows = "".join(f"{x % 37},{-9999 if x == 50 else x % 37 * 0.5 + x % 3}\n" for x in range(200))
    job = "train", "-", "--target", "level", "-o", tmp_path / "model.json"
    assert '"level" holds -9999' in dendra(*job, input="x,level\n" + rows, status=1).stderr
