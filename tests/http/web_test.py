"""The web view, in a real Chromium."""

import os
import shutil
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from served import TOKEN, python_trace, ucx_trace, until

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script> & **b** [a](javascript:x)"


class Browser(webdriver.Chrome):
    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return self.execute_script(script, selector)

    def expect(self, selector, *texts):
        """Waits until those are the elements' texts."""
        try:
            until(lambda: self.texts(selector) == list(texts))
        except TimeoutError:
            assert self.texts(selector) == list(texts), self.texts("main")

    def await_text(self, selector, part):
        until(lambda: any(part in text for text in self.texts(selector)))

    def click(self, text):
        path = f"//*[self::a or self::button or self::label][normalize-space()='{text}']"
        until(lambda: self.find_elements("xpath", path))[-1].click()

    def undo(self, deed):
        path = f"//*[contains(@class, 'history')]/li[contains(., '{deed}')]//button"
        until(lambda: self.find_elements("xpath", path))[0].click()

    def double_click(self, text):
        path = f"//button[normalize-space()='{text}']"
        button = until(lambda: self.find_elements("xpath", path))[0]
        ActionChains(self).click(button).pause(0.2).click().perform()

    def field(self, label):
        return until(lambda: self.find_elements("css selector", f"[aria-label={label}]"))[0]

    def press(self, *keys):
        ActionChains(self).send_keys(*keys).perform()

    def paste(self, text):
        self.execute_script("return navigator.clipboard.writeText(arguments[0])", text)
        ActionChains(self).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync no-proxy-server window-size=1280,900"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP *.test 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with Browser(options=options, service=Service(shutil.which("chromedriver"))) as browser:
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        browser.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.get("about:blank")
    # A script's error, or a breach of the page's policy, fails any test.
    assert [entry for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def site(serve):
    return serve("--http-no-token", "--http-host", "hub.test", token="")


def test_a_link_leads_through_sign_in_to_a_real_crash(browser, serve, mesh_log):
    daemon = serve("--source-root", "/")
    group = daemon.add(mesh_log)
    browser.get(f"{daemon.url}/groups/{group[:8]}")
    browser.expect("h1", "Sign in")
    browser.press("not-the-token", Keys.ENTER)
    browser.await_text(".problem", "isn't this daemon's token")
    browser.switch_to.active_element.clear()
    browser.find_element("css selector", "[type=password]").send_keys(TOKEN, Keys.TAB, "me\n")

    browser.expect("h1", "mesh::Cell::split")
    browser.expect(".call.culprit .function", "mesh::Cell::split inlined")
    browser.await_text(".source .culprit", "The fault is reported here")
    assert not any("ucs_handle_error" in text for text in browser.texts(".stack"))
    browser.press("f")
    browser.await_text(".stack", "ucs_handle_error")
    browser.press("i")
    browser.expect("header .chip.ignored", "ignored")
    browser.await_text(".history", "me (http)")
    browser.click("Sign out")
    browser.expect("h1", "Sign in")


def test_markup_stays_text_everywhere(browser, site):
    trace = python_trace(MARKUP + "\u202e", function="<video>")
    group = site.add(trace, urlencode({"release": MARKUP + '"'}))
    site.triage(action="note", groups=[group], text=MARKUP, who="<u>me")
    site.triage(action="link", groups=[group], text='https://bugs.example.org/"><u>')
    foreign = "main :is(img, script, video, u, a[href^=javascript])"

    browser.get(f"{site.url}/groups/{group}")
    browser.expect(".message", f"ValueError\n{MARKUP}\ufffd")
    browser.expect("h1", "<video>")
    browser.expect(".history q", MARKUP)
    browser.await_text(".group > header", 'bugs.example.org/"><u>')
    browser.expect(foreign)
    browser.click(MARKUP + '"')
    browser.expect(".groups .name", "<video>")
    browser.expect(foreign)
    browser.paste(trace)
    browser.expect(".match .message", f"{MARKUP}\ufffd")
    browser.expect(foreign)


def test_the_list_is_searched_by_keyboard_and_kept_in_the_address(browser, site):
    site.add(ucx_trace(1) + ucx_trace(2) + ucx_trace(3) + ucx_trace(4, "coarsen"))
    browser.get(site.url)
    browser.expect(".groups .name", "mesh::refine", "mesh::coarsen")
    browser.press("/", "host:node0 REFINE", Keys.ENTER)
    browser.expect(".summary", "1 crash in 1 group")
    browser.refresh()
    browser.expect(".groups .name", "mesh::refine")
    browser.press("j", Keys.ENTER)
    browser.expect(".shares a", "node1", "node0")
    browser.click("rank")
    browser.await_text("aside", "No crash names its rank")
    assert browser.current_url.endswith("?by=rank")
    browser.back()
    browser.expect(".summary", "1 crash in 1 group")
    browser.press("/", "nothing-like-it")
    browser.expect(".blank h2", "No group matches")
    browser.press(" signal:loud")
    browser.await_text(".problem", '"loud" is not a signal')


def test_groups_are_resolved_merged_and_split(browser, site):
    load = site.add(python_trace("x") * 2 + python_trace("x", caller="retry"))
    save = site.add(python_trace("x", "save") * 2)
    fixed = site.add(python_trace("x", "parse"))
    browser.get(site.url)
    browser.expect(".groups .name", "load", "save", "parse")
    browser.press("jjjr", "2.0", Keys.ENTER)
    browser.expect(".groups .name", "load", "save")
    assert site.group(fixed)["fixed_in"] == "2.0"
    browser.expect("dialog")
    browser.press("xkxm", Keys.ENTER)
    browser.expect(".groups td.count", "5")
    browser.press("j", Keys.ENTER)
    browser.undo("Merged")
    browser.await_text("#toast", "Undid")
    assert site.group(save)["count"] == 2
    browser.await_text(".history", "Took")
    browser.click("Split off")
    browser.click("Split")
    until(lambda: load[:12] not in browser.current_url)
    assert site.group(load)["count"] == 2


def test_a_report_is_copied_or_else_offered(browser, site):
    group = site.add(python_trace("no file /home/someone/mesh.h5"))
    report = site.get(f"/api/v1/groups/{group}/report").json["body"]
    assert "someone" not in report
    browser.get(f"{site.url}/groups/{group}")
    browser.click("Copy as report")
    browser.await_text(".report mark", "~")
    browser.click("Copy")
    browser.await_text("#toast", "Copied")
    assert browser.execute_script("return navigator.clipboard.readText()") == report
    browser.get(f"http://hub.test:{site.port}/groups/{group}")
    browser.click("Copy as report")
    browser.click("Copy")
    browser.await_text("dialog .problem", "Ctrl+C")
    assert browser.execute_script("return getSelection().toString()").strip() == report.strip()


def test_a_paste_is_looked_up_and_stored_only_on_request(browser, site):
    browser.get(site.url)
    browser.expect(".blank h2", "No crashes yet")
    browser.paste(python_trace("bad"))
    browser.expect(".match .chip.new", "new")
    assert site.crash_count() == 0
    browser.double_click("Store")
    browser.await_text(".match", "This one is among them")
    browser.expect("#toast", "Stored 1 crash")
    browser.field("Trace").send_keys(Keys.CONTROL, Keys.HOME, Keys.NULL, "Hi,\n")
    browser.click("Store")
    browser.expect("#toast", "That is stored already")
    assert site.crash_count() == 1


def test_a_wrong_link_and_a_dead_daemon_say_so(browser, site):
    browser.get(f"{site.url}/groups/0123")
    browser.expect(".blank h2", "No such group")
    site.process.kill()
    site.process.wait()
    browser.click("See all groups")
    browser.await_text(".problem", "The daemon doesn't answer")


def test_long_names_fit_a_phone_and_recursion_is_folded(browser, site):
    recursion = '  File "app.py", line 9, in main\n' * 300
    trace = python_trace("y" * 500, "f" * 300).replace("  File", recursion + "  File", 1)
    group = site.add(trace, "release=" + "9" * 200)
    metrics = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    for path, part in [("/", ".groups .name"), (f"/groups/{group}", ".stack summary")]:
        browser.get(site.url + path)
        until(lambda: browser.texts(part))
        browser.press("jx")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    browser.expect(".stack summary", "300 frames of this recursion")
    tops = "return ['.totals', '.stack'].map((s) => document.querySelector(s).offsetTop)"
    assert browser.execute_script(tops) == sorted(browser.execute_script(tops))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_another_sites_page_cannot_store_a_crash(browser, site, tmp_path):
    (tmp_path / "pages").mkdir()
    pages = partial(SimpleHTTPRequestHandler, directory=tmp_path / "pages")
    with ThreadingHTTPServer(("127.0.0.1", 0), pages) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        browser.get(f"http://127.0.0.1:{other.server_port}/")
        script = "return fetch(arguments[0], {method: 'POST', mode: 'no-cors', body: arguments[1]})"
        script += ".catch(String)"
        browser.execute_script(script, f"{site.url}/api/v1/crashes", ucx_trace(1))
        other.shutdown()
    assert 'route="none",code="403"} 1' in site.get("/metrics").text
    assert site.crash_count() == 0
    browser.get(f"http://rebound.test:{site.port}/api/v1/groups")
    browser.await_text("body", "doesn't answer to")


def test_a_merge_of_three_has_a_chosen_survivor_and_is_undone_whole(browser, site):
    ids = [site.add(python_trace("x", name) * count)
           for name, count in [("load", 3), ("save", 2), ("parse", 1), ("later", 1)]]
    site.triage(action="ignore", groups=[ids[0]])
    browser.get(f"{site.url}/?status=all")
    for name in ["load", "save", "parse"]:  # The selection outlives each search.
        browser.expect("dialog")
        browser.field("Search").clear()
        browser.field("Search").send_keys(name, Keys.ENTER)
        browser.expect(".groups .name", name)
        browser.find_element("css selector", ".pick input").click()
    browser.click("Merge")
    browser.await_text("dialog", "will be open")
    browser.press(Keys.ENTER)
    until(lambda: site.group(ids[1])["count"] == 6)
    browser.get(f"{site.url}/groups/{ids[1]}/")
    browser.expect(".group .id", ids[1][:12])
    site.triage(action="merge", groups=[ids[1], ids[3]], who="colleague")
    browser.double_click("Undo")
    browser.await_text(".history", "Took")
    assert [site.group(each)["count"] for each in ids[:3]] == [3, 3, 1]
    browser.expect(".notice")


def test_a_page_whose_group_was_merged_meanwhile_changes_nothing(browser, site):
    load, save = site.add(python_trace("x")), site.add(python_trace("x", "save"))
    browser.get(f"{site.url}/groups/{load}")
    browser.expect("h1", "load")
    site.triage(action="merge", groups=[save, load])
    browser.click("Ignore")
    browser.await_text("#toast", "meanwhile")
    browser.expect(".group .id", save[:12])
    assert site.group(save)["status"] == "open"


def test_slips_lose_nothing(browser, site):
    group = site.add(python_trace("x"), "release=1.0")
    browser.get(f"{site.url}/groups/{group}")
    browser.double_click("Ignore")
    browser.await_text("#toast", "Ignored")
    assert site.group(group)["status"] == "ignored"
    site.triage(action="resolve", groups=[group], text="2.0")
    browser.refresh()
    browser.await_text(".group > header", "fixed in 2.0")
    browser.press("r", Keys.ENTER)
    browser.await_text("#toast", "Resolved")
    until(lambda: len(browser.texts(".history li")) == 4)
    browser.press("i")
    browser.expect("header .chip.ignored", "ignored")
    browser.undo("Ignored")
    browser.await_text(".group > header", "fixed in 2.0")
    assert site.group(group)["status"] == "resolved"


def test_a_row_is_found_by_what_it_shows(browser, site):
    group = site.add(python_trace("no such cell"))
    site.add(ucx_trace(1))
    for words, name in [("app.py:4", "load"), ("SIGSEGV", "mesh::refine"), ("ValueError", "load"),
                        ("such cell", "load"), (group[:4], "load")]:
        browser.get(f"{site.url}/?{urlencode({'q': words, 'since': 'today'})}")
        browser.expect(".groups .name", name)
    browser.get(f"{site.url}/?q=app.py:5")
    browser.expect(".blank h2", "No group matches")


def test_a_group_shows_unknown_hosts_all_variants_and_merges_with_a_similar_one(browser, site):
    group = site.add(ucx_trace(1))
    others = site.add("".join(python_trace("x", caller=f"by{n}") for n in range(12)))
    site.add(ucx_trace(3, "coarsen"))
    browser.get(f"{site.url}/groups/{group}")
    browser.click("Merge")
    browser.await_text("dialog", "mesh::coarsen")
    site.triage(action="merge", groups=[group, others])
    browser.refresh()
    browser.await_text(".shares", "(unknown)")
    browser.await_text("aside", "The host of 12 crashes is unknown")
    browser.click("Show all")
    until(lambda: len(browser.texts(".variants li")) == 13)


def test_the_paste_page_keeps_its_draft_and_reads_every_file(browser, site, tmp_path):
    browser.get(f"{site.url}/paste")
    browser.field("Trace").send_keys("some words")
    browser.field("Release").send_keys("2.0")
    for name in ["load", "save"]:
        (tmp_path / name).write_text(python_trace("x", name))
    chooser = browser.find_element("css selector", "[type=file]")
    chooser.send_keys(f"{tmp_path}/load\n{tmp_path}/save")
    browser.expect(".match h2", "load", "save")
    with (tmp_path / "load").open("a") as growing:
        growing.write("more\n")
    browser.click("Groups")
    browser.expect(".blank h2", "No crashes yet")
    browser.back()
    browser.click("Store")
    browser.expect("#toast", "Stored 2 crashes")
    assert site.get("/api/v1/groups?release=2.0").json["crash_count"] == 2
    browser.refresh()
    assert browser.field("Trace").get_property("value") == "some words"
    assert browser.field("Release").get_property("value") == "2.0"


def test_a_token_stays_in_its_form_and_signing_out_leaves_nothing(browser, daemon):
    browser.get(f"{daemon.url}/paste")
    browser.expect("h1", "Sign in")
    browser.find_element("css selector", "h1").click()
    browser.paste(TOKEN)
    browser.press(Keys.ENTER)
    assert browser.field("Trace").get_property("value") == ""
    browser.field("Trace").send_keys("private")
    first = browser.current_window_handle
    browser.switch_to.new_window()
    browser.get(daemon.url)
    browser.expect(".blank h2", "No crashes yet")
    browser.click("Sign out")
    browser.expect("h1", "Sign in")
    browser.close()
    browser.switch_to.window(first)
    browser.expect("h1", "Sign in")
    browser.press(TOKEN, Keys.ENTER)
    assert browser.field("Trace").get_property("value") == ""
    browser.execute_script("localStorage.setItem('crashfold.token', 'an-old-token')")
    browser.field("Trace").send_keys("x", Keys.CONTROL, Keys.ENTER)
    browser.expect("h1", "Sign in")


def test_cancel_cancels_when_the_daemon_is_stalled(browser, site):
    group = site.add(python_trace("x"))
    browser.get(f"{site.url}/groups/{group}")
    browser.expect("h1", "load")
    site.process.send_signal(signal.SIGSTOP)
    browser.press("r", Keys.ENTER)
    browser.await_text("dialog", "Waiting for the daemon")
    browser.click("Cancel")
    browser.expect("dialog")
    browser.press("n")
    site.process.send_signal(signal.SIGCONT)
    browser.await_text("#toast", "Undid")
    assert site.group(group)["status"] == "open"
    browser.expect("dialog h2", "Add a note")


def test_a_job_has_a_page_and_a_pasted_log_a_verdict(browser, site):
    log = "".join(f"[rank{rank}]: {line}\n" for rank, trace in [
        (1, python_trace("bad cell")), (0, python_trace("Connection closed by peer", "reduce"))
    ] for line in trace.replace("ValueError", "RuntimeError").splitlines())
    group = site.add(log, "job=88")
    browser.get(f"{site.url}/groups/{group}?by=job")
    browser.click("88")
    browser.await_text("h2", "Job 88 failed")
    browser.expect(".ranks .cause", "1")
    browser.expect(".ranks .secondary", "0")
    browser.await_text(".timeline .cause", "load")
    browser.paste(log)
    browser.await_text(".matches h2", "The job failed")
