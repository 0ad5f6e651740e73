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
        (b"a;b;kind\n1;2;x\n", "Split at its commas"),
        (b"a,b,a,kind\n1,2,3,x\n", "exactly one column called 'a'"),
        (b"a,b,kind\n\n1,2,5,x\n", "Row 3 .* has 4 cells"),
        (b'a,b,kind\n1,"2,5",x\n', "Row 2 .* '2,5' under 'b'"),
        (b"a,b,kind\n1,,x\n", "'' under 'b'"),
        (b"a,b,kind\nnan,2,x\n", "'nan' under 'a'"),
        (b"a,b,kind\n1,2,\n", "nothing under 'kind'"),
        (b'a,b,kind\n1,2,"x\n3,4,y\n', "is not CSV"),
        ("a,b,kind\n1,2,rosé\n".encode("cp1252"), "UTF-8"),
        ("a,b,kind\n1,2,x\n".encode("utf-16"), "UTF-8"),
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
    with pytest.raises(CourseError, match=r"absent\.csv cannot be read"):
        read_csv(tmp_path / "absent.csv", ["a"], "kind")
