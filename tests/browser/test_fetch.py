"""The API as another page's script meets it: Chromium's forms, its view of a 413, and CORS."""
import pytest

POST = """
const [url, padding, done] = arguments;
const form = new FormData();
form.append("file", new Blob(["sphere\\n"]), 'dossier/une "scène".scn');
form.append("file", new Blob([new Uint8Array(padding)]), "padding.bin");
fetch(url, { method: "POST", body: form, headers: { Authorization: "Bearer open-sesame" } })
  .then(async (reply) => [reply.status, reply.headers.has("X-Request-Id"), await reply.json()])
  .then(done, (error) => done(error.name));
"""


@pytest.fixture
def post(browser, server):
    """Posts from the default server's origin, on a document that has no policy against it."""
    browser.get(f"{server.url}/healthz")
    yield lambda to, padding=0: browser.execute_async_script(POST, f"{to.url}/v1/inspect", padding)
    browser.get("about:blank")
    browser.get_log("browser")


def test_a_named_origin_may_post_and_sees_the_413(post, server, start_server):
    api = start_server("--allow-origin", server.url, "--max-upload", "1M",
                       env={"RAYPOST_TOKEN": "open-sesame"})
    status, sees_headers, report = post(api)
    assert (status, sees_headers, report["main"]) == (200, True, 'dossier/une "scène".scn')
    status, _, problem = post(api, 40 << 20)
    assert (status, problem["code"]) == (413, "upload_too_large")


def test_another_origin_may_not(post, start_server):
    api = start_server()
    assert post(api) == "TypeError"
    assert api.metrics()["raypost_job_duration_seconds_count"] == 0
