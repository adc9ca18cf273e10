"""Drive a real JupyterLab in Chromium. The tests and benchmarks/views.py share this."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PANEL = "window.jupyterapp.shell.currentWidget"
VIEW = ".widget-vbox:has(> .regcourse-slider)"
CENTRE = """view => {
    const top = view.getBoundingClientRect().top;
    view.scrollIntoView({block: "center"});
    return Math.round(top);
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def jupyter(folder, app="jupyterlab"):
    """Serve the folder on a free loopback port, with settings of its own. Gives a URL with {} for the page."""
    with tempfile.TemporaryDirectory() as home:
        token = secrets.token_hex()
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        env = os.environ | dict.fromkeys(places, home) | {"JUPYTER_TOKEN": token}
        options = [
            *("--no-browser", "--allow-root", "--port=0", f"--ServerApp.root_dir={folder}"),
            *("--LabApp.expose_app_in_browser=True", "--JupyterNotebookApp.expose_app_in_browser=True"),
            *("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"),
        ]
        settings = Path(home, "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings")
        settings.parent.mkdir(parents=True)
        settings.write_text('{"fetchNews": "false"}')
        with open(Path(home, "log"), "w") as log:
            server = subprocess.Popen([sys.executable, "-m", app, *options], env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 60
            while not any(Path(home).glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, Path(home, "log").read_text()
                time.sleep(0.1)
            port = json.loads(next(Path(home).glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/{{}}?token={token}"
        finally:
            server.terminate()
            server.wait()


@contextmanager
def notebook(browser, url, name, route="lab/tree", **screen):
    """A page of 1280 × 720 with this notebook open and its kernel ready."""
    with browser.new_context(viewport={"width": 1280, "height": 720}, **screen) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(url.format(f"{route}/{name}") + "&reset")
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel")
        page.evaluate(f"async () => {{ await {PANEL}.sessionContext.session.kernel.info }}")
        in_kernel(page, "pass")
        yield page
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")


def command(page, name, **arguments):
    page.evaluate("async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }", [name, arguments])


def in_kernel(page, code):
    """Run code in the notebook's kernel, after all that it has been sent so far. Gives what it printed."""
    return page.evaluate(
        f"""async code => {{
            let printed = "";
            const run = {PANEL}.sessionContext.session.kernel.requestExecute({{code, store_history: false}});
            run.onIOPub = message => {{ printed += message.content.text ?? "" }};
            const reply = (await run.done).content;
            if (reply.status !== "ok") throw new Error(reply.ename + ": " + reply.evalue);
            return printed;
        }}""",
        code,
    )


def cells_showing(page, mime):
    """The positions of the cells that have an output of this type."""
    return page.evaluate(
        f"""mime => {PANEL}.content.widgets.flatMap((cell, i) =>
            cell.model.outputs?.toJSON().some(out => out.data?.[mime] || out.output_type === mime) ? [i] : [])""",
        mime,
    )


def view_cells(page):
    return cells_showing(page, "application/vnd.jupyter.widget-view+json")


def cell(page, index):
    """Scroll to a cell, and give its locator."""
    page.evaluate(
        f"""async i => {{
            const notebook = {PANEL}.content;
            await notebook.scrollToItem(i, "center");
            notebook.widgets[i].node.dataset.position = i;
        }}""",
        index,
    )
    return page.locator(f'[data-position="{index}"]')


def view_in(page, index):
    """Scroll to the view in a cell, wait until it is drawn, and give its locator."""
    view = cell(page, index).locator(VIEW)
    view.locator(".regcourse-figure[aria-label]").wait_for()
    # Cells nearby are laid out only once they come into sight, and that moves the page for a moment.
    before = None
    while before != (before := view.evaluate(CENTRE)):
        page.wait_for_timeout(300)
    return view


@contextmanager
def held_at(view, fraction):
    """Take the view's slider by its handle to this fraction of its length, and let go after the block."""
    view.locator(".noUi-handle").hover()  # which waits until the handle is at rest
    mouse, track = view.page.mouse, view.locator(".noUi-base").bounding_box()
    mouse.down()
    mouse.move(track["x"] + (fraction * 1.02 - 0.01) * track["width"], track["y"], steps=8)
    yield
    mouse.up()


def drag(view, fraction):
    with held_at(view, fraction):
        pass
