"""An outline as HTML, in what mail clients support: blocks and inline styles.

Many clients drop the style sheet, so it holds only the dark colours.
"""

from html import escape

from imapsort.digest.outline import Outline
from imapsort.digest.sections import MessageLine, PublisherLine, Section

# By class: the property, and its value in light and in dark.
_COLOURS = {
    "page": ("background-color", "#eef0f3", "#111317"),
    "card": ("background-color", "#ffffff", "#1e2128"),
    "alert": ("background-color", "#fdecea", "#3b1f1e"),
    "rule": ("border-color", "#e5e7eb", "#31353f"),
    "ink": ("color", "#16191f", "#eceef2"),
    "soft": ("color", "#5a6270", "#a3abb9"),
    "amber": ("color", "#8f4c00", "#f2b866"),
    "red": ("color", "#a4231a", "#ffaaa1"),
}
_FONT = "-apple-system,BlinkMacSystemFont,'Segoe UI',Roboto,Inter,Helvetica,Arial,sans-serif"
_SMALL = "font-size:13px"
_CARD = "border-radius:12px;overflow:hidden"
_HEADING = "margin:22px 0 0;font-size:16px;font-weight:600"
_WRAP = "word-wrap:break-word;overflow-wrap:anywhere"
_DARK = "".join(f".{name}{{{what}:{dark}!important}}" for name, (what, _, dark) in _COLOURS.items())


def page(outline: Outline) -> str:
    blocks = [
        _text(outline.period, "soft", _SMALL),
        _text(outline.headline, "ink", "margin:2px 0 0;font-size:25px;line-height:1.2", "h1"),
        *(_text(notice, "ink", "margin-top:8px") for notice in outline.notices),
        *map(_section, outline.sections),
        _counts(outline.counts),
        _troubles(outline.troubles) if outline.troubles else "",
        _text(outline.legend, "soft", "margin-top:20px;font-size:12px"),
    ]
    column = _box(
        "\n".join(blocks),
        "ink",
        f"max-width:560px;margin:0 auto;font-family:{_FONT};font-size:15px;line-height:1.4;{_WRAP}",
    )
    # Some clients drop the body's own styles.
    body = _box(_box(column, "page", "padding:20px 14px"), "page", "margin:0", "body")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width,initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n'
        '<meta name="format-detection" content="telephone=no,date=no,address=no,email=no,url=no">\n'
        f"<title>{escape(outline.subject)}</title>\n"
        f"<style>:root{{color-scheme:light dark}}@media (prefers-color-scheme:dark){{{_DARK}}}"
        f"</style></head>\n{body}</html>\n"
    )


def _section(section: Section) -> str:
    rows = [_any_row(row, section) for row in section.rows]
    if section.more:
        rows.append(_text(section.more, "soft", _SMALL))
    padding = f"padding:{11 if section.to_check else 8}px 14px"
    ruled = (
        _box(row, "rule", f"{padding};border-top:1px solid" if number else padding)
        for number, row in enumerate(rows)
    )
    total = _text(f"{section.total:,}", "soft", "font-weight:400", "span")
    title = f"{escape(section.title)}&ensp;{total}"
    return (
        _box(title, "red" if section.is_warning else "ink", _HEADING, "h2")
        + _text(section.advice, "soft", f"margin:1px 0 8px;{_SMALL}")
        + _box("\n".join(ruled), "card", _CARD)
    )


def _any_row(row: MessageLine | PublisherLine, section: Section) -> str:
    if isinstance(row, PublisherLine):
        return _tally(row)
    if section.to_check:
        return _row_to_check(row, "red" if section.is_warning else "amber")
    return _brief_row(row)


def _tally(tally: PublisherLine) -> str:
    new = _text("new", "amber", "", "span") + "&ensp;" if tally.is_new else ""
    return (
        _box(new + tally.count, "soft", f"float:right;padding:1px 0 0 10px;{_SMALL}")
        + (_text(tally.name, "ink", "font-size:14px", "span") + " " if tally.name else "")
        + _text(tally.address, "soft", "font-size:12px", "span")
    )


def _row_to_check(row: MessageLine, colour: str) -> str:
    sender = (_text(each, "soft", "", "span") for each in (row.name, row.address) if each)
    return (
        _box(escape(row.when), "soft", f"float:right;padding:2px 0 0 10px;{_SMALL}")
        + _text(row.subject, "ink", "font-weight:600")
        + _box(" – ".join(sender), "soft", f"clear:both;{_SMALL}")
        + _text(row.why[:1].upper() + row.why[1:], colour, f"margin-top:3px;{_SMALL}")
    )


def _brief_row(row: MessageLine) -> str:
    address = _text(row.address, "soft", "", "span")
    details = f"{address} – {escape(row.why)}" if row.why else address
    return _text(row.subject, "ink", "font-size:14px") + _box(details, "soft", "font-size:12px")


def _counts(counts: list[tuple[str, str]]) -> str:
    cells = "".join(
        _box(
            _text(number, "ink", "font-size:20px;font-weight:600")
            + _text(what, "soft", "font-size:12px"),
            "ink",
            "display:inline-block;padding:4px 9px",
        )
        for number, what in counts
    )
    return _box(cells, "card", f"margin-top:22px;padding:6px 0;text-align:center;{_CARD}")


def _troubles(troubles: list[str]) -> str:
    title = _text("Needs your attention", "red", "margin:0;font-size:16px;font-weight:600", "h2")
    lines = "".join(_text(trouble, "ink", "margin-top:6px;font-size:14px") for trouble in troubles)
    return _box(title + lines, "alert", f"margin-top:14px;padding:12px 14px;{_CARD}")


def _text(text: str, colour: str, style: str, tag: str = "div") -> str:
    """With a direction of its own, so that right-to-left text cannot reorder its neighbours."""
    return _box(escape(text), colour, style, tag, ' dir="auto"')


def _box(html: str, colour: str, style: str, tag: str = "div", attributes: str = "") -> str:
    what, light, _ = _COLOURS[colour]
    styles = ";".join(filter(None, [style, f"{what}:{light}"]))
    return f'<{tag} class="{colour}" style="{styles}"{attributes}>{html}</{tag}>'
