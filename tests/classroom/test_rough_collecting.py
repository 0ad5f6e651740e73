"""No upload affects another, and neither a kill nor a second command loses anything."""

import io
import json
import multiprocessing
import os
import signal
import tarfile
import zipfile

import pytest

from knncourse import reference
from knncourse.classroom import archives
from knncourse.classroom.collect.run import collect
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.origin import Origin
from knncourse.cli.instructor.arguments import here
from tests.classroom.conftest import LESSON, NOTEBOOK, answered
from tests.classroom.downloads import MODULE, placed, take, time_of, version, zipped
from tests.killing import contents, killed_at_every_write
from tests.stored import stored_by_0_1_0


def with_a_damaged_member(name, members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_LZMA) as archive:
        for each, content in ({name: MODULE} | members).items():
            archive.writestr(each, content)
    return data.getvalue()[:70] + bytes(20) + data.getvalue()[90:]


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def test_each_upload_stands_or_falls_alone(course, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 10**6)

    def work(tag, **others):
        return {LESSON.file: version(tag)} | others

    stubs = {LESSON.file: reference.stubbed(LESSON.file)}
    outcome = take(
        course,
        {
            "lzma.zip": with_a_damaged_member(LESSON.file, {"old.py": version("old")}),
            "scratch.zip": with_a_damaged_member("scratch.py", work("scratch")),
            "long.zip": zipped(work("long") | {f"knnlib/{'x' * 300}.py": ""}),
            "clash.zip": zipped(work("clash") | {"knnlib/a.py": "", "knnlib/a.py/b.py": ""}),
            "solutions.zip": zipped({f"solutions/{LESSON.file}": version("solutions")}),
            "beside.zip": zipped(stubs | {f"solutions/{LESSON.file}": version("beside")}),
            "clone.zip": zipped(
                {f"solutions/{LESSON.file}": version("published"), "knncourse/__init__.py": ""}
            ),
            "data.zip": zipped(work("data") | {"data/mnist.zip": "PK", "big.zip": "0" * 2 * 10**6}),
            "tar.tar.gz": tarred({f"./hw/{LESSON.file}": version("tar"), "hw/z.txt": "z"}),
            "cut.tgz": tarred(work("cut"))[:-300],
            "seven.7z": "7z",
            "renamed.zip": "Rar!",
            "misnamed.rar": zipped(work("misnamed")),
            "again/hw.tar-1.gz": tarred(work("again")),
            "rar/work.RAR": "Rar!",
            "学" * 99 + ".py": version("wide"),
        },
    )
    tags = ["scratch", "long", "clash", "solutions", "beside", "data", "tar", "misnamed", "again"]
    assert placed(course) == {tag: tag for tag in tags} | {"学" * 85: "wide"}
    reasons = {
        "lzma": "damaged",
        "clone": "neither",
        "cut": "damaged",
        "seven": ".7z",
        "rar": ".rar",
        "renamed": "is a .rar",
    }
    assert outcome.unplaced.keys() == reasons.keys()
    assert all(words in outcome.unplaced[name] for name, words in reasons.items())
    assert "mnist.zip is damaged" in str(Origin.load(course.submitted("data", LESSON)).notes)


def test_an_unclear_time_holds_up_one_student(course):
    table = "id,submitted\na,01/02/2027 10:00\nb,2027-02-01 10:00\n"
    outcome = take(course, {"a.py": MODULE, "b.py": MODULE}, table)
    assert (list(outcome.placed), "not clear" in outcome.unplaced["a"]) == (["b"], True)
    take(course, {"a.py": MODULE}, table + "c,1/30/2027 10:00\n", zone="UTC")
    assert time_of(course, "a") == "2027-01-02 10:00:00 UTC", "c's date shows how to read it"


def test_one_old_file_does_not_date_the_others_to_the_copy(course):
    take(course, {f"{name}.py": MODULE for name in "abc"}, times={"a.py": (2020, 1, 1, 0, 0, 0)})
    assert time_of(course, "b") is None


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["学生甲", "学生乙", "学生丙"]),
        ("cp437", ["Élève_Un", "Schüler"]),
        ("utf-8", ["é", "学"]),
    ],
)
def test_names_in_a_zip_that_does_not_give_its_encoding(course, encoding, names):
    raw = [name.encode(encoding) for name in names]
    masks = [bytes([ord("Q") + n]) * len(name) + b"/distances" for n, name in enumerate(raw)]
    data = zipped({f"{mask.decode()}.py": version("x") for mask in masks})
    for mask, name in zip(masks, raw, strict=True):
        data = data.replace(mask, name + b"/distances")
    (course.root / "all.zip").write_bytes(data)
    assert list(collect(course, LESSON, course.root / "all.zip").placed) == names


def test_one_odd_name_does_not_garble_the_others(course, tmp_path):
    for name in ("Élève", "b"):
        (folder := tmp_path / "all" / name).mkdir(parents=True)
        (folder / "distances.py").write_text(MODULE, "utf-8")
    try:
        (folder / os.fsdecode("作业.txt".encode("gbk"))).touch()
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode")
    assert set(collect(course, LESSON, tmp_path / "all").placed) == {"Élève", "b"}


def test_collect_killed_at_every_write(course, tmp_path, monkeypatch):
    take(
        course,
        {"a_1_10_w.zip": zipped({LESSON.file: MODULE, NOTEBOOK: json.dumps(answered(course))})},
    )
    (download := tmp_path / "second.zip").write_bytes(
        zipped({"a_1_20_distances.py": version("second")})
    )

    def work_in(root):
        return {part: contents(root / part) for part in ("submitted", "superseded", "lms")}

    copies = killed_at_every_write(course.root, lambda: collect(course, LESSON, download))
    assert b"Weight decides" in work_in(course.root)["submitted"][f"1/{LESSON.name}/{NOTEBOOK}"]
    assert any(not (copy / "submitted/1" / LESSON.name).exists() for copy in copies)
    for copy in copies:
        monkeypatch.chdir(copy)
        assert "Weight decides" in (here().submitted("1", LESSON) / NOTEBOOK).read_text("utf-8")
        collect(ClassFolder.open(copy), LESSON, download)
        assert work_in(copy) == work_in(course.root)
        assert not (copy / ".incoming").exists()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_second_command_says_who_it_waits_for_and_a_kill_frees_the_folder(course, monkeypatch):
    processes = multiprocessing.get_context("fork")
    is_held = processes.Event()

    def hold():
        with course.locked("class grade"):
            is_held.set()
            signal.pause()

    class KillsTheHolder(io.StringIO):
        def flush(self):
            holder.kill()

    (holder := processes.Process(target=hold, daemon=True)).start()
    assert is_held.wait(60)
    monkeypatch.setattr("sys.stderr", said := KillsTheHolder())
    assert take(course, {"a.py": MODULE}).placed == {"a": "new"}
    assert f"Waiting for `class grade` (process {holder.pid}," in said.getvalue()


def test_origins_stored_by_the_first_release_load(tmp_path):
    files = list(stored_by_0_1_0("knn101", tmp_path).rglob("origin.json"))
    assert files
    for file in files:
        stored = json.loads(file.read_bytes())
        Origin.load(file.parent).save(file.parent)
        assert json.loads(file.read_bytes()).items() >= stored.items()


@pytest.mark.parametrize("created", ["0001-01-01T00:00:00+14:00", "yesterday", [2027]])
def test_a_damaged_manifest_costs_no_work(course, created):
    manifest = {"format": 1, "lesson": LESSON.name, "version": {"a": 1}, "created": created}
    upload = zipped({LESSON.file: MODULE, "submission.json": json.dumps(manifest)})
    origin = take(course, {"a.zip": upload, "b.py": MODULE}).origins["a"]
    assert (origin.time, origin.version) == (None, None)
