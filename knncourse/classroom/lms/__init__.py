"""Learning systems. Each has one module, which holds all that is known about it."""

from pathlib import Path

from knncourse.classroom.lms.blackboard import Blackboard
from knncourse.classroom.lms.brightspace import Brightspace
from knncourse.classroom.lms.canvas import Canvas
from knncourse.classroom.lms.moodle import Moodle
from knncourse.classroom.lms.plain import Plain
from knncourse.classroom.lms.system import ClassList, System, heading
from knncourse.tables import read_table

PLAIN = Plain()
# In the order in which they are asked whether a download or a table is theirs.
SYSTEMS: dict[str, System] = {
    system.name: system for system in (Moodle(), Brightspace(), Blackboard(), Canvas(), PLAIN)
}


def read_class_list(file: Path) -> ClassList:
    """A roster, or any system's own table of students."""
    ids = {name for system in SYSTEMS.values() for name in system.headings["id"]}
    table = read_table(file, lambda cells: not ids.isdisjoint(map(heading, cells)))
    table = table if table.header else read_table(file)
    system = next(system for system in SYSTEMS.values() if system.wrote(table))
    return ClassList(system.name, table, system.students(table))
