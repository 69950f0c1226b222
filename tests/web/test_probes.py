import pytest


@pytest.mark.parametrize("host", ["192.0.2.5:8000", "web:8000", "bakeoff_web_1"])
def test_only_probes_are_answered_under_any_host_name(db, client, settings, host):
    settings.ALLOWED_HOSTS = ["bakeoff.example.org", "localhost"]
    paths = ["/healthz", "/metrics", "/", "/healthz/", "/api/v1/tasks"]

    answers = [client.get(path, headers={"Host": host}).status_code for path in paths]

    assert answers == [200, 200, 400, 400, 400]
