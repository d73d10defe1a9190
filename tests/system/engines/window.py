"""A browser's window, used as a player would. WebDriver blocks, so each step takes a thread."""

import asyncio

from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 60
NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
RECORD_FAULTS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""


class Window:
    def __init__(self, driver):
        self.driver = driver

    async def until(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.1, NOT_YET)
        return await asyncio.to_thread(wait.until, lambda _: condition(), what)

    async def run(self, script, *arguments):
        return await asyncio.to_thread(self.driver.execute_script, script, *arguments)

    async def open(self, url):
        await asyncio.to_thread(self.driver.get, url)
        await self.run(RECORD_FAULTS)

    async def reload(self):
        assert await self.faults() == []
        await asyncio.to_thread(self.driver.refresh)
        await self.run(RECORD_FAULTS)

    async def faults(self):
        return await self.run("return faults")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    async def click(self, label):
        path = f'//button[normalize-space() = "{label}"]'
        await self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True, label)

    async def type(self, selector, keys):
        (box,) = await self.until(lambda: self.all(selector), selector)
        await asyncio.to_thread(box.send_keys, keys)

    async def shows(self, selector, text=""):
        def holds():
            return any(text in each.get_property("textContent") for each in self.all(selector))

        await self.until(holds, f"{selector} with {text!r}")

    async def lacks(self, selector):
        await self.until(lambda: not self.all(selector), f"no {selector}")

    async def hand(self):
        """The seven cards as they lie, once they are dealt and at rest."""
        await self.shows("button.slot")
        at_rest = (
            "return document.querySelector('.hand').getAnimations({subtree: true}).length == 0"
        )
        await self.until(lambda: self.driver.execute_script(at_rest), "the cards at rest")
        return await self.run(
            "return [...document.querySelectorAll('button.slot')].map(slot => slot.dataset.card)"
        )

    async def drag_card(self, start, end):
        def drag():
            cards = self.all("button.slot")
            chain = ActionChains(self.driver, duration=50).click_and_hold(cards[start])
            chain.move_by_offset(15, 0).move_to_element(cards[end]).release().perform()

        await asyncio.to_thread(drag)
