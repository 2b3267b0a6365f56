"""Using a page with a mouse, a finger or the keyboard alone."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import word

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


class Hands:
    """Uses a page in one way only."""

    def __init__(self, page, way):
        self.page, self.way = page, way

    def reach(self, target, key="Tab"):
        expect(target).to_be_visible()
        for _ in range(150):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {target}")

    def press(self, target):
        if isinstance(target, str):
            controls = self.page.locator("a, button, summary").filter(visible=True)
            target = controls.filter(has_text=target).first
        if self.way == "keyboard":
            self.reach(target)
            self.page.keyboard.press("Enter")
        elif self.way == "touch":
            target.tap()
        else:
            target.click()

    def write(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        self.reach(field) if self.way == "keyboard" else self.press(field)
        self.page.keyboard.insert_text(text)

    def look_up(self, text):
        target = word(self.page, text)
        if self.way == "keyboard":
            self.page.keyboard.press("Escape")
            self.reach(self.page.locator("[data-i][tabindex]"))
            self.reach(target, "ArrowRight")
        self.press(target)
        expect(self.page.locator("#meaning")).to_contain_text(text)

    def see(self, text):
        """The page says this, fits its screen and breaks no rule of accessibility."""
        expect(self.page.locator("main")).to_contain_text(text)
        self.page.wait_for_load_state()
        overflow = "document.documentElement.scrollWidth - innerWidth"
        assert self.page.evaluate(overflow) <= 0
        results = Axe().run(self.page, options=WCAG | {"resultTypes": ["violations"]})
        assert results.violations_count == 0, results.generate_report()
