"""Only an organizer can make the real web server take a very large request."""

import re
import socket

from tests.stack.contest import PASSWORD, send_form

FORM = "/tasks/trial/manage/corpora/main/attachments/new/"
#: Just over what the web server takes from anyone, when the upload limit is 1 MiB.
LARGE = 67 << 20


def announce(site, path, client):
    """The status that answers a large request's headers alone."""
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Length: {LARGE}"]
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall("\r\n".join([*lines, f"Cookie: {cookies}", "", ""]).encode())
        return int(connection.recv(100).split()[1])


def test_a_large_request_is_taken_only_from_an_organizer(new_site):
    site = new_site("embedded", BAKEOFF_MAX_UPLOAD_MB="1", BAKEOFF_MAX_ATTACHMENT_MB="67")
    site.seed(teams=1).start()
    client = site.client()
    assert announce(site, FORM, client) == 413
    send_form(client, "/accounts/login/", login="user0", password=PASSWORD)
    assert announce(site, FORM, client) == announce(site, "/new-task/bundle/", client) == 413
    site.python("""
        from bakeoff.models import Task, User
        User.objects.filter(username="user0").update(is_organizer=True)
        Task.objects.get().organizers.add(User.objects.get(username="user0"))
    """)
    assert announce(site, "/tasks/trial/upload/", client) == 413
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(FORM).text)[1]

    def send(path, size):
        fields = {"csrfmiddlewaretoken": token, "name": "Kit"}
        return client.post(path, data=fields, files={"file": ("kit.bin", bytes(size))})

    assert "67 MiB for an attachment" in send(FORM, LARGE + (2 << 20)).text
    assert "bakeoff task import" in send("/new-task/bundle/", LARGE).text
    assert send(FORM, LARGE).status_code == 302
    (kit,) = client.get("/api/v1/tasks/trial").json()["attachments"]
    assert client.get(kit["path"]).content == bytes(LARGE)
