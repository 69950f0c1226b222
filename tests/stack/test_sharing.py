"""No one user's requests keep the site from the others."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.stack.contest import run_file
from tests.stack.servers import wait_for
from tests.stack.test_stopping import THREADS, send

PAPER = "/tasks/trial/results/test/paper.zip"


def test_one_senders_slow_uploads_hold_up_neither_pages_nor_other_uploads(new_site):
    site = new_site("embedded").seed().start()
    gate = site.gate()
    runs = [run_file(n, on_arrival="wait", gate=gate.path) for n in range(2 * THREADS + 1)]
    with ExitStack() as stack:
        slow = [stack.enter_context(send(site, run)) for run in runs]
        gate.reached()
        assert site.finished(site.upload(50, team=1), team=1)["state"] == "scored"
        assert len(gate.arrivals()) == 1
        gate.open()
        assert [each.getresponse().status for each in slow] == [202] * len(runs)


def test_a_file_that_ends_its_check_is_refused_and_the_site_goes_on(new_site):
    site = new_site("embedded", BAKEOFF_CHECK_MEMORY_MB="700").seed().start()
    for act, cause in [("crash", "crash"), ("raise", "crash"), ("hoard", "700 MiB")]:
        response = site.send(10, on_arrival=act)
        assert response.status_code == 422 and cause in response.json()["detail"]
        assert "gold" not in response.text
    site.assert_scored_once({site.upload(10): 0.1})


def test_many_visitors_get_one_build_of_the_paper(new_site, mode):
    site = new_site(mode).seed().start()
    site.finished(site.upload(50))
    with ThreadPoolExecutor(THREADS) as visitors:
        answers = list(visitors.map(site.http.get, [PAPER] * THREADS))

    told = [each for each in answers if each.status_code != 200]
    assert all(each.status_code == 503 and each.headers["Retry-After"] for each in told)
    (content,) = {each.content for each in [*answers, site.http.get(PAPER)] if each not in told}
    assert "main.tex" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    wait_for(lambda: '"built"' in site.scorer.output, "the build to be logged")
    assert [line["message"] for line in site.logs()].count("built") == 1


@pytest.mark.parametrize("fault", ["no bulk worker", "no Redis"])
def test_the_paper_is_built_whatever_is_away(new_site, redis, fault):
    site = new_site("celery").seed()
    site.start_web()
    worker = site.start_worker(flags=["--queue", "scoring"] if fault == "no bulk worker" else [])
    site.finished(site.upload(50))
    if fault == "no Redis":
        redis.stop()
    assert site.http.get(PAPER).status_code == 200
    builder = site.web if fault == "no bulk worker" else worker
    wait_for(lambda: '"built"' in builder.output, "the build to be logged")
