"""The built-in lessons as data: each exercise's parts, hints and mistakes.

Each package is one lesson, which its `lesson.py` names. A worker imports a lesson's `harness.py`,
and so this file and the package's `__init__.py`, beside a student's code: none may hold an answer.
"""
