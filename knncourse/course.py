"""The course that is handed to the judge."""

import importlib
import pkgutil
from functools import cache

from knncourse import checks, reference
from knncourse.judge import Course

READY_MADE = (
    *("scipy.spatial", "scipy.cluster", "scipy.stats.mode", "scipy.stats.zscore"),
    *("sklearn.neighbors", "sklearn.metrics", "sklearn.preprocessing", "sklearn.model_selection"),
    *("sklearn.decomposition", "sklearn.cluster", "sklearn.feature_extraction"),
    *("sklearn.utils.class_weight", "sklearn.utils.extmath", "mlxtend.preprocessing"),
    *("faiss", "pykdtree", "hnswlib", "annoy", "torch.cdist"),
    *("knncourse.checks", "knncourse.geometry", "knncourse.reference"),
)


@cache
def built_in() -> Course:
    """Each package in `knncourse.checks` is one lesson."""
    packages = [found.name for found in pkgutil.iter_modules(checks.__path__) if found.ispkg]
    modules = [importlib.import_module(f"{checks.__name__}.{name}.lesson") for name in packages]
    lessons = sorted((module.LESSON for module in modules), key=lambda lesson: lesson.name)
    library = {file: reference.read(file) for file in reference.library_files()}
    return Course(tuple(lessons), library, READY_MADE)
