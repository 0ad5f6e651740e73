# Makes `nbgrader autograde` run each notebook in a kernel, as it does in any other course.
STOCK_EXECUTE = [
    f"--Autograde.autograde_preprocessors=nbgrader.preprocessors.{name}"
    for name in (
        "Execute",
        "LimitOutput",
        "SaveAutoGrades",
        "AssignLatePenalties",
        "CheckCellMetadata",
    )
]
