import shutil

import pytest
from typer.testing import CliRunner

from knncourse import reference
from knncourse.build import generated_files
from knncourse.cli import app


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The sources alone, so that what a student did in this clone does not matter."""
    shutil.copytree(
        reference.SOLUTIONS, tmp_path / "solutions", ignore=shutil.ignore_patterns("__pycache__")
    )
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(reference, "SOLUTIONS", tmp_path / "solutions")
    monkeypatch.setattr(generated_files, "ROOT", tmp_path)
    monkeypatch.setattr(generated_files, "RECORD", tmp_path / "solutions/generated.sha256")
    generated_files.build()
    return tmp_path


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def test_build_updates_untouched_files_and_keeps_work(clone):
    assert generated_files.drift() == []
    for command in (["build"], ["build", "--check"]):
        assert CliRunner().invoke(app, command).output == "The generated files are up to date.\n"
    append(clone / "solutions/knnlib/validation.py", "# new\n")
    append(clone / "solutions/knnlib/distances.py", "# new\n")
    append(clone / "knnlib/distances.py", "# mine\n")
    append(clone / "notebooks/01_distances.ipynb", " ")
    assert "knnlib/validation.py" in generated_files.drift()

    worked_in = ["knnlib/distances.py", "notebooks/01_distances.ipynb"]
    assert generated_files.build() == (["knnlib/validation.py"], worked_in)
    assert (clone / "knnlib/distances.py").read_text().endswith("# mine\n")

    append(clone / "solutions/lessons/01_distances.md", "\nOne more line.\n")
    assert generated_files.drift() == ["solutions/notebooks/01_distances.ipynb"]
