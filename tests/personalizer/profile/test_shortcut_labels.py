import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personalizer.core.addresses import page_key
from personalizer.history.records import Step
from personalizer.profile.profile import Profile
from personalizer.profile.shortcut_labels import LONGEST_LABEL, shortcut_labels, url_of
from tests.support.histories import SITE


def known(pages):
    """From each path's title, heading and the texts of links to it."""
    profile = Profile()
    for path, (title, heading, *anchors) in pages.items():
        profile.navigation.take_pages([(page_key(SITE + path), SITE + path, title, heading)])
        profile.navigation.take_visits([(SITE + path, 0.0, "", None, anchor, None, Step.FIRST) for anchor in anchors])
    return profile


def texts(profile, *paths):
    return shortcut_labels(profile, [page_key(SITE + path) for path in paths])


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("{} | Harbour City Transit", ""),
        ("Harbour City Transit - {}", ""),
        ("Harbour City Transit: {}", "Harbour City Transit"),
        ("{} at Harbour City Transit", ""),
        ("Harbour City Transit", "{}"),
    ],
)
def test_what_all_pages_share_is_dropped(title, heading):
    topics = ["Night buses", "Fares", "Lost property", "Ferries", "Contact"]
    profile = known({f"/{n}": (title.format(topic), heading.format(topic)) for n, topic in enumerate(topics)})
    assert texts(profile, "/0", "/1") == topics[:2]


def test_a_telling_link_beats_an_empty_title_and_an_empty_link_does_not():
    pages = {f"/p/{n}": ("Portal", "Welcome", "Read more") for n in range(5)}
    profile = known(pages | {"/p/7": ("Portal", "Welcome", "Exam results", "click here"), "/dates": pages["/p/1"]})
    assert texts(profile, "/p/7", "/dates") == ["Exam results", "Dates"]


def test_a_long_name_keeps_its_most_telling_words():
    lead = "Frequently asked questions and answers about"
    pages = {f"/{n}": (f"{lead} {topic}", "") for n, topic in enumerate(["parking permits", "bins", "dogs"])}
    assert texts(known(pages), "/0")[0].endswith("about parking permits")


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (("#20 - Let tests wait - lantern - Forge", "", "#20"), "Let tests wait"),
        (
            ("re — Regular expression operations — Python", "re — Regular expression operations", "re"),
            "Regular expression operations",
        ),
        (("€ 12 | Blue kettle", "€", "12.00"), "Blue kettle"),
        (("", "", "Order history"), "Order history"),
        (("", "", "Mar 6, 2024"), "Orders"),
    ],
)
def test_words_beat_numbers_signs_and_codes(names, text):
    assert texts(known({"/accounts/orders/": names}), "/accounts/orders/") == [text]


@pytest.mark.parametrize(
    ("path", "names", "text"),
    [
        ("/ann/kiln/src/main/docs/usage.md", ("kiln/docs/usage.md at main - kiln - Forge", ""), "usage.md"),
        ("/wiki/TCP/IP", ("TCP/IP - Wiki", "TCP/IP"), "TCP/IP"),
        ("/guide/offline", ("Offline Mode | Kiln", "Offline Mode experimental"), "Offline Mode"),
        ("/guide/sync", ("Sync | Kiln", "Sync Beta", "Sync"), "Sync"),
        ("/p/3", ("Orders | Shop", "Orders on hold"), "Orders on hold"),
        ("/p/4", ("Site.example: Garden chairs", ""), "Garden chairs"),
        ("/p/5", ("", "", "Learn more about night buses"), "Night buses"),
        ("/laws/harbour-dues", ("", "", "More info"), "Harbour dues"),
    ],
)
def test_a_label_is_the_pages_own_name_and_no_more(path, names, text):
    assert texts(known({path: names}), path) == [text]


def test_files_of_one_name_are_told_apart_by_their_folders():
    pages = {f"/kiln/{folder}/notes.md": (f"kiln/{folder}/notes.md at main", "") for folder in ("docs", "tests")}
    first, second = texts(known(pages), *pages)
    assert "docs" in first[:14] and "tests" in second[:14]


def test_views_of_one_page_keep_its_name():
    views = {f"/log?days={n}": ("Recent changes | Wiki", "Recent changes", "Show" * (n == 7)) for n in (1, 3, 7)}
    others = {f"/{name}": (f"{name} | Wiki", name) for name in ("Tides", "Ferries")}
    assert texts(known(views | others), "/log?days=7") == ["Recent changes"]


def test_pages_of_one_name_are_told_apart():
    profile = known({"/billing/overview": ("", "Overview"), "/usage/overview": ("", "Overview")})
    assert texts(profile, "/billing/overview", "/usage/overview") == ["Overview · Billing", "Overview · Usage"]
    assert texts(profile, "/usage/overview") == ["Overview"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/", "Home"),
        ("/wiki/Fr%C3%A9d%C3%A9ric_Chopin", "Frédéric Chopin"),
        ("/shuttle/countdown/index.html", "Countdown"),
        ("/news/rain-ahead-3f9c81d2aa07.html", "Rain ahead"),
        ("/orders/42/", "Order 42"),
        ("/stories/7", "Story 7"),
        ("/addresses/7", "Address 7"),
        ("/news/7", "News 7"),
        ("/status/7", "Status 7"),
        ("/reports/2024", "Reports 2024"),
        ("/#/reference/runtime-api", "Runtime API"),
        ("/guide/css-basics", "CSS basics"),
        ("/bids/detail?key=0e155453-ee60-4712-ac46-20b091d6eabe", "Detail"),
        ("/en-gb/", "Home"),
        ("/en-gb/accounts/order-history/", "Order history"),
        ("/account/savedAddresses.aspx", "Saved Addresses"),
        ("/invoices/view/42", "Invoices view 42"),
        ("/books/hacking_7/?page=2", "Hacking, page 2"),
        ("/forum.php?board=gardening", "Forum gardening"),
    ],
)
def test_an_address_alone_is_readable(path, text):
    assert texts(Profile(), path) == [text]


def test_the_crowd_names_what_the_visitor_has_not_seen():
    profile = Profile()
    profile.crowd = known({"/t": ("Tide tables", "")})
    assert texts(profile, "/t") == ["Tide tables"]
    assert (url_of(profile, "site.example/t"), url_of(profile, "site.example/u")) == (SITE + "/t", None)


def test_the_usual_spelling_is_kept_until_another_takes_over():
    profile = Profile()
    for url, times, kept in [
        (SITE + "/", 9, "/"),
        (SITE + "/index.html", 1, "/"),
        (SITE + "/index.php", 5, "/index.php"),
    ]:
        profile.navigation.take_visits([(url, 0.0, "", None, None, None, Step.FIRST)] * times)
        assert url_of(profile, "site.example/") == SITE + kept


names = st.text(max_size=60) | st.lists(st.sampled_from(["Acme", "|", "the", "7", "x" * 40, "…", "\u202e"])).map(
    " ".join
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(names.map("/{}".format), st.tuples(names, names, names), max_size=6))
def test_names_are_short_distinct_and_plain(pages):
    found = texts(known(pages), *pages)
    assert len({text.casefold() for text in found}) == len(pages)
    assert all(0 < len(text) <= LONGEST_LABEL and not {"\n", "\u202e"} & set(text) for text in found)
