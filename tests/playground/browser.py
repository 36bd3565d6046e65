"""The built site, served on loopback and open in headless Chromium."""

import functools
import http.server
import os
import threading

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 60
DESKTOP = (1440, 900)
PHONE = (390, 844)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, site):
        handler = functools.partial(QuietHandler, directory=site)
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{self.server.server_port}/"

        options = webdriver.ChromeOptions()
        options.add_argument("--headless")
        options.add_argument("--disable-gpu")
        options.add_argument("--disable-dev-shm-usage")
        options.add_argument("--disable-component-update")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium's sandbox does not run as root.
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.driver.set_script_timeout(PATIENCE_SECONDS)
        self.resize(DESKTOP)

    def close(self):
        self.driver.quit()
        self.server.shutdown()
        self.server.server_close()

    def resize(self, size):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def wait(self, condition, what):
        waiting = WebDriverWait(self.driver, PATIENCE_SECONDS, poll_frequency=0.05)
        return waiting.until(lambda _: condition(), f"still waiting for {what}")

    def load(self, route=""):
        """Loads the page afresh, even if only the part after # differs."""
        self.driver.get("about:blank")
        self.driver.get(self.address + route)
        self.wait(lambda: self.text("#name"), "the page")

    def go(self, route):
        """Follows a link within the page, and returns once the page has."""
        self.driver.execute_async_script(
            """const [route, done] = arguments;
            if (location.hash === route) return done();
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = route;""",
            route,
        )

    def find(self, selector):
        found = self.wait(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)
        return found[0]

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector,
        )

    def text(self, selector):
        return "".join(self.texts(selector))

    def settle(self):
        self.wait(lambda: self.find("#bench").get_attribute("aria-busy") != "true", "the engine")

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)
        self.settle()

    @property
    def source(self):
        return self.script("return document.querySelector('.CodeMirror').CodeMirror.getValue()")

    @source.setter
    def source(self, text):
        self.script("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", text)

    def select(self, text):
        """Selects some of the source, ready to be typed over."""
        self.script(
            """const view = document.querySelector(".CodeMirror").CodeMirror;
            const start = view.getValue().indexOf(arguments[0]);
            view.focus();
            view.setSelection(
                view.posFromIndex(start), view.posFromIndex(start + arguments[0].length));""",
            text,
        )

    def call(self, *request):
        """Asks the engine without going through the page's controls."""
        return self.driver.execute_async_script(
            """const [request, done] = arguments;
            import("./engine.js")
                .then(({ Engine }) => (window.engine ??= new Engine()).call(...request))
                .then((reply) => {
                    reply.buffers?.forEach((buffer) => delete buffer.values);
                    return reply;
                })
                .then(done, (error) => done({ failure: String(error) }));""",
            request,
        )

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]
