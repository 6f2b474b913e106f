"""<model-viewer> in a headless Chromium that is already running, with its page already open."""
import base64
import contextlib
import os
import shutil
import threading
import time
import urllib.parse
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service

from bench.measure import TIME_LIMIT, Cost

FLAGS = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-dev-shm-usage",
         "--window-size=800,800"]

SET_UP = """
const done = arguments[0];
import("/npm/@google/model-viewer/dist/model-viewer.min.js").then(({ ModelViewerElement }) => {
  self.ModelViewerElement = ModelViewerElement; // where each new element looks for its settings
  ModelViewerElement.dracoDecoderLocation = "/npm/three/examples/jsm/libs/draco/gltf/";
  ModelViewerElement.meshoptDecoderLocation = "data:text/javascript,";
  ModelViewerElement.minimumRenderScale = 1;
  ModelViewerElement.modelCacheSize = 0;
  document.body.innerHTML = `<model-viewer loading="eager" shadow-intensity="1"
    camera-orbit="35deg 65deg auto" style="width: 512px; height: 512px"></model-viewer>`;
  done();
});
"""
DRAW = """
const [source, done] = arguments, viewer = document.querySelector("model-viewer");
viewer.addEventListener("load", () => done(viewer.toDataURL("image/png")), { once: true });
viewer.addEventListener("error", () => done(null), { once: true });
viewer.src = source;
"""


class Files(SimpleHTTPRequestHandler):
    """The first part of a path names one of the server's `folders`."""

    def translate_path(self, path):
        _, name, rest = path.split("/", 2)
        self.directory = self.server.folders[name]
        return super().translate_path(rest)

    def do_GET(self):
        if self.path.count("/") > 1:
            super().do_GET()
        else:
            self.send_error(404)

    def log_message(self, *_):
        pass


class ModelViewer:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server

    def draw(self, path):
        """Each time under a new address, so that nothing but the compiled shaders is cached."""
        name = str(len(self.server.folders))
        self.server.folders[name] = str(path.parent)
        start = time.perf_counter()
        url = self.browser.execute_async_script(DRAW, f"/{name}/{urllib.parse.quote(path.name)}")
        return time.perf_counter() - start, url and base64.b64decode(url.split(",")[1])

    def time(self, path, picture, runs):
        """The best time from setting `src` to having the PNG, after a run to warm up; or None."""
        try:
            seconds, pngs = zip(*(self.draw(Path(path)) for _ in range(1 + runs)))
        except WebDriverException:
            return None
        if not all(pngs):
            return None
        picture.write_bytes(pngs[-1])
        return Cost(min(seconds[1:]))


@contextlib.contextmanager
def model_viewer(node_modules):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server, \
            webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                             options=options) as browser:
        server.folders = {"npm": str(node_modules)}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            browser.set_script_timeout(TIME_LIMIT)
            browser.get(f"http://127.0.0.1:{server.server_port}/npm/")
            browser.execute_async_script(SET_UP)
            yield ModelViewer(browser, server)
        finally:
            server.shutdown()
