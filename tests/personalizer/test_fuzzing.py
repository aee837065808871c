"""Arbitrary pages, policies and URLs. tests/benchmarks/fuzzing.py runs the same properties for longer."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import turbohtml
from hypothesis import example, given
from hypothesis import strategies as st

from personalizer.core import codings
from personalizer.core.address_looks import is_safe_to_open, storable_url
from personalizer.core.addresses import page_key, site_of
from personalizer.core.errors import UneditableError
from personalizer.core.page_view import original_url
from personalizer.core.settings import Settings
from personalizer.page import policy
from personalizer.page.cut import render_cut
from personalizer.page.exits import Exits
from personalizer.page.fold import render_fold
from personalizer.page.script import Script
from personalizer.personalize import open_page, personalize
from personalizer.profile.profile import Profile
from tests.support.pages import PROSE, VIEWPORT, menu, section

SCRIPT, ORIGIN = Script(b"0" * 2000, "sha256-ours"), "https://proteus.internal"
TAGS = (
    "html head body title p div nav main h1 h2 ul li table tbody tr td caption colgroup form select option textarea "
    "a b nobr font svg foreignObject math mi template noscript script style iframe frameset plaintext xmp "
    "dialog button image header pre x-y İ"
).split()
ATTRIBUTES = ["", " ", "/", " id=a", ' title="<>"', " hidden", " href=//[", " src=http://[", " width=٣", " role=main"]
PIECES = [
    menu(),
    section("Chess"),
    f"<p>{PROSE * 2}",
    VIEWPORT,
    "<!doctype html>",
    "<!--",
    "-->",
    "<![CDATA[",
    "<?",
    "<",
]
PIECES += ["\r\n", "\r", "\0", "\ufeff", "&", "é", "海", "😀", "<base href=//[>", "<img width=1e999 height=0>"]
PIECES += [
    f"<meta charset={name}>" for name in ("utf-8", "gbk", "sjis", "utf-16", "iso-2022-kr", "x-user-defined", "x")
]
PIECES += ["<meta http-equiv=content-security-policy content=\"default-src 'none'\">"]
tags = st.builds("<{}{}>".format, st.sampled_from(TAGS + [f"/{tag}" for tag in TAGS]), st.sampled_from(ATTRIBUTES))
markup = st.lists(
    (tags | st.sampled_from(PIECES)).map(str.encode)
    | st.sampled_from([b"\x81", b"\x81\x30", b"\xe2", b"\x8f", b"\xff"]),
    max_size=12,
).map(b"".join)
LABELS = ["utf-8", "gb18030", "shift_jis", "big5", "euc-jp", "latin1", "utf-16"]
charsets = st.sampled_from(["", "", "", *LABELS, "é", "a\0"])


def structure(data, charset):
    """What a browser makes of a page, but for what Proteus adds."""
    document = turbohtml.parse(data, encoding=charset if charset in LABELS else None, scripting=True)
    ours = document.select("[data-proteus-ui=script]")
    document.remove("[data-proteus-ui]")
    plain = re.sub(r' data-proteus-\w+="[^"]*"|(?<=<meta)[^>]*content-security-policy[^>]*', "", document.serialize())
    return [script.text for script in ours], document.encoding, plain


@example(b"<p><b>", b"", b"<h2>x</h2><p>" + PROSE.encode() * 2, "utf-8")
@example(b"<noscript><meta charset=utf-8></noscript>", b"", b"", "")
@given(markup, markup, markup, charsets)
def test_a_page_keeps_its_meaning_or_is_refused(head, before, after, charset):
    data = head + before + f"{menu()}<h1>Tides</h1><p>{PROSE * 9}</p>".encode() + after + b"</body>"
    with suppress(UneditableError):
        page = open_page(data, charset, "http://site.example/", Profile())
        Exits.of(page.source, page.outline.url)
        plan = personalize(page.outline, Profile(), Settings(Path())).plan
        folded = render_fold(page, plan, SCRIPT, ORIGIN, {}, sensed=True)
        assert structure(folded, charset) == ([SCRIPT.code.decode()], *structure(data, charset)[1:])
        page = open_page(data, charset, "http://site.example/", Profile(), cut=True)
        plan = personalize(page.outline, Profile(), Settings(Path()), cut=True).plan
        assert PROSE.encode() * 9 in render_cut(page, plan, partial(original_url, page.outline.url))


@given(st.sampled_from(["gzip", "deflate", "br", "zstd"]), st.binary(max_size=200), st.binary(max_size=4), st.data())
def test_a_damaged_coding_is_refused_or_decoded_within_the_limit(coding, body, damage, data):
    packed = codings.encode(body, coding)
    assert codings.decode(packed, coding, 200) == body
    start = data.draw(st.integers(0, len(packed)))
    with suppress(UneditableError):
        assert len(codings.decode(packed[:start] + damage + packed[start + 2 :], coding, 100)) <= 100


NAMES = "default-src script-src Script-Src script-src-elem script-src-attr connect-src style-src sandbox x".split()
NAMES += ["frame-src", "child-src"]
SOURCES = "'none' 'self' * 'unsafe-inline' 'UNSAFE-INLINE' 'nonce-a' 'nonce-' 'nonce-{x}' 'sha256-a=' 'strict-dynamic'"
words = st.sampled_from([*SOURCES.split(), "https:", "a.example", "é", "\v", "\xa0"]) | st.text(max_size=2)
directives = st.builds(
    lambda gap, name, sources: gap + gap.join([name, *sources]),
    st.sampled_from(" \t"),
    st.sampled_from(NAMES),
    st.lists(words, max_size=4),
)
policies = st.lists(st.lists(directives | st.just(""), max_size=5).map(";".join), min_size=1, max_size=2).map(",".join)


def in_force(serialized, *names):
    """The sources of the first of these directives that a policy has, by the steps of the specification."""
    found = {}
    for token in serialized.split(";"):
        if re.fullmatch(r"[\t\n\f\r -~]+", token) and token.split():
            found.setdefault(token.split()[0].lower(), {source.lower() for source in token.split()[1:]} - {"'none'"})
    return next((found[name] for name in (*names, "default-src") if name in found), None)


def runs_any_inline(sources):
    is_strict = any(re.fullmatch(r"'((nonce|sha\d{3})-[\w+/-]+=?=?|strict-dynamic)'", s) for s in sources or ())
    return sources is None or ("'unsafe-inline'" in sources and not is_strict)


@given(policies)
def test_a_policy_gains_our_script_its_reports_and_its_frame_and_nothing_else(header):
    for old, new in zip(header.split(","), policy.allow(header, SCRIPT.hash, ORIGIN).split(","), strict=True):
        for names in (("script-src-elem", "script-src"), ("script-src-attr", "script-src"), ("script-src",)):
            before, after = in_force(old, *names), in_force(new, *names)
            assert runs_any_inline(before) == runs_any_inline(after)
            assert after == before or after == before | {"'sha256-ours'"}
        scripts = in_force(new, "script-src-elem", "script-src")
        assert runs_any_inline(scripts) or "'sha256-ours'" in scripts
        for names in (("connect-src",), ("frame-src", "child-src")):
            before, after = in_force(old, *names), in_force(new, *names)
            assert after is None or "*" in after or ORIGIN in after
            assert after == before or {s for s in before ^ after if s == "'self'" or s[0] != "'"} == {ORIGIN}
        assert in_force(old, "child-src") == in_force(new, "child-src")
        assert in_force(old, "style-src") == in_force(new, "style-src")
        assert policy.forbids_scripts([old]) == policy.forbids_scripts([new])


URL_PIECES = (
    "/ // ? & = # @ : ; % %2F %3F %00 \\ [ ] . .. a.example www. m. ::1 127.0.0.1 80 99999 ٣ é ＠ \ud800 \n".split(" ")
)
URL_PIECES += ["utm_source", "sid", ";jsessionid=", "(S(a))", "index.html", "logout", "id", " "]
url_parts = st.lists(st.sampled_from(URL_PIECES) | st.text(max_size=3), max_size=10).map("".join)
urls = st.builds(
    str.__add__, st.sampled_from(["https://", "HTTP://", "http://a.example/", "http://a.example/?", ""]), url_parts
)


@example("http://a.example/(S(a))@b.example")
@example("http://a.example/#//")
@given(urls)
def test_a_stored_url_is_clean_and_on_the_same_site(url):
    stored = storable_url(url)
    page_key(url)
    assert not is_safe_to_open(url) or stored
    if stored:
        assert storable_url(stored) == stored
        assert site_of(stored) == site_of(url) != ""
        assert not re.search(r"#(?!!?/)|^[^/]*//[^/?#]*@|[\0-\x1f]", stored), "only a route stays of a fragment"
        (stored + page_key(stored) + site_of(stored)).encode()


@given(
    urls,
    st.sampled_from(["?{}", "&{}", "#{}", "/x;{}", "?a=1;{}"]),
    st.sampled_from(["token", "PHPSESSID", "pwd"]),
    st.booleans(),
)
def test_a_named_secret_is_never_stored(url, place, name, is_nested):
    secret = place.format(f"{name}=canary")
    url = f"{url}?next={quote('/a' + secret, safe='')}" if is_nested else url + secret
    assert "canary" not in (storable_url(url) or "")
