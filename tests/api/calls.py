"""Calls the API as one of the cast, or as a visitor."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from bakeoff.domain import accounts

BOARD = "tasks/cws/leaderboards/test/closed/news"


class Caller:
    def __init__(self, user=None, **headers):
        if user:
            headers["Authorization"] = f"Bearer {accounts.issue_token(user, 'tests')}"
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def get(self, route, headers=None, **query):
        return self.client.get(f"/api/v1/{route}", query, headers=headers)

    def send(self, method, route, body=""):
        """`body` goes as JSON, unless it is a string already."""
        text = body if isinstance(body, str) else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{route}", text, "application/json")

    def post(self, route, **body):
        return self.send("POST", route, body or "")

    def patch(self, route, **body):
        return self.send("PATCH", route, body)

    def form(self, route, data, file_name="run.txt", **fields):
        file = SimpleUploadedFile(file_name, data.encode() if isinstance(data, str) else data)
        return self.client.post(f"/api/v1/{route}", fields | {"file": file})

    def upload(self, data, **fields):
        board = {"phase": "test", "track": "closed", "corpus": "news"}
        return self.form("tasks/cws/submissions", data, **board | fields)


def answer(response, status=200):
    assert response.status_code == status, response.content
    return response.json()


def refusal(response, status):
    """The message of an error, which must have the one shape that all errors have."""
    body = answer(response, status)
    assert list(body) == ["detail"] and isinstance(body["detail"], str)
    return body["detail"]


def zipped(texts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return buffer.getvalue()
