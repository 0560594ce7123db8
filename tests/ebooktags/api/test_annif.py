import pytest
import requests
from annif_client import AnnifClient

TEXT = "Carmilla\nA vampire haunts a lonely castle."


def test_annifs_client_works_with_a_token_in_its_address(transactional_db, live_server, api, sample, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    address = f"{live_server.url}/api/annif/v1/"
    annif = AnnifClient(address.replace("://", f"://token:{api.secret}@"))

    assert annif.api_info["title"] == "Headword"
    assert annif.projects == [annif.get_project("tags")]
    assert annif.projects[0]["is_trained"]
    found = annif.suggest("tags", TEXT, limit=5)
    native = api.post(
        "suggestions", 200, book=dict(zip(["title", "description"], TEXT.split("\n"), strict=True)), limit=5
    )
    assert [each["label"] for each in found] == [each["tag"] for each in native["suggestions"]] != []
    assert found[0].keys() == {"uri", "label", "notation", "score"}
    assert annif.suggest("tags", TEXT, threshold=(found[1]["score"] + found[2]["score"]) / 2) == found[:2]
    assert annif.suggest("tags", TEXT, limit=0) == []
    first, second = annif.suggest_batch("tags", [{"text": TEXT, "document_id": "a"}, {"text": ""}], limit=5)
    assert (first["document_id"], second["document_id"]) == ("a", None)
    assert [each["uri"] for each in first["results"]] == [each["uri"] for each in found]
    with pytest.raises(ValueError, match="Project 'yso' not found"):
        annif.suggest("yso", TEXT)
    with pytest.raises(requests.HTTPError, match="400"):
        annif.suggest_batch("tags", [{"text": TEXT}] * 33)
    with pytest.raises(requests.HTTPError, match="401"):
        AnnifClient(address).suggest("tags", TEXT)
