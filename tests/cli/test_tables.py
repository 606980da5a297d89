"""Tables as people have them give the clean file's answers, or a message that names the cause."""

import csv
import gzip
import io
import json
import random

import pandas as pd
import pytest

QUICK = ("--epochs", 3, "--pairs", 64, "--threads", 1)


def write(rows, delimiter=",", lineterminator="\n", **keywords):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=lineterminator, **keywords).writerows(rows)
    return text.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def frame(rows):
    return pd.read_csv(io.StringIO(write(rows)))


def as_r_writes(rows, separator, corner):
    quoted = each_cell(rows, lambda cell: cell if cell[0].isdigit() else f'"{cell}"')
    lines = [corner + quoted[0], *([f'"{7 * i}"', *row] for i, row in enumerate(quoted[1:]))]
    return "".join(separator.join(line) + "\n" for line in lines)


def with_column(rows, name, value):
    return write([[name, *rows[0]], *([value(i), *row] for i, row in enumerate(rows[1:]))])


def decimal_commas(rows):
    return each_cell(rows, lambda cell: cell.replace(".", ","))


FORMS = {
    "tabs": lambda rows: write(rows, "\t"),
    "semicolons": lambda rows: write(rows, ";"),
    "bars": lambda rows: write(rows, "|"),
    "aligned with spaces": lambda rows: "".join("   ".join(row) + "\n" for row in rows),
    "decimal commas": lambda rows: write(decimal_commas(rows), ";"),
    "decimal commas and tabs": lambda rows: write(decimal_commas(rows), "\t"),
    "quoted decimal commas": lambda rows: write(decimal_commas(rows)),
    "decimal commas and no header": lambda rows: write(decimal_commas(rows[1:]), ";"),
    "byte-order mark": lambda rows: "\ufeff" + write(rows, quoting=csv.QUOTE_ALL),
    "CRLF": lambda rows: write(rows, lineterminator="\r\n"),
    "CR": lambda rows: write(rows, lineterminator="\r"),
    "no last line end": lambda rows: write(rows).rstrip(),
    "quotes": lambda rows: write(rows, quoting=csv.QUOTE_ALL),
    "spaces": lambda rows: write(each_cell(rows, lambda cell: f"  {cell} ")),
    "tabs after commas": lambda rows: write(rows).replace(",", ",\t"),
    "blank lines": lambda rows: "\n \n" + write(rows, lineterminator="\n\n"),
    "trailing separators": lambda rows: write([*row, ""] for row in rows),
    "trailing separators in the data": lambda rows: write([rows[0], *([*r, ""] for r in rows[1:])]),
    "title": lambda rows: "Irises\n" + write(rows),
    "title with commas and quotes": lambda rows: 'The "iris" set, 1936, in cm\n\n' + write(rows),
    "padded title": lambda rows: "Irises;;;;\nRows;105;;;\n;;;;\n" + write(rows, ";"),
    "title as wide as the table": lambda rows: "a, b, c, d, e\n\n" + write(rows),
    "title and no header": lambda rows: "Irises\n" + write(rows[1:]),
    "separator line": lambda rows: "sep=;\n" + write(rows, ";"),
    "no header": lambda rows: write(rows[1:]),
    "upper case": lambda rows: write([[name.upper() for name in rows[0]], *rows[1:]]),
    "dotted names": lambda rows: write([[name.replace("_", ".") for name in rows[0]], *rows[1:]]),
    "NumPy's header": lambda rows: "# " + write(rows),
    "NumPy's header with spaces": lambda rows: "# " + write(rows, " "),
    "comments": lambda rows: (
        '# rig 2, 20 Hz, 5" pipe, cm, v3\n'
        + write(rows[:9])
        + "# a, b, c, d, e\n#pause\n"
        + write(rows[9:])
    ),
    "comment as wide as the table": lambda rows: "#rig 2,20 Hz,in cm,v3,x\n" + write(rows),
    "comment and no header": lambda rows: "# measured in May\n" + write(rows[1:]),
    "two files joined": lambda rows: "".join(
        "\ufeffIrises\n" + write([rows[0], *part]) for part in (rows[1:50], rows[50:])
    ),
    "one doubled tab": lambda rows: write(
        [*rows[:-1], ["\t".join(rows[-1]).replace("\t", "\t\t", 1)]], "\t"
    ).replace('"', ""),
    "doubled tabs": lambda rows: (
        write(rows[:1], "\t") + write(rows[1:], "\t").replace("\t", "\t\t")
    ),
    "comments left off the rows": lambda rows: (
        "Logger\t\nChannels\t4\t\t\t\t\t\n"
        + write([[*rows[0], "Comment"], [*rows[1], "start"], *rows[2:]], "\t")
    ),
    "R's write.table without quotes": lambda rows: as_r_writes(rows, "\t", []).replace('"', ""),
    "exponents": lambda rows: write(
        each_cell(rows, lambda cell: f"{float(cell):.18e}" if cell[0].isdigit() else cell)
    ),
    "pandas": lambda rows: frame(rows).to_csv(),
    "pandas after a split": lambda rows: frame(rows).rename(index=lambda i: i * 37 % 211).to_csv(),
    "R's write.csv": lambda rows: as_r_writes(rows, ",", ['""']),
    "R's write.csv2": lambda rows: as_r_writes(decimal_commas(rows), ";", ['""']),
    "R's write.table": lambda rows: as_r_writes(rows, " ", []),
    "row numbers": lambda rows: with_column(rows, "n", lambda i: i + 1),
    "shuffled ids": lambda rows: with_column(rows, "plant_id", lambda i: i * 37 % 211),
    "unique names": lambda rows: with_column(rows, "name", lambda i: f"plant,\nno. {i}"),
    "remarks": lambda rows: write([[*rows[0], "Remarks"], *([*r, "checked"] for r in rows[1:])]),
    "empty column": lambda rows: with_column(rows, "notes", lambda i: ""),
}


@pytest.fixture(scope="module")
def iris(data):
    return list(csv.reader((data / "iris_train.csv").read_text().splitlines()))


@pytest.fixture(scope="module")
def model(trained):
    return trained("iris", *QUICK)


@pytest.fixture(scope="module")
def clean(dendra, model, iris):
    return dendra("predict", model, "-", "--scores", input=write(iris)).stdout


@pytest.mark.parametrize("form", FORMS)
def test_predicting_a_form_gives_the_clean_answers(dendra, model, iris, clean, form):
    assert dendra("predict", model, "-", "--scores", input=FORMS[form](iris)).stdout == clean


@pytest.mark.parametrize("form", FORMS)
def test_training_on_a_form_gives_the_clean_answers(dendra, train, iris, clean, form):
    learnt = train(FORMS[form](iris)).model
    assert dendra("predict", learnt, "-", "--scores", input=write(iris)).stdout == clean


def test_columns_may_come_in_any_order(dendra, train, model, iris, clean):
    backwards = write(row[::-1] for row in iris)
    assert dendra("predict", model, "-", "--scores", input=backwards).stdout == clean
    label_first = train(write([row[-1], *row[:-1]] for row in iris), "--label", "CLASS").model
    assert dendra("predict", label_first, "-", "--scores", input=backwards).stdout == clean


@pytest.mark.parametrize("arrange", [lambda r: r[:-1], lambda r: [r[-1], *r[:-1]]])
def test_without_a_header_the_label_may_be_absent_or_first(dendra, model, iris, clean, arrange):
    text = write(map(arrange, iris[1:]))
    assert dendra("predict", model, "-", "--scores", input=text).stdout == clean


def test_an_exact_name_wins_over_another_case(dendra, model, iris, clean):
    text = with_column(iris, "Petal_Width", lambda i: 99)
    assert dendra("predict", model, "-", "--scores", input=text).stdout == clean


@pytest.mark.parametrize("index", [True, False])
def test_numbered_columns_from_pandas_are_a_header(train, iris, index):
    table = frame(iris).set_axis(range(5), axis=1)
    table[4] = table[4].factorize()[0]
    assert train(table.to_csv(index=index)).info["feature_names"] == ["0", "1", "2", "3"]


@pytest.mark.parametrize("features", [2, 3])
def test_pandas_numbers_above_decimals_are_a_header(dendra, train, iris, features):
    table = frame(iris).set_axis(range(5), axis=1)
    labels = pd.Series(table[4].factorize()[0])
    text = pd.concat([table[list(range(features))], labels], axis=1).to_csv(index=False)
    result = train(text)
    assert result.info["feature_names"] == ["0", "1", "2"][:features]
    assert json.loads(dendra("eval", result.model, "-", "--json", input=text).stdout)["rows"] == 105


def test_wavelengths_are_a_header(train, iris):
    info = train(write([["400", "410", "420", "430", "label"], *iris[1:]])).info
    assert info["feature_names"] == ["400", "410", "420", "430"]


@pytest.mark.parametrize("header", ["colour,size,kind\n", ""])
def test_a_table_of_words_alone(dendra, train, header):
    text = header + "red,big,apple\ngreen,small,pea\nred,small,cherry\ngreen,big,melon\n" * 10
    learnt = train(text, "--epochs", 200).model
    report = json.loads(dendra("eval", learnt, "-", "--json", input=text).stdout)
    assert (report["rows"], report["accuracy"]) == (40, 1)


@pytest.mark.parametrize("ignore", [["sepal_width,Petal_Length"], ["2", "--ignore", "3"]])
def test_ignore_drops_columns(train, iris, ignore):
    info = train(write(iris), "--ignore", *ignore).info
    assert info["feature_names"] == ["sepal_length", "petal_width"]


@pytest.mark.parametrize(
    ("label", "written"),
    [
        *((same, same) for same in ["été", "核", "a, b", 'say "a"', "007", "-1", "+1", "+", "-ve"]),
        ("e\u0301", "é"),
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("\x1b[2Jx\x9b", "\\x1b[2Jx\\x9b"),
    ],
)
def test_labels_stay_text(dendra, train, iris, label, written):
    text = write(each_cell(iris, lambda cell: label if cell == "setosa" else cell))
    learnt = train(text).model
    answers = csv.DictReader(io.StringIO(dendra("predict", learnt, "-", input=text).stdout))
    assert {row["nearest"] for row in answers} - {"versicolor", "virginica"} == {written}
    shown = dendra("eval", learnt, "-", input=text).stdout + dendra("info", learnt).stdout
    assert "unknown" not in shown
    assert not {"\x1b", "\x9b"} & set(shown)


def test_classes_that_are_numbers_are_in_numeric_order(train):
    text = "x,class\n" + "1,10\n5,9\n9,-1\n" * 5
    assert train(text).info["class_names"] == ["-1", "9", "10"]


def test_gaps_are_counted_and_rows_without_a_label_skipped(dendra, train, iris):
    gaps = [[gap, *iris[1][1:]] for gap in ("", "?", "NA", "NaN")]
    result = train(write([*iris, *gaps, [*iris[1][:-1], ""]]))
    assert "missing values: 4" in result.stderr
    assert "no label: 1" in result.stderr
    dead_sensor = [iris[1][0], "", *iris[1][2:]]
    answers = dendra("predict", result.model, "-", input=write([iris[0], *gaps, dead_sensor]))
    assert [line[0] == "," for line in answers.stdout.splitlines()[1:]] == [False] * 4 + [True]
    assert "missing values: 5" in answers.stderr


@pytest.mark.parametrize("run", [1, 30000])
def test_bare_separators_are_a_row_of_gaps(dendra, train, model, iris, tmp_path, run):
    table = tmp_path / "gaps.csv"
    results = []
    for gap in ("NA", ""):
        gaps = [[gap] * 5] * run
        table.write_text(write([iris[0], *gaps, iris[1], *gaps, iris[2], *gaps]))
        results.append(dendra("predict", model, table, "--threads", 5))
        report = json.loads(dendra("eval", model, table, "--json", "--threads", 5).stdout)
        assert (report["rows"], report["unlabelled"]) == (2, 3 * run)
        assert f"missing values: {12 * run}\n" in results[-1].stderr
    assert results[0].stdout.splitlines() == results[1].stdout.splitlines()
    assert "rows 105," in train(write([*iris, *gaps])).stderr


def test_a_blank_line_is_a_gap_in_a_table_of_one_column(dendra, train):
    learnt = train("level,class\n" + "1.5,low\n1.7,low\n8.5,high\n8.9,high\n" * 9).model
    answers = dendra("predict", learnt, "-", input="level\n1.5\n\n8.5\n").stdout.splitlines()
    assert [line.split(",")[0] != "" for line in answers[1:]] == [True, False, True]


def test_a_line_break_in_quotes_is_kept_whole(train):
    text = "x,class\r\n" + '1,"fan\r\noff"\r\n5,on\r\n' * 3
    assert train(text).info["class_names"] == ["fan\r\noff", "on"]


def test_gzip_is_read_and_damage_to_it_is_refused(dendra, model, iris, clean, tmp_path):
    table = tmp_path / "table.csv.gz"
    table.write_bytes(gzip.compress(write(iris).encode()))
    assert dendra("predict", model, table, "--scores").stdout == clean
    assert "rows 105," in dendra("train", table, "-o", tmp_path / "m.json", *QUICK).stderr
    table.write_bytes(table.read_bytes()[:-100])
    assert "cut short" in dendra("train", table, "-o", tmp_path / "m.json", status=1).stderr


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"% pumps\n\n@RELATION pumps\n@attribute a numeric\n@data\n1\n", "ARFF"),
        (b"PK\x03\x04\x14\x00", ".xlsx"),
        (b"\x93NUMPY\x01\x00", ".npy"),
        (b'[{"a": 1, "class": "x"},\n{"a": 2, "class": "y"}]', "JSON"),
    ],
)
def test_other_formats_are_named(dendra, model, tmp_path, content, name):
    (tmp_path / "table").write_bytes(content)
    assert name in dendra("predict", model, tmp_path / "table", status=1).stderr


def test_a_late_bad_row_has_its_line_on_any_thread(dendra, model, iris, tmp_path):
    table = tmp_path / "long.csv"
    table.write_text(write([iris[0], *iris[1:] * 200, [1, "tall", 3, 4, "x"], *iris[1:] * 20]))
    assert "line 21002: 'tall'" in dendra("predict", model, table, "--threads", 3, status=1).stderr


def test_a_number_among_words_is_a_word(dendra, train):
    text = "size,class\n" + "small,a\nlarge,b\n42,c\n" * 10
    learnt = train(text, "--epochs", 200).model
    assert json.loads(dendra("eval", learnt, "-", "--json", input=text).stdout)["accuracy"] == 1


def test_an_unknown_word_is_rejected(dendra, train):
    learnt = train("colour,class\n" + "red,stop\ngreen,go\n" * 10, "--epochs", 200).model
    result = dendra("predict", learnt, "-", input="colour\ngreen\nblue\n")
    assert [line.split(",")[0] for line in result.stdout.splitlines()] == ["class", "go", ""]
    assert "does not know: 1" in result.stderr


def test_truth_is_the_same_in_any_case(dendra, train):
    learnt = train("on,class\n" + "TRUE,TRUE\nFALSE,FALSE\n" * 10, "--epochs", 200).model
    report = dendra("eval", learnt, "-", "--json", input="on,class\ntrue,True\nFalse,false\n")
    assert json.loads(report.stdout)["confusion"] == {"FALSE": {"FALSE": 1}, "TRUE": {"TRUE": 1}}


BAD_ROWS = {
    "1,2,3\n": "line 107: the row has 3 cells, but line 1 has 5",
    "1,2,3,4,5,setosa\n": "line 107: the row has 6 cells",
    "1,tall,3,4,setosa\n": "line 107: 'tall' in column 'sepal_width' is not a number",
    "1,0x10,3,4,setosa\n": "'0x10' in column 'sepal_width' is not a number",
    '1,2,3,4,"setosa\n1,2,3,4,setosa\n': "line 107: a quote",
    "1,2,3,4,set\0osa\n": "line 107: a NUL byte",
    f"1,2,3,4,{'x' * 70000}\n": "line 107: a cell is longer than the limit of 65536",
    "1," * 70000 + "\n": "line 107: more columns than the limit",
}


@pytest.mark.parametrize("row", BAD_ROWS, ids=lambda row: BAD_ROWS[row])
def test_a_bad_row_gets_one_line(dendra, train, model, iris, clean, row):
    trained = train(write(iris) + row, status=1)
    predicted = dendra("predict", model, "-", "--scores", input=write(iris) + row, status=1)
    for result in (trained, predicted):
        assert len(result.stderr.splitlines()) == 1
        assert result.stderr.startswith("dendra: standard input: ")
        assert BAD_ROWS[row] in result.stderr
    assert not trained.model.exists()
    assert predicted.stdout == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b,class\n", "no rows"),
        ("class\nx\ny\n", "a column of features"),
        ("a,a,class\n1,2,x\n3,5,y\n", "'a' is used twice"),
        ("a,class,class\n1,2,x\n3,5,y\n", "more than one column is named 'class'"),
        ("a,b\n1,2,x\n3,5,y\n", "line 2: the row has 3 cells"),
        ("a,b,class\n1,oops,x\n3,5,y\n4,6,y\n", "line 2: 'oops'"),
        ('a,class\n"1,234",x\n"5,678",y\n', "line 2: '1,234' in column 'a' is ambiguous"),
        ("a,b\n" + "".join(f"{i % 7},{i}.5\n" for i in range(30)), "measurements, not classes"),
        ("a,b\n" + "".join(f"{i % 7},{i * i % 97}\n" for i in range(60)), "measurements, not"),
        ("a,b,class\n4.500,2,x\n300,5,y\n".replace(",", ";"), "'4.500' in column 'a' is ambiguous"),
        ("a,b\n" + "".join(f"1,c{i}\n" for i in range(5000)), "limit of 4096"),
        (("1," * 40000 + "x\n") * 2, "limit of 32768"),
    ],
    ids=lambda value: value[:24],
)
def test_a_table_that_cannot_be_learnt_is_refused(train, text, cause):
    assert cause in train(text, status=1).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sepal_length,sepal_width,petal_length\n1,2,3\n", "no column is named 'petal_width'"),
        ("sepal_length,sepal_width,petal_length,PETAL_WIDTH,Petal_width\n1,2,3,4,5\n", "more than"),
        ("1,2,3\n", "no header"),
        ("7,1,2,3,4\n8,1,2,3,4\n", "no header"),
    ],
)
def test_features_are_never_guessed(dendra, model, text, cause):
    result = dendra("predict", model, "-", input=text, status=1)
    assert cause in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_are_refused(dendra, tmp_path, encoding):
    table = tmp_path / "table.csv"
    table.write_text("a,class\n1,été\n2,hiver\n", encoding)
    assert "UTF-8" in dendra("train", table, "-o", tmp_path / "m.json", status=1).stderr


def test_an_endless_line_is_refused(dendra, model):
    assert "limit" in dendra("predict", model, "-", input="7" * (17 << 20), status=1).stderr


def test_threads_never_cut_a_quoted_cell(dendra, model, iris, clean, tmp_path):
    """The notes look like rows, so a cut inside one would add or lose answers."""
    draw = random.Random(1)
    rows = [[*row, "1,2,3,4,x,y\n" * draw.choice([0, 1, 30, 900])] for row in iris[1:] * 12]
    table = tmp_path / "notes.csv"
    table.write_text(write([[*iris[0], "note"], *rows]) + "1,2,3\n")
    result = dendra("predict", model, table, "--scores", "--threads", 5, status=1)
    header, *answers = clean.splitlines()
    assert result.stdout.splitlines() == [header, *answers * 12]
    assert f"line {len(table.read_text().splitlines())}:" in result.stderr
