from bs4 import BeautifulSoup

from knncourse.classroom.report.page import write_report
from tests.classroom.conftest import LESSON


def test_the_report_sets_copies_beside_the_solution_and_a_group_counts_once(graded_once, tmp_path):
    write_report(graded_once, [LESSON], tmp_path / "report.html")
    found = BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser").select(
        ".likeness"
    )
    authors = [each.summary.b.text for each in found]
    assert sorted(authors) == ["Student One (s001)", "s002", "s003, s004", "s005"]
    left, right = found[0].select("tr")[1].select("td")
    assert left.mark.text == right.mark.text
