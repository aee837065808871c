"""What is stored, and what a site can learn."""

import json
import re
import stat
from contextlib import closing

from personalizer.history.store import Store
from personalizer.history.visitors import add_visitor
from tests.support.edits import earn_shortcut, open_fold
from tests.support.origin import Origin, Reply, eventually
from tests.support.pages import article, script_data, shortcuts_in, trail_site
from tests.support.proxy import DESKTOP

REPORT = "https://proteus.internal/report"


def all_that_is_stored(proxy, site):
    """Every byte in the data folder, once all that came before a last visit has been written."""
    site.pages["/last"] = article("Lastpage")
    proxy.get(site.url("/last"))
    eventually(lambda: "/last" in proxy.visits(site))
    stored = b"".join(path.read_bytes() for path in proxy.home.rglob("*") if path.is_file()).lower()
    assert site.url("/last").encode() in stored
    return stored


def test_no_secret_and_no_running_text_is_stored(proxy, site, desktop):
    forms = """<form action="/find"><input name="town"><input type="hidden" name="h" value="canaryhidden"></form>
        <form method="post" action="/send"><input name="note" value="canaryfilled"><textarea>canarydraft</textarea>
        <button>Send</button></form><div contenteditable><p>canaryletter</p></div>
        <p>The walrus owes eleven pounds.</p>"""
    page = article(before="").replace("</h1>", "</h1>" + forms)
    site.pages |= {"/": Reply(page, {"Set-Cookie": "id=canarycookie"}), "/find": article("canarytyped")}
    site.pages |= {"/send": article("canaryposted"), "/a": article()}
    desktop.goto(site.url("/?utm_source=canarytracker#canaryfragment"))
    desktop.locator("[name=town]").fill("canarytyped")
    desktop.keyboard.press("Enter")
    desktop.wait_for_url("**/find*")
    desktop.goto(site.url())
    desktop.evaluate("history.pushState(null, '', '/a?token=canarypushed')")
    desktop.locator("[name=note]").fill("canaryposted")
    desktop.get_by_text("Send").click()
    desktop.wait_for_url("**/send")
    secrets = {"authorization": "Bearer canarybearer", "referer": site.url("/?key=canaryreferrer")}
    for path in ("/a", "/a?access_token=canarytoken", "/a;jsessionid=canarysession"):
        proxy.get(site.url(path), DESKTOP | secrets)

    stored = all_that_is_stored(proxy, site)
    assert re.findall(rb"canary[a-z]+", stored) == []
    assert b"walrus owes" not in stored
    assert b"the tide comes in twice" not in stored


def test_a_page_with_a_password_or_card_field_is_neither_edited_nor_mined(proxy, site):
    fields = ['<input type="PASSWORD" name="p">', '<input autocomplete="cc-number">', '<input name="cardNumber">']
    for number, field in enumerate(fields):
        site.pages[f"/{number}"] = page = article("canarytitle", after=f"<form><input name=u>{field}</form>")
        assert proxy.get(site.url(f"/{number}")).text == page
        # Until its script says that the field stays hidden.
        site.pages[f"/hidden/{number}"] = page.replace("<form>", "<form class=modal>")
        proxy.get(site.url(f"/hidden/{number}"))
    site.pages["/in"] = article()
    proxy.get(site.url("/in?u=canaryuser&p=canarypass"), DESKTOP | {"referer": site.url("/0")})
    assert re.findall(rb"canary[a-z]+", all_that_is_stored(proxy, site)) == []


def test_the_data_folder_and_all_that_is_secret_in_it_are_the_owners_alone(proxy):
    files = [path for path in proxy.home.rglob("*") if path.is_file()]
    secret = [path for path in files if "history" in path.name or b"PRIVATE KEY" in path.read_bytes()]
    assert len(secret) >= 2
    assert [path.name for path in [proxy.home, *secret] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_page_holds_only_this_visitors_data_about_this_site(proxy, site, authority):
    site.pages["/"] = article()
    with closing(Store(proxy.home)) as store:
        guest = (f"guest{site.port}", add_visitor(store, f"guest{site.port}"))
    with closing(Origin(authority)) as other:
        elsewhere = trail_site(other, ("/", "/clinic", "/results"))
        proxy.walk([site.url(), *elsewhere], passes=4, auth=guest)
        earn_shortcut(proxy, site)
        mine, theirs = proxy.get(site.url()), proxy.get(site.url(), auth=guest)
        eventually(lambda: shortcuts_in(proxy.get(other.url(), auth=guest).text))
    assert site.url("/goal") in shortcuts_in(mine.text)
    for unseen in ("/goal", other.host, "clinic", *guest):
        assert unseen not in theirs.text + str(theirs.headers)


def test_nothing_in_a_page_or_a_request_links_the_visitor_across_sites(proxy, site, plain_site):
    """Two visitors with no history get the same bytes but for the ticket, and no two tickets have a part in common."""
    with closing(Store(proxy.home)) as store:
        guest = (f"other{site.port}", add_visitor(store, f"other{site.port}"))
    site.pages["/"] = plain_site.pages["/"] = article()
    responses = [proxy.get(origin.url(), auth=auth) for origin in (site, plain_site) for auth in (None, guest)]
    tickets = [script_data(response.text)["ticket"] for response in responses]
    without_tickets = [response.text.replace(ticket, "") for response, ticket in zip(responses, tickets, strict=True)]
    assert without_tickets[0::2] == without_tickets[1::2]
    # The time and the flags take 14 digits, which are the same for everyone.
    parts = [{ticket[n : n + 24] for n in range(len(ticket) - 23)} for ticket in tickets]
    assert not parts[0] & parts[2]
    assert not any("set-cookie" in response.headers for response in responses)
    for origin in (site, plain_site):
        assert origin.seen[0].headers == origin.seen[1].headers


READS = """async () => {
    const loads = (tag, src) => new Promise(done => document.body.append(
        Object.assign(document.createElement(tag), {src, onload: () => done(true), onerror: () => done(false)})));
    const read = [];
    for (const path of ["/", "/health", "/ca.pem", "/history", "/report", "/confirm?do=pause"]) {
        const url = `${location.protocol}//proteus.internal${path}`;
        for (const options of [{}, {credentials: "include"}, {method: "POST"}, {mode: "no-cors"}]) {
            await fetch(url, options).then(() => read.push([path, options]), () => {});
        }
        if (await loads("script", url)) read.push([path, "script"]);
    }
    return read;
}"""


def test_a_sites_scripts_can_read_nothing_from_the_proxys_own_host(site, plain_site, phone):
    for origin in (site, plain_site):
        origin.pages["/"] = article(after='<iframe src="//proteus.internal/health"></iframe>')
        phone.goto(origin.url())
        assert phone.evaluate(READS) == []
        assert phone.frames[1].url.startswith("chrome-error:")


def test_a_site_can_forge_reports_only_about_its_own_page_view(proxy, site, plain_site, phone):
    site.pages["/"] = article()
    phone.goto(site.url())
    with phone.expect_request(REPORT) as sent:
        open_fold(phone)
    genuine = sent.value.post_data_json
    forgeries = [
        genuine | {"url": plain_site.url()},
        genuine | {"url": site.url("/another")},
        genuine | {"ticket": genuine["ticket"][::-1]},
        genuine | {"events": [{"type": "viewed", "url": plain_site.url("/planted"), "source": ""}]},
    ]
    with proxy.client() as client:
        assert client.post(REPORT, content=json.dumps(genuine)).status_code == 204
        assert [client.post(REPORT, content=json.dumps(forged)).status_code for forged in forgeries] == [400] * 4
    assert plain_site.host.encode() not in all_that_is_stored(proxy, site)
