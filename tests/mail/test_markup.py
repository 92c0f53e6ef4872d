"""HTML is read as a person sees it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imapsort.mail import disguises
from imapsort.mail.message import Message
from imapsort.mail.reader import MAX_LINKS, read


def page(html):
    return read(f"From: a@shop.example\r\nContent-Type: text/html\r\n\r\n{html}".encode()).message


HIDING = [
    *("display:none", "DISPLAY : NONE !important;display:block", "display:/**/none"),
    *("display:\\6e one", "display:none;display:nonsense"),
    *("visibility:hidden", "visibility: collapse", "content-visibility:hidden"),
    *("font-size:0", "font-size:1px", "font-size:.5pt", "font-size:0.01em", "font-size:2%"),
    *("font:0/0 a", "font:bold 700 1px Arial", "font-size:calc(0px)"),
    *("opacity:0", "opacity:.01", "opacity:3%", "filter:opacity(0)", "transform:scale(0)"),
    *("max-height:0;overflow:hidden", "width:1px;height:1px;overflow:hidden"),
    *("position:absolute;left:-9999px", "position:fixed;top:-100em", "text-indent:-9999px"),
    *("margin-left:-5000px", "margin:0 0 0 -5000px", "transform:translate(0, -9999px)"),
    *("position:absolute;clip:rect(0, 0, 0, 0)", "clip-path:inset(100%)"),
    *("color:transparent", "color:#FFF", "color:white", "color:rgb(250, 250, 250)"),
    *("color:rgba(0,0,0,0)", "color:#0000", "color:hsl(0,0%,100%)", "color:navy;background:navy"),
    "padding:0;" * 300 + "display:none",
]
HARMLESS = [
    *("display:none;display:block", "font-size:0;font-size:12px", "font-size:8px", "opacity:.6"),
    *("font-size:.8em", "font-size:1rem", "font:400 14px/0 Arial", "height:0", "line-height:0"),
    *("overflow:hidden;height:1em;width:100%", "left:-9999px", "margin:-10px auto", "zoom:0%"),
    *("color:#ccc", "color:#fff;background-color:#06c", "color:#fff;background:url(a.png)"),
    *("mso-hide:all", "background:transparent", "border-width:0;overflow:hidden"),
]


@pytest.mark.parametrize(
    "layout",
    [
        "<div style='{}'>padding <b>more</b></div>",
        "<style>p, .Pad {{ {} }}</style><div class='a Pad'>padding</div>",
    ],
)
@pytest.mark.parametrize("style", HIDING + HARMLESS, ids=lambda style: style[-50:])
def test_styles_that_hide_text_and_their_harmless_kin(layout, style):
    assert ("padding" in page("prize" + layout.format(style)).text) == (style in HARMLESS)


@pytest.mark.parametrize(
    "html",
    [
        "<title>padding</title>",
        "<p style='display:&#110;one'>padding</p>",
        "<template>padding</template><iframe>padding</iframe><noembed>padding</noembed>",
        "<svg><desc>padding</desc></svg><dialog>padding</dialog><p hidden>padding</p>",
        "<style>#a{display:none}</style><p id=a>padding</p>",
        "<style>span{opacity:0}</style><span>padding</span>",
        "<style><!-- @import 'x'; P.a{opacity:0} --></style><p class=a>padding</p>",
        "<style>.a{display:none!important}</style><p class=a style=display:block>padding</p>",
        "<style>#a{display:none} .a{display:block}</style><p class=a id=a>padding</p>",
        "<style>@media screen{.a{display:none}}</style><p class=a>padding</p>",
        "<div style=font-size:0><p style=font-size:200%>padding</p></div>",
        "<div style=display:none><p style=display:block>padding</p></div>",
        "<font color=#ffffff>padding</font>",
        "<table bgcolor=112233><td><font color=#112233>padding</font></table>",
    ],
)
def test_padding_is_not_read(html):
    assert page(f"{html}<div>prize</div>").text == "prize"


@pytest.mark.parametrize(
    "html",
    [
        "<div style=font-size:0>gap<div style=font-size:14px>news</div></div>",
        "<style>.a{font-size:14px}</style><div style=font-size:0>gap<p class=a>news</p></div>",
        "<style>.a p{font-size:14px}</style><div class=a style=font-size:0>gap<p>news</p></div>",
        "<div style=font-size:0>gap<font size=2>news</font></div>",
        "<div style=visibility:hidden>gap<p style=visibility:visible>news</p></div>",
        "<style>@media (max-width:600px){.a{display:none}}</style><p class=a>news</p>",
        "<style>.a{display:none}@media (max-width:600px){.a{display:block!important}}</style>"
        "<p class=a>news</p>",
        "<style media=print>p{display:none}</style><p>news</p>",
        "<style>@media (prefers-color-scheme:dark){p{color:#fff}}</style><p>news</p>",
        "<style>@keyframes a{p{opacity:0}} p:hover, .b p, p::after{opacity:0}</style><p>news</p>",
        "<style>.a{display:none}</style><p class=a style=display:block>news</p>",
        "<style>.a td{background:#000}</style><table class=a><td style=color:#fff>news</table>",
        "<table bgcolor=black><td><p style=color:white>news</p></table>",
        "<table background=a.png><td><p style=color:white>news</p></table>",
        "<p style=color:white>gap<a href=x>news</a></p>",
    ],
)
def test_the_ways_of_newsletters_hide_nothing_that_shows(html):
    assert page(f"{html}<div>today</div>").text == "news today"


def test_hidden_letters_do_not_break_up_a_word():
    assert page("V<span style=font-size:0>x y</span>ia<p hidden>z</p>gra").text == "Viagra"


def test_a_large_page_reads_like_a_small_one():
    html = "<a href=https://a.example/><b>pri</b>ze</a><font color=white>padding</font>"

    assert page("<p title=filler></p>" * 1000 + html) == page(html)


@pytest.mark.parametrize(
    ("hidden", "shown", "expected"),
    [
        ("A preview line. " + "&zwnj;&nbsp;" * 500, "news", set()),
        ("padding " * 100, "news " * 300, {disguises.HIDDEN_TEXT}),
        ("padding " * 100, "prize", {disguises.HIDDEN_TEXT, disguises.MOSTLY_HIDDEN_TEXT}),
    ],
    ids=["preview", "much", "most"],
)
def test_much_hidden_text_is_a_trait(hidden, shown, expected):
    assert set(page(f"<p hidden>{hidden}</p>{shown}").traits) - {"part text/html"} == expected


ANOTHER = {disguises.LINK_NAMES_ANOTHER_SITE}
THIRD = ANOTHER | {disguises.LINK_NAMES_A_THIRD_SITE}


@pytest.mark.parametrize(
    ("target", "label", "expected"),
    [
        ("https://bad.example/", "https://<b>bank</b>.example/login", THIRD),
        ("https://bad.example/", "Sign in at www.bank.example today", THIRD),
        ("https://bank.co.uk@bad.example/", "Bank.co.uk", THIRD),
        ("https://clicks.example/", "www.shop.example", ANOTHER),
        ("https://login.bank.example/", "www.bank.example", set()),
        ("https://files.example/", "bill.pdf", set()),
        ("https://files.example/", "Version 1.2", set()),
        ("mailto:a@b.example", "www.bank.example", set()),
    ],
)
def test_a_link_that_names_another_site_is_a_trait(target, label, expected):
    assert set(page(f"<a href='{target}'>{label}</a>").traits) - {"part text/html"} == expected


def test_anchors_are_told_from_images_and_hidden_ones_are_left_out():
    message = page(
        "<a href=https://a.example/><img src=https://b.example/b.png></a>"
        "<a href=https://c.example/></a><a href=https://d.example/ style=font-size:0>padding</a>"
    )

    assert (message.anchors, message.images) == (
        ("https://a.example/",),
        ("https://b.example/b.png",),
    )


def test_many_links_to_one_host_do_not_crowd_out_another():
    links = [f"https://good.example/{number}" for number in range(100)] + ["https://bad.example/"]
    message = page("".join(f"<a href={link}>x</a><img src={link}.png>" for link in links))

    assert len(message.links) == MAX_LINKS
    assert "https://bad.example/" in message.anchors
    assert "https://bad.example/.png" in message.images


PIECES = [
    *"{ } ; : , ( ) [ ] > + ~ * . # ! @ \\ /* */ ' - 0 1e9 .5 % px em a p é".split(),
    *"<style> </style> <p <a <font <table> <td <svg> <body <frameset> <template> </p>".split(),
    *(" ", " style='", "'>", " class=a", " hidden", " href", " color=", " bgcolor", " media"),
    *"@media not (min-width: color: rgb( hsl( font: opacity: transform: scale( translate(".split(),
    "9" * 400,
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.sampled_from(["", "<style>", "<p style='"]), st.lists(st.sampled_from(PIECES), max_size=30)
)
def test_any_markup_can_be_read(opening, pieces):
    message = page(opening + "".join(pieces) + "'></style><p class=a>prize")

    assert message.text == " ".join(message.text.split())
    assert Message.from_excerpt(message.to_excerpt()) == message
