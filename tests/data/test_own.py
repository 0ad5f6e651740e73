import pytest

from knncourse.data.own import read_csv
from knncourse.errors import CourseError


def read(tmp_path, contents, features=("b", "a")):
    (tmp_path / "table.csv").write_bytes(contents)
    return read_csv(tmp_path / "table.csv", features, label="kind")


@pytest.mark.parametrize(
    "contents",
    [
        b"a,b,kind\n1,2.5,NA\n3,-4,#07\n",
        b"\xef\xbb\xbfa,b,kind\r\n1,2.5,NA\r\n\r\n3,-4,#07\r\n,,\r\n",
        b'a, b, "kind"\n1, 2.5, NA \n"3", -4e0, "#07"',
        b',kind,note,b,a\n0,NA,"x,\ny",2.5,1\n1,#07,,-4,3\n',
        "a,b,kind\n1,２．５,ＮＡ\n3,-4,#07\n".encode(),
        b"a;b;kind\n1;2,5;NA\n3;-4;#07\n",
        b"a\tb\tkind\n1\t2.5\tNA\n3\t-4\t#07\n",
        b"My survey,,\n,,\nA ,B,Kind\n1,2.5,NA\n3,-4,#07\n",
        "a,b,kind,größe\n1,2.5,NA,é\n3,-4,#07,\n".encode("cp1252"),
        "a\tb\tkind\r\n1\t2.5\tNA\r\n3\t\N{MINUS SIGN}4\t#07\r\n".encode("utf-16"),
    ],
)
def test_files_as_they_are_saved_give_the_same_table(tmp_path, contents):
    points, labels = read(tmp_path, contents)
    assert (points.tolist(), labels.tolist()) == ([[2.5, 1], [-4, 3]], ["NA", "#07"])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "needs a row of column names"),
        (b"a,b,kind\n", "rows of data"),
        (b"1,2,x\n3,4,y\n", "one column called 'b'"),
        (b"a;b;kind\n1;1,250;x\n", "row 2: '1,250' under 'b' can be read in two ways"),
        (b"a;b;kind\n1;2,5;x\n1;2.5;x\n", "row 3: '2.5' under 'b' should be a number such as 1,5"),
        (b"a,b,a,kind\n1,2,3,x\n", "exactly one column called 'a'"),
        (b"a,b,kind\n\n1,2,5,x\n", "row 3: there are 4 cells"),
        (b"a,b,kind\n1,,x\n", "'' under 'b'"),
        (b"a,b,kind\nnan,2,x\n", "'nan' under 'a'"),
        (b"a,b,kind\n1,2,\n", "nothing under 'kind'"),
        (b'a,b,kind\n1,2,"x\n3,4,y\n', "is not closed"),
    ],
)
def test_a_doubtful_file_is_refused(tmp_path, contents, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, contents)


@pytest.mark.parametrize("features", ["ab", [], ["a", "kind"]])
def test_features_are_a_list_without_the_label(tmp_path, features):
    with pytest.raises(CourseError, match="list of column names"):
        read(tmp_path, b"a,b,kind\n1,2,3\n", features)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CourseError, match=r"no file called .*absent\.csv"):
        read_csv(tmp_path / "absent.csv", ["a"], "kind")


@pytest.mark.parametrize(
    ("cells", "decimal", "numbers"),
    [
        (["1,250", "3"], "comma", [1.25, 3]),
        (["1,250", "3"], "point", [1250, 3]),
        (["1,250", "0,5"], None, [1.25, 0.5]),
        (["1,250", "0.5"], None, [1250, 0.5]),
        (["1.250", "2.500"], None, [1.25, 2.5]),
        (["-1.250,5", "1 000"], None, [-1250.5, 1000]),
    ],
)
def test_the_whole_file_decides_what_a_comma_means(tmp_path, cells, decimal, numbers):
    file = tmp_path / "table.csv"
    file.write_text("a;kind\n" + "".join(f"{cell};x\n" for cell in cells))
    assert read_csv(file, ["a"], "kind", decimal)[0][:, 0].tolist() == numbers
