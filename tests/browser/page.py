"""The upload page, as a user works it."""
import base64

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from support import pixels, wait_until

READ_PICTURE = """
    const image = document.getElementById("picture");
    const canvas = document.createElement("canvas");
    return image.decode().then(() => {
        Object.assign(canvas, {width: image.naturalWidth, height: image.naturalHeight});
        canvas.getContext("2d").drawImage(image, 0, 0);
        return canvas.toDataURL().split(",")[1];
    });
"""

RECORD_REQUESTS = """
    window.requests = [];
    const open = XMLHttpRequest.prototype.open;
    XMLHttpRequest.prototype.open = function (method, url) {
        const {pathname, searchParams} = new URL(url);
        if (pathname === "/v1/render") window.requests.push(Object.fromEntries(searchParams));
        open.call(this, method, url);
    };
    window.uploads = [];
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (form) {
        window.uploads.push(form.getAll("file").map(({name}) => name).sort());
        send.call(this, form);
    };
"""


class Page:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder
        self.script, self.devtools = driver.execute_script, driver.execute_cdp_cmd

    def open(self, server):
        """As a new visitor, with nothing kept from earlier tests."""
        self.driver.get(f"{server.url}/healthz")
        self.script("sessionStorage.clear(); localStorage.clear()")
        self.driver.get(server.url)

    def reload(self):
        self.driver.refresh()

    def __getitem__(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map((element) => element.textContent)", selector)

    def click_once_shown(self, xpath):
        def clicked():
            try:
                for element in self.driver.find_elements(By.XPATH, xpath):
                    if element.is_displayed():
                        element.click()
                        return True
            except StaleElementReferenceException:  # a reply came, and its list was drawn anew
                pass
            return False
        wait_until(clicked)

    def press(self, label):
        """Clicks the button with this text, once it shows."""
        self.click_once_shown(f'//button[normalize-space()="{label}"]')

    def pick(self, label):
        """Clicks the item with this text, in whichever menu has it."""
        self.driver.find_element(
            By.XPATH, f'//details[.//button[normalize-space()="{label}"]]/summary').click()
        self.press(label)

    def click(self, label):
        """Clicks the control with this accessible name."""
        self.click_once_shown(f'//*[@aria-label="{label}"]')

    def reveal(self, selector):
        if not self[selector].is_displayed() and self.texts(f"#more-options {selector}"):
            self["#more"].click()
        return self[selector]

    def choose(self, selector, label):
        self.reveal(selector)
        Select(self[selector]).select_by_visible_text(label)

    def set_size(self, size):
        self["#size"].send_keys(Keys.CONTROL, "a", Keys.NULL, str(size), Keys.TAB)

    def write(self, files):
        """Saves {name: content} files, and returns their paths."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [str(self.folder / name) for name in files]

    def add(self, files, folder=""):
        """Picks these files together. They are saved in the folder, which the page can't see."""
        before = self.file_ids()
        paths = self.write({folder + name: content for name, content in files.items()})
        self["#file-picker"].send_keys("\n".join(paths))
        wait_until(lambda: self.file_ids() != before)

    def file_ids(self):
        return self.script("return [...document.querySelectorAll('#files .remove')]"
                           ".map((button) => button.value)")

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})

    def edit(self, name):
        """The text area, once it holds this file."""
        area = self["#text"]
        wait_until(lambda: area.get_dom_attribute("aria-label") == f"Text of {name}")
        return area

    def text(self, name):
        return self.edit(name).get_property("value")

    def retype(self, name, text):
        self.edit(name).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def wait_for(self, state):
        """Waits until the page is at rest, which must be in this state."""
        stage = self["#stage"]
        wait_until(lambda: stage.get_dom_attribute("data-state") != "busy")
        assert stage.get_dom_attribute("data-state") == state, self["#problem"].text

    def picture(self, mode="RGB"):
        """The pixels on show, once the render is done."""
        self.wait_for("done")
        return pixels(base64.b64decode(self.script(READ_PICTURE)), mode)

    def centre(self):
        picture = self.picture()
        return picture[len(picture) // 2, picture.shape[1] // 2].tolist()

    def problem(self):
        self.wait_for("failed")
        return self["#problem"].text

    def roles(self):
        return dict(self.script("return [...document.querySelectorAll('#files li')].map((row) => "
                                "['.name', '.role'].map((c) => row.querySelector(c).textContent))"))

    def wait_for_main(self, name):
        """Waits until the server has said what each file is, and that this is the main one."""
        wait_until(lambda: self.texts("[data-inspected=true] [data-role=main] .name") == [name])

    def record_requests(self):
        self.script(RECORD_REQUESTS)

    def requests(self):
        """The options of each render since record_requests."""
        return self.script("return window.requests")

    def uploads(self):
        """The sorted names of the files of each request since record_requests."""
        return self.script("return window.uploads")

    def download(self, action):
        """The name and bytes of the file that the action makes the browser save."""
        folder = self.folder / "downloads"
        self.devtools("Browser.setDownloadBehavior",
                      {"behavior": "allow", "downloadPath": str(folder)})
        action()
        path, = wait_until(lambda: [path for path in folder.glob("[!.]*")
                                    if path.suffix != ".crdownload" and path.stat().st_size])
        content = path.read_bytes()
        path.unlink()
        return path.name, content
