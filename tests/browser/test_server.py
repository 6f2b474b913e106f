"""Long renders, and servers that are closed, busy or gone."""
import functools
import http.server
import re
import signal
import threading
import types

import pytest
from selenium.webdriver import Keys

from samples import BLUE, ENDLESS, RED, disc
from support import ROOT, wait_until

TOKEN = "open-sesame-0123456789"


def start_endless_render(page, server):
    """Returns a function that tells whether the server has given that render up."""
    page.wait_for_main("glass.scn")
    page.add({"endless.scn": ENDLESS})
    wait_until(lambda: page["#phase"].text == "Rendering")
    assert page["#progress"].get_dom_attribute("value") is not None
    return lambda: "cancelled" in server.log_text()


def test_cancel_stops_the_render_and_keeps_the_files(blank, start_server):
    server = start_server()
    blank.open(server)
    given_up = start_endless_render(blank, server)
    assert not given_up()
    blank.press("Cancel")
    blank.wait_for("cancelled")
    wait_until(given_up)
    assert list(blank.roles()) == ["endless.scn"]


def test_a_long_render_dims_the_old_model_counts_and_ends_on_escape(blank, start_server):
    server = start_server()
    blank.open(server)
    given_up = start_endless_render(blank, server)
    wait_until(lambda: re.fullmatch(r"\d+% · [1-9]\d* s", blank["#elapsed"].text))
    assert float(blank["#picture"].value_of_css_property("opacity")) < 0.5
    blank["body"].send_keys(Keys.ESCAPE)
    blank.wait_for("cancelled")
    wait_until(given_up)


def test_a_hung_server_is_named_and_can_be_given_up(blank, start_server):
    server = start_server()
    blank.open(server)
    blank.wait_for("done")
    server.process.send_signal(signal.SIGSTOP)
    try:
        blank.press("Render")
        wait_until(lambda: "isn’t answering" in blank["#phase"].text)
        blank.press("Cancel")
        blank.wait_for("cancelled")
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_a_slow_upload_shows_its_progress(page):
    page.driver.set_network_conditions(latency=0, download_throughput=-1, upload_throughput=50_000)
    try:
        page.add({"large.scn": disc(RED) + "# padding\n" * 500_000})
        wait_until(lambda: page["#phase"].text == "Uploading")
        wait_until(lambda: 0 < page["#progress"].get_property("position") < 1)
        page.press("Cancel")
        page.wait_for("cancelled")
    finally:
        page.driver.delete_network_conditions()


def test_typing_cancels_a_stale_render(blank, start_server):
    server = start_server()
    blank.open(server)
    given_up = start_endless_render(blank, server)
    blank.retype("endless.scn", disc(BLUE))
    assert blank.centre() == BLUE
    wait_until(given_up)


def test_the_token_box_appears_only_after_a_401(page, start_server):
    assert not page["#token"].is_displayed()
    page.open(start_server(env={"RAYPOST_TOKEN": TOKEN}))
    assert "needs a token" in page.problem()
    page.add({"red.scn": disc(RED)})
    page.wait_for("failed")
    page["#token"].send_keys("wrong", Keys.ENTER)
    assert "not accepted" in page.problem()
    assert page["#token"].get_property("value") == ""
    page["#token"].send_keys(TOKEN, Keys.ENTER)
    assert page.centre() == RED
    assert not page["#token"].is_displayed()


def test_an_upload_past_the_limit_names_the_flag(blank, start_server):
    blank.open(start_server("--max-upload", "64K"))
    blank.add({"large.scn": disc(RED) + "# padding\n" * 200_000})
    assert "--max-upload" in blank.problem()


@pytest.mark.parametrize("status, kind, body, message", [
    (503, "application/problem+json", b'{"status": 503, "detail": "full"}', "The server is busy"),
    (503, "text/html", b"<h1>No replica</h1>", "The server is busy"),
    (502, "text/html", b"<h1>Bad gateway</h1>", "status 502"),
])
def test_a_busy_server_or_its_proxy(blank, status, kind, body, message):
    class Refuser(http.server.SimpleHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

    handler = functools.partial(Refuser, directory=ROOT / "static")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as refuser:
        threading.Thread(target=refuser.serve_forever, args=[0.02], daemon=True).start()
        try:
            blank.open(types.SimpleNamespace(url=f"http://127.0.0.1:{refuser.server_port}"))
            assert message in blank.problem()
        finally:
            refuser.shutdown()


def test_a_server_that_is_gone(blank, start_server):
    server = start_server()
    blank.open(server)
    blank.wait_for("done")
    assert server.stop() == 0
    blank.add({"red.scn": disc(RED)})
    assert "can’t be reached" in blank.problem()
    assert list(blank.roles()) == ["red.scn"]
