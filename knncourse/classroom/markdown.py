"""Anyone's Markdown as HTML that runs nothing and fetches nothing.

Formulas become MathML, which browsers set by themselves, and HTML stays text.
"""

import html
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

STYLE = Markup("""
.markdown { overflow-wrap: anywhere }
.markdown img { max-width: 100%; background: white }
.markdown pre { white-space: pre-wrap }
.markdown .math { max-width: 100%; contain: paint }
.markdown div.math { overflow-x: auto; padding: 4px 0 }
.markdown th, .markdown td { padding: 2px 8px; border: 1px solid #ccc }
.markdown table { border-collapse: collapse }
""")
"""For the style sheet of a page that puts rendered text in an element of class `markdown`."""

_IMAGE = Markup('<img src="{}" alt="{}">')
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,[A-Za-z0-9+/=\s]+")
# A few nested macros expand to gigabytes.
_DEFINES_A_MACRO = re.compile(r"\\(def|let|(re)?new[a-z]+|providecommand|Declare[A-Za-z]+)\b")
# Not `href`, `style`, `class` or `id`, which LaTeX can set too.
_LAYOUT = re.compile(
    r"accent(under)?|column\w+|depth|display(style)?|fence|form|height|largeop|linethickness"
    r"|[lr]space|math(color|size|variant)|m(ax|in)size|movablelimits|notation|row\w+|scriptlevel"
    r"|separator|stretchy|width"
)


def render(text: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """`attachments` are those of a notebook's cell: by name, then by type, in base 64."""
    pictures = _pictures(attachments or {})
    page = Markup(_parser().render(text, {"pictures": pictures}))
    # An <img> tag stays text like all HTML, but the picture that it names is shown below.
    named = (data for address, data in pictures.items() if address in unquote(text))
    return page + Markup().join(
        _IMAGE.format(data, "") for data in filter(_PICTURE.fullmatch, named)
    )


def render_line(text: str) -> Markup:
    """The same without paragraphs, for a label or an item of a list."""
    return Markup(_parser().renderInline(text, {"pictures": {}}))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default")  # Unlike the default preset, this one escapes HTML.
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_open", _link)
    return parser


def _formula(latex: str, options: dict[str, Any]) -> str:
    as_typed = Markup("<code>${}$</code>").format(latex)
    if _DEFINES_A_MACRO.search(latex):
        return as_typed
    try:
        # Its `convert` unescapes what it writes, which would let HTML through in a \text{}.
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        for element in math.iter():
            element.text = element.text and html.unescape(element.text)
            element.attrib = {key: to for key, to in element.items() if _LAYOUT.fullmatch(key)}
        return tostring(math, encoding="unicode", method="html")
    except Exception:  # It has no one kind of error for LaTeX that it cannot read.
        return as_typed


def _pictures(attachments: Mapping[str, Any]) -> dict[str, str]:
    return {
        f"attachment:{name}": f"data:{kind};base64,{data}"
        for name, forms in attachments.items()
        if isinstance(forms, dict)
        for kind, parts in forms.items()
        if (data := "".join(map(str, parts)) if isinstance(parts, list) else parts)
    }


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    address, label = unquote(str(tokens[index].attrs["src"])), tokens[index].content
    # Taken out, so that a page grows no larger than the notebook, however often one is named.
    data = env["pictures"].pop(address, address)
    if _PICTURE.fullmatch(data):
        return _IMAGE.format(data, label)
    return Markup("<em>[A picture that is not shown: {}]</em>").format(address[:200])


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    tokens[index].attrs |= {"target": "_blank", "rel": "noreferrer"}
    return str(renderer.renderToken(tokens, index, options, env))
