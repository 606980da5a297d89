"""Every kind of X, and the rules for words and numbers that Python shares with the program."""

import io
import json
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from common import FRAME, LABELS, QUICK, QUICK_OPTIONS, ROWS, predicted, program
from dendra import DendraClassifier
from scipy import sparse

FILE_FACTS = {"label": None, "table": None}  # which a frame does not have
INDEX = np.arange(len(FRAME))
MIXED = pd.DataFrame(
    {
        "width": FRAME["sepal_width"].mask(INDEX % 11 == 3),
        "size": pd.cut(FRAME["petal_length"], 3, labels=["s", "m", "l"]).mask(INDEX % 7 == 1),
        "count": FRAME["sepal_length"].round().astype(int),
        "wide": FRAME["petal_width"] > 1.7,
    }
).astype({"size": object})


@pytest.fixture(scope="module")
def fitted():
    return DendraClassifier(**QUICK).fit(ROWS, LABELS)


@pytest.fixture(scope="module")
def mixed():
    return DendraClassifier(**QUICK).fit(MIXED, LABELS)


def peak_bytes(call, rows):
    tracemalloc.start()
    call(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def read_csv(frame, **options):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)), **options)


def test_a_frame_with_words_gives_the_model_of_its_csv(tmp_path):
    words = {"setosa": "zinc", "versicolor": "iron", "virginica": "tin"}
    table = FRAME.assign(metal=LABELS.map(words).mask(FRAME.index % 9 == 0, "gold"))
    table.loc[[1, 2], "metal"] = ["", None]
    DendraClassifier(**QUICK).fit(table, LABELS).save(tmp_path / "frame.json")
    text = table.assign(label=LABELS).to_csv(index=False)
    program("train", "-", "-o", tmp_path / "csv.json", *QUICK_OPTIONS, text=text)
    from_frame, from_csv = (json.loads(file.read_text()) for file in tmp_path.iterdir())
    assert from_frame | FILE_FACTS == from_csv | FILE_FACTS


@pytest.mark.parametrize("dtype", ["float32", "int64", "bool", "Float64", "object"])
def test_a_frame_of_any_type_gives_the_answers_of_its_numbers(fitted, dtype):
    classifier = DendraClassifier(**QUICK).fit(FRAME, LABELS)
    for table in (FRAME.astype(dtype), FRAME.astype({"petal_width": dtype})):
        assert (
            classifier.score_samples(table) == fitted.score_samples(table.to_numpy(float))
        ).all()


def test_a_frame_must_have_rows_and_the_columns_of_fit():
    classifier = DendraClassifier(**QUICK).fit(FRAME, LABELS)
    with pytest.raises(ValueError, match="same order"):
        classifier.predict(FRAME.iloc[:, ::-1])
    with pytest.raises(ValueError, match="0 sample"):
        classifier.predict(FRAME[:0])


def test_the_program_reads_a_model_with_words_and_gaps(tmp_path):
    table = FRAME.assign(kind=LABELS.str[:2].mask(FRAME.index % 9 == 0))
    classifier = DendraClassifier(**QUICK).fit(table, LABELS)
    classifier.save(tmp_path / "model.json")
    table.loc[1, "kind"] = "new"
    table.loc[2, "petal_width"] = 1e6
    expected = predicted(tmp_path / "model.json", table, "--fuzzy")
    assert list(classifier.rejected(table)[:3]) == [False, True, True]
    assert (classifier.rejected(table) == expected["class"].isna()).all()
    np.testing.assert_allclose(classifier.memberships(table), expected.iloc[:, 3:], atol=1e-5)
    assert "petal_width" in classifier.explain(table)[2]


def test_the_program_reads_a_boolean_feature_that_is_named_class(tmp_path):
    table = FRAME.assign(**{"class": FRAME["petal_width"] > 1})
    classifier = DendraClassifier(**QUICK).fit(table, LABELS)
    classifier.save(tmp_path / "model.json")
    expected = predicted(tmp_path / "model.json", table)
    assert (classifier.score_samples(table) == expected["score"]).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("view", [np.asarray, np.asfortranarray, lambda rows: rows[::-2]])
def test_an_array_is_read_where_it_lies(fitted, dtype, view):
    rows = view(np.tile(ROWS, (400, 1)).astype(dtype))
    expected = fitted.score_samples(rows.tolist())
    assert (fitted.score_samples(rows) == expected).all()
    assert peak_bytes(fitted.rejected, rows) < rows.nbytes


KINDS = {
    "category": lambda frame: frame.astype({"size": "category"}),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: read_csv(frame, dtype_backend="pyarrow"),
    "all text": lambda frame: read_csv(frame, dtype=str, keep_default_na=False),
    "polars": lambda frame: pl.from_pandas(frame),
    "polars categorical": lambda frame: pl.from_pandas(frame).cast({"size": pl.Categorical}),
    "arrow": lambda frame: pa.table(frame.astype({"size": "category"}).reset_index(drop=True)),
    "objects": lambda frame: frame.to_numpy(),
    "lists": lambda frame: frame.to_numpy().tolist(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table_gives_one_model_and_one_answer(mixed, kind):
    expected = mixed.decision_function(MIXED)
    classifier = DendraClassifier(**QUICK).fit(KINDS[kind](MIXED), LABELS)
    for count in (1, 5, 5000):  # each is read in a way of its own
        rows = np.arange(count) % len(MIXED)
        assert (classifier.decision_function(KINDS[kind](MIXED.iloc[rows])) == expected[rows]).all()


@pytest.mark.parametrize("trained_as", [int, float, str])
@pytest.mark.parametrize("given_as", [int, float, "Int64", "category", str])
@pytest.mark.parametrize("rows", [1, 2000])
def test_a_category_that_is_a_number_is_one_word_in_every_type(trained_as, given_as, rows):
    gears = pd.DataFrame({"gear": np.arange(2000) % 4 + 1})
    labels = gears["gear"] % 2 == 0
    categories = gears[:96].astype(trained_as).astype("category")
    classifier = DendraClassifier(**QUICK).fit(categories, labels[:96])
    assert (classifier.predict(gears[:rows].astype(given_as)) == labels[:rows]).all()
    with_gap = gears[:rows].astype(given_as).reindex(range(rows + 1))
    assert classifier.rejected(with_gap).tolist() == [False] * rows + [True]


def test_words_names_and_labels_are_spelt_as_the_program_spells_them(tmp_path):
    towns = [" Malmo\u0308", "Lund ", "TRUE", "?"]
    lines = [f"{i % 7}.5,{towns[i % 4]}, {'ab'[i % 4 // 2]}\n" for i in range(80)]
    text = "x, town, side\n" + "".join(lines)
    program("train", "-", "-o", tmp_path / "model.json", *QUICK_OPTIONS, text=text)
    table = pd.read_csv(io.StringIO(text))
    rows, labels = table.iloc[:, :2], table.iloc[:, 2]
    DendraClassifier(**QUICK).fit(rows, labels).save(tmp_path / "own.json")
    for model in tmp_path.iterdir():
        by_program = json.loads(program("eval", model, "-", "--json", text=text))["accuracy"]
        assert (
            DendraClassifier.load(model, unknown_label="").score(rows, labels) == by_program > 0.8
        )


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.from_pandas, pa.table])
def test_a_loaded_model_finds_its_columns_by_name_as_the_program_does(mixed, tmp_path, kind):
    mixed.save(tmp_path / "model.json")
    loaded = DendraClassifier.load(tmp_path / "model.json")
    table = MIXED.assign(id=INDEX, label=LABELS).iloc[:, ::-1]
    assert (loaded.decision_function(kind(table)) == mixed.decision_function(MIXED)).all()
    with pytest.raises(ValueError, match="count"):
        loaded.predict(kind(table.drop(columns="count")))


def test_a_word_that_is_a_choice_among_numbers_makes_categories():
    table = pd.DataFrame({"doors": ["2", "3", "4", "5+"] * 20})
    labels = table["doors"].isin(["3", "5+"])
    assert DendraClassifier(**QUICK).fit(table, labels).score(table, labels) == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (FRAME["sepal_width"].astype(str).mask(INDEX == 3, "tall"), "'tall'.* not a number"),
        ([f"{i / 10} kg" for i in INDEX], "attached"),
        ([f"{i},5" for i in INDEX], "comma"),
        (pd.date_range("2020-01-01", periods=len(INDEX)), "dates"),
        (pd.date_range("2020-01-01", periods=len(INDEX), tz="UTC"), "dates"),
        (pd.date_range("2020-01-01", periods=len(INDEX)).astype(str), "dates"),
        (pd.to_timedelta(INDEX, "s"), "times"),
    ],
)
def test_a_column_that_is_neither_numbers_nor_words_is_refused_by_name(cells, cause):
    table = FRAME.assign(odd=cells)
    with pytest.raises(ValueError, match=cause) as refusal:
        DendraClassifier(**QUICK).fit(table, LABELS)
    assert "'odd'" in str(refusal.value)
    classifier = DendraClassifier(**QUICK).fit(FRAME.assign(odd=INDEX), LABELS)
    for rows in (table[3:4], table, pd.concat([table] * 10)):
        with pytest.raises(ValueError, match="'odd'"):
            classifier.predict(rows)


@pytest.mark.parametrize("method", ["vote", "lattice", "merging", "tree"])
def test_short_decimals_get_the_same_scores_as_float32_and_as_float64(method):
    rows = np.random.default_rng(0).normal(3, [0.5, 2, 20], (300, 3)).round(2)
    labels = rows[:, 0] + rows[:, 1] > 6
    sizes = QUICK if method in ("vote", "lattice") else {"epochs": 2}
    classifier = DendraClassifier(method, **sizes).fit(rows, labels)
    later = np.vstack([rows, rows[::-1].round(1), (rows + 0.01).round(2)])
    assert (
        classifier.decision_function(later.astype("f4")) == classifier.decision_function(later)
    ).all()


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", "f2", "u1", ">i4", "i8", "U8"])
def test_an_array_of_any_type_and_byte_order_gives_the_answers_of_its_numbers(fitted, dtype):
    whole = ROWS.round()
    spelt_out = np.dtype(dtype).newbyteorder().newbyteorder()
    assert (fitted.score_samples(whole.astype(spelt_out)) == fitted.score_samples(whole)).all()


@pytest.mark.parametrize("convert", [lambda rows: rows.astype(int), sparse.csc_array, pd.DataFrame])
def test_a_long_matrix_that_needs_converting_is_not_copied_whole(fitted, convert):
    rows = np.tile(ROWS.round(), (5000, 1))
    expected, table = fitted.decision_function(rows), convert(rows)
    assert (fitted.decision_function(table) == expected).all()
    if isinstance(table, np.ndarray):
        assert peak_bytes(fitted.rejected, table) < rows.nbytes


def test_the_probabilities_of_a_long_matrix_need_little_memory_beyond_their_own(fitted):
    rows, expected = (np.tile(part, (10000, 1)) for part in (ROWS, fitted.predict_proba(ROWS)))
    assert (fitted.predict_proba(rows) == expected).all()
    assert peak_bytes(fitted.predict_proba, rows) < 1.3 * expected.nbytes
