from knncourse.checks.scan import k_smallest, linear_scan, scan_one
from knncourse.judge import Lesson

LESSON = Lesson(
    name="02_linear_scan",
    title="The linear scan",
    module="knnlib.scan",
    exercises=(scan_one.EXERCISE, k_smallest.EXERCISE, linear_scan.EXERCISE),
)
