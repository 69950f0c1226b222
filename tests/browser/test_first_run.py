import pytest


@pytest.mark.parametrize("site", ["embedded", "celery"], indirect=True)
def test_a_newcomer_sees_jieba_below_the_baseline(real_data, site, person, tmp_path):
    site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    site.command("task", "import", real_data / "icwb2", "--owner", "host")
    newcomer = person()
    newcomer.sign_up("newcomer")
    newcomer.make_team("sighan2005", "Team A")

    run = real_data / "icwb2-runs/pku/jieba.utf8"
    titled = tmp_path / "titled.utf8"
    titled.write_bytes(b"Our results\n" + run.read_bytes())
    newcomer.upload(titled, "Open", "PKU")
    newcomer.sees("ine 1")

    newcomer.upload(run, "Open", "PKU")
    newcomer.sees("0.818")

    visitor = person()
    visitor.visit("/tasks/sighan2005/leaderboards/test/open/pku/")
    visitor.sees("0.988")
    visitor.sees("0.874")
    wanted = [("Topline", "0.988"), ("Baseline", "0.874"), ("Team A", "0.818")]
    found = [pair for row in visitor.rows() for pair in wanted if all(text in row for text in pair)]
    assert found == wanted
    assert visitor.visit("/tasks/sighan2005/data/test/pku/gold").status == 403


@pytest.mark.parametrize("site", ["celery"], indirect=True)
def test_a_runs_page_goes_from_queued_to_scored_without_a_reload(real_data, site, person):
    site.processes[-1].stop()
    site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    site.command("task", "import", real_data / "icwb2", "--owner", "host")
    newcomer = person()
    newcomer.sign_up("newcomer")
    newcomer.make_team("sighan2005", "Team A")
    newcomer.upload(real_data / "icwb2-runs/pku/jieba.utf8", "Open", "PKU")
    newcomer.sees("Queued")
    newcomer.sees("No worker is running")

    newcomer.page.evaluate("window.stayed = true")
    site.start_worker()
    newcomer.sees("0.818")
    assert newcomer.page.evaluate("window.stayed")
