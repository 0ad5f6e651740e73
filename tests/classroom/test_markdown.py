import pytest
from bs4 import BeautifulSoup

from knncourse.classroom.markdown import render, render_line

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def parsed(text, attachments=None):
    return BeautifulSoup(render(text, attachments), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{a_1}{b_1} < \sigma$.",
        "So\n$$\n\\frac{a_1}{b_1} < \\sigma\n$$\nit is.",
        "\\begin{align}\n\\frac{a_1}{b_1} &< \\sigma\n\\end{align}",
    ],
)
def test_a_formula_becomes_mathml(text):
    math = parsed(text).math
    assert math.mfrac.msub
    assert math.text.startswith("a1b1<\N{GREEK SMALL LETTER SIGMA}")


@pytest.mark.parametrize("latex", [r"\frac{", "x^", r"\def\a{xx}\def\b{\a\a}\b", "{" * 5000])
def test_a_formula_that_cannot_be_set_is_shown_as_typed(latex):
    assert parsed(f"${latex}$").code.text == f"${latex}$"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;img src=x onerror=alert(1)&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{x} \class{names}{x}$",
        r'$\color{" onclick="alert(1)}x$',
        "[x](javascript:alert(1))",
        "![x](elsewhere.png)",
        "![x](attachment:page)",
        "![x](attachment:quote)",
    ],
)
def test_nothing_runs_and_nothing_is_fetched(text):
    page = parsed(text, {"page": {"text/html": DOT}, "quote": {"image/png": '" onload="x'}})
    assert not page.select("script, img, [href], [src], [style], [onclick], .names")
    assert page.text.strip()


def test_an_attached_picture_is_in_the_page():
    page = parsed("![a dot](attachment:my%20dot.png)", {"my dot.png": {"image/png": [DOT]}})
    assert page.img.attrs == {"src": f"data:image/png;base64,{DOT}", "alt": "a dot"}


def test_a_line_has_no_paragraph():
    assert render_line("*a* <b>") == "<em>a</em> &lt;b&gt;"


def test_a_picture_named_in_html_is_shown_once_below_the_tag():
    attachments = {name: {"image/png": DOT} for name in ("a.png", "unused.png")}
    page = parsed('<img src="attachment:a.png" width="200">', attachments)
    assert [picture.attrs.keys() for picture in page.select("img")] == [{"src", "alt"}]
    assert 'width="200"' in page.text
