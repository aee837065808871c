"""Tapping the dock on a page that is zoomed out, where Playwright takes no account of the frame's scale."""

from playwright.sync_api import expect

from tests.support.edits import FRAME

_CENTRE = """async node => {
    node.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    const {x, y, width, height} = node.getBoundingClientRect();
    return [(x + width / 2) / innerWidth, (y + height / 2) / innerHeight];
}"""
_ON_SCREEN = """async (frame, [across, down]) => {
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    const {x, y, width, height} = frame.getBoundingClientRect();
    return [x + across * width - visualViewport.offsetLeft, y + down * height - visualViewport.offsetTop];
}"""


def touch(target):
    """Touches the screen where something in the dock's frame shows."""
    expect(target).to_be_visible()
    target.page.touchscreen.tap(*place_of(target.page, target))


def place_of(tab, target):
    return tab.locator(FRAME).evaluate(_ON_SCREEN, target.evaluate(_CENTRE))
