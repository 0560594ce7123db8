"""Calling the REST API as a program would."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from workbench.api.tokens import issue_token


class Api:
    """`Api(editor).get("books", q="emma")` gives the reply's JSON, after checking its status."""

    def __init__(self, user, role=None):
        self.secret = issue_token(user, "tests", role or user.role)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, expect=200, **query):
        return _read(self.client.get(f"/api/v1/{path}", query), expect)

    def rows(self, path, field, **query):
        return [row[field] for row in self.get(path, **query)["results"]]

    def send(self, method, path, expect, body=None):
        return _read(getattr(self.client, method)(f"/api/v1/{path}", body or {}, "application/json"), expect)

    def post(self, path, expect, **body):
        return self.send("post", path, expect, body)

    def upload(self, path, content, expect=202, **fields):
        file = SimpleUploadedFile("table.txt", content.encode())
        return _read(self.client.post(f"/api/v1/{path}", {"file": file, **fields}), expect)


def _read(reply, expect):
    assert reply.status_code == expect, reply.getvalue()
    if reply.streaming:
        return reply.getvalue()
    return reply.json() if reply.content else None
