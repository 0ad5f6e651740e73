"""nbgrader's settings for a course folder. Every `nbgrader_config.py` calls `configure`."""

from pathlib import Path

from traitlets.config import Config

from knncourse.classroom.collect.inbound import Collect
from knncourse.classroom.grading.hooks import overrides
from knncourse.classroom.grading.hooks.autograde import RebuildingExporter, RunChecks
from knncourse.classroom.grading.hooks.export import ExportGrades
from knncourse.classroom.lms.exchange import ReleaseFeedback


def configure(c: Config, root: Path) -> None:
    c.CourseDirectory.root = str(root.resolve())
    c.Autograde.exporter_class = RebuildingExporter
    c.Autograde.autograde_preprocessors = [RunChecks]
    c.Execute.timeout = 300
    c.ExportApp.plugin_class = ExportGrades
    c.ExchangeFactory.collect = Collect
    c.ExchangeFactory.release_feedback = ReleaseFeedback
    overrides.install()
