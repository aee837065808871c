"""Chromium, as a phone or a desktop."""

import os
import shutil

import pytest

from tests.support.proxy import PHONE

PHONE_SCREEN = {
    "viewport": {"width": 390, "height": 750},
    "is_mobile": True,
    "has_touch": True,
    "user_agent": PHONE["user-agent"],
}
DESKTOP_SCREEN = {"viewport": {"width": 1280, "height": 800}}
# The address bar's popups are web pages, which would be most of what each new context costs.
_POPUPS = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
# Our list of features takes the place of Playwright's, which turns these off to drive pages or to stay offline.
_IN_THE_WAY = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,DestroyProfileOnBrowserClose,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,"
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
)


def require(found, what):
    """A missing program skips the test for users, and fails it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def chromium_path():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return require(next(filter(None, map(shutil.which, names)), None), "Chromium on the PATH, or in $CHROMIUM")


def launch(playwright, *arguments, **options):
    """The browser resolves no name itself, so it can reach only loopback and what the proxy serves."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    features = f"--disable-features={_POPUPS},{_IN_THE_WAY}"
    arguments = ["--ignore-certificate-errors", "--disable-quic", offline, features, *arguments]
    return playwright.chromium.launch(executable_path=chromium_path(), args=arguments, **options)


def open_tab(browser, proxy_url, screen, **options):
    """A tab in a context of its own. `tab.errors` collects what its pages throw or log as errors."""
    proxy = {"server": proxy_url, "bypass": "<-loopback>"} if proxy_url else None
    context = browser.new_context(proxy=proxy, **screen | options)
    context.set_default_timeout(30_000)
    tab = context.new_page()
    tab.errors = []
    tab.on("pageerror", lambda error: tab.errors.append(str(error)))
    tab.on(
        "console",
        lambda line: line.type == "error" and "favicon" not in line.location["url"] and tab.errors.append(line.text),
    )
    return tab


def top_of(tab, selector):
    """How far down the page an element starts, in pixels."""
    return tab.locator(selector).first.evaluate("node => node.getBoundingClientRect().top + scrollY")
