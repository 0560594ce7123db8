"""A loopback server that behaves as Europeana's Search API and an OAI-PMH repository are documented to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import pytest

from archivequery.harvest import network

KEY = "s3cret-key"
OAI = '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{}</OAI-PMH>'
RECORD = """<record><header><identifier> oai:prints.example:{0} </identifier></header><metadata>
<dc xmlns="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title>{1}</dc:title><dc:creator>広重</dc:creator><dc:identifier>https://prints.example/{0}.jpg</dc:identifier>
<dc:identifier>https://prints.example/item/{0}</dc:identifier></dc></metadata></record>"""
DELETED = '<record><header status="deleted"><identifier>oai:prints.example:{0}</identifier></header></record>'


class Service(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.key = f"http://localhost:{self.server_port}", KEY
        #: Parameters and headers of each request.
        self.requests = []
        #: Request number → (status, headers, body) to send instead, or None to hang up.
        self.mishaps = {}
        #: Id → title, or None for a deleted record.
        self.titles = {number: f"東海道 {number}" for number in range(1, 6)}
        self.token_prefix = "set/+"

    def europeana(self, asked, key):
        if key != KEY:
            return 401, json.dumps({"success": False, "error": f"Invalid API key {key}", "code": "401_key_invalid"})
        if "start" in asked or asked["cursor"][:4] not in ("*", "Ao+/"):
            return 400, json.dumps({"success": False, "error": "Invalid cursor"})
        items = [
            {
                "id": f"/15/{number}",
                "title": [f"Ukiyo {number}"],
                "language": ["de" if number % 5 else "nl"],
                "guid": f"https://www.europeana.eu/item/15/{number}?utm_campaign={key}",
                "edmIsShownAt": [f"https://api.europeana.eu/api/{key}/redirect?shownAt=x"],
            }
            for number in range(300)
        ]
        items = [item for item in items if asked.get("qf") in (None, f"LANGUAGE:{item['language'][0]}")]
        start = int(asked["cursor"][4:].rstrip("=") or 0)
        page = items[start : start + min(int(asked["rows"]), 100)]
        onward = {"nextCursor": f"Ao+/{start + len(page)}=="} if page else {}
        return 200, json.dumps({"apikey": key, "success": True, "totalResults": len(items), "items": page} | onward)

    def oai(self, asked):
        token = asked.get("resumptionToken")
        if token and len(asked) > 2:
            return 200, OAI.format('<error code="badArgument"/>')
        if token and not token.startswith(self.token_prefix):
            return 200, OAI.format('<error code="badResumptionToken"/>')
        if asked.get("set") == "empty":
            return 200, OAI.format('<error code="noRecordsMatch"/>')
        start = int(token.removeprefix(self.token_prefix)) if token else 0
        page = [(RECORD if title else DELETED).format(n, title) for n, title in self.titles.items()][start : start + 2]
        onward = f"{self.token_prefix}{start + 2}" if start + 2 < len(self.titles) else ""
        ending = f'<resumptionToken completeListSize="{len(self.titles)}">{onward}</resumptionToken>'
        return 200, OAI.format(f"<ListRecords>{''.join(page)}{ending}</ListRecords>")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        asked = dict(parse_qsl(query))
        self.server.requests.append((asked, self.headers))
        if (number := len(self.server.requests)) in self.server.mishaps:
            if self.server.mishaps[number] is None:
                return
            status, headers, body = self.server.mishaps[number]
        elif path == "/oai":
            (status, body), headers = self.server.oai(asked), {}
        else:
            (status, body), headers = self.server.europeana(asked, self.headers["X-Api-Key"]), {}
        data = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(settings, monkeypatch):
    """It is allowed under the name localhost, and not as 127.0.0.1."""
    settings.HARVEST_PRIVATE_HOSTS = ["localhost"]
    monkeypatch.setattr(network, "FIRST_PAUSE_SECONDS", 0.001)
    with Service() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def repository(archive, service):
    return archive.harvest_sources.create(protocol="oai", url=f"{service.url}/oai", id_prefix="oai:prints.example:")


@pytest.fixture
def europeana(archive, service):
    url = f"{service.url}/record/v2/search.json"
    return archive.harvest_sources.create(protocol="europeana", url=url, selection="ukiyo", api_key=KEY)
