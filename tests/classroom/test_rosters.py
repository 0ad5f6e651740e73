"""Class lists, as people and spreadsheets save them."""

import openpyxl
import pytest

from knncourse.classroom.lms import read_class_list
from knncourse.classroom.students import Student, find_student
from knncourse.errors import CourseError


def read(tmp_path, data):
    (file := tmp_path / "roster.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_class_list(file).students


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n17,A B\n",
        "id,name\n17.0,A B\n",
        "Class list\r\n\r\n ID ; First Name;Last_Name\r\n17;A;B\r\n;;\r\n",
        "sep=;\nid;name\n17;A B\n",
        "学号,姓名\n17,A B\n",
        "Student,ID,SIS Login ID,Section\n    Points Possible,,,\nA B,17,ab,S\n",
        'Student,ID,SIS Login ID,Section\nA B,17,ab,S\n"Student, Test",9,x,S',
        "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\nB,A,17,ab,S\n",
        "Last Name\tFirst Name\tUsername\tStudent ID\nB\tA\t17\t\n",
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#17,B,A,#\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layouts(tmp_path, text, encoding):
    assert [(s.id, s.name) for s in read(tmp_path, text.encode(encoding))] == [("17", "A B")]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "Élève Numéro Un"),
        ("gbk", "学生一"),
        ("cp932", "学生いち"),
        ("ascii", "One, S"),
    ],
)
def test_names_survive(tmp_path, encoding, name):
    others = "".join(f"{number};Student {number}\r\n" for number in range(200))
    text = f"id;name\r\n{others}s1;{name}\r\n"
    assert read(tmp_path, text.encode(encoding))[-1].name == name


def test_a_workbook_keeps_long_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Spring"], [], ["Student ID", "Name"], [202301010101, "Student One"]):
        book.active.append(row)
    book.save(file := tmp_path / "roster.xlsx")
    assert [(s.id, s.name) for s in read_class_list(file).students] == [
        ("202301010101", "Student One")
    ]
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(CourseError, match="damaged"):
        read_class_list(file)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name\nA\n", "needs a column"),
        ("", "needs a column"),
        ("id,name\n", "no students"),
        ("id\na\nA\n", "row 3: the id A is used twice"),
        ("id,name\n,A\n", "row 2: A has no id"),
        ("id,name\n1,A\n2.02301E+11,B\n", "row 3: a spreadsheet has rounded"),
        ("id;lms_id\na;2,02301E+11\n", "row 2: a spreadsheet has rounded"),
        ("id,name,email\ns1,One, S,a@x.org\n", "row 2: there are 4 cells under 3"),
        ("id,name,email\ns1,One, S,\ns2,Two,b@x.org\n", "row 2: 'S' is no email address"),
        ('id,name\ns1,A\ns2,"B\ns3,C\n', "row 3: a quotation mark"),
        ('id,name\ns1,"A\ns2,B"\n', "row 2: a cell runs over"),
    ],
)
def test_what_cannot_be_trusted_is_named(tmp_path, text, words):
    with pytest.raises(CourseError, match=words):
        read(tmp_path, text)


def test_a_worksheet_in_a_language_that_is_not_listed(tmp_path):
    (student,) = read(
        tmp_path,
        "Identyfikator,Imię i nazwisko,Adres,Stan,Ocena,Maks.,Zmiana,Czas pracy,Czas oceny\n"
        'Uczestnik 7,Student One,a@x.org,x,,"10,00",Tak,"sobota, 30 stycznia 2027, 10:00",-\n',
    )
    assert (student.id, student.name, student.participant) == ("a@x.org", "Student One", "7")
    assert student.time.startswith("sobota")


def test_namesakes_in_a_worksheet_without_addresses(tmp_path):
    text = "Identifier,Full name,Grade\nParticipant 1,A B,\nParticipant 2,A B,\nParticipant 3,C,\n"
    assert [student.id for student in read(tmp_path, text)] == ["A_B_1", "A_B_2", "C"]


def test_a_student_is_found_by_any_id(tmp_path):
    text = 'Student,ID,SIS User ID,SIS Login ID,Section\n"One, Student",501,s001,sone,A\n'
    students = [*read(tmp_path, text), Student("x", "A B", "x@x.org"), Student("y", "A B")]
    for label in ("501", "S001", "sone", "student one", "One, Student"):
        assert find_student(students, label).id == "501"
    assert find_student(students, "X@x.org").id == "x"
    with pytest.raises(CourseError, match="could be x or y"):
        find_student(students, "A B")
