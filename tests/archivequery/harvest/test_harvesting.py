import pytest
from django.core import serializers
from django.core.management import call_command
from django.urls import reverse

from archivequery.harvest import network
from archivequery.harvest.verbs import harvest_now, start_harvest
from tests.archivequery.lines import visit
from workbench.errors import UserError
from workbench.models import Job

DOWN = dict.fromkeys(range(2, 2 + network.ATTEMPTS), (503, {}, ""))


def test_europeana_is_paged_by_cursor_and_filtered_by_language(archive, service, monkeypatch):
    monkeypatch.setenv("EUROPEANA_API_KEY", service.key)
    call_command("harvest", "europeana", "ukiyo", "--language", "de", "--url", f"{service.url}/search.json")
    assert archive.items.count() == 240
    assert [asked["cursor"] for asked, _headers in service.requests] == ["*", "Ao+/100==", "Ao+/200==", "Ao+/240=="]
    assert service.key not in serializers.serialize("json", [*archive.items, *Job.objects.all()])
    assert service.key not in str([asked for asked, _headers in service.requests])


@pytest.mark.parametrize("status", [400, 401])
def test_a_refusal_is_explained_without_the_key(europeana, service, status):
    service.mishaps[1] = status, {}, f'{{"success": false, "error": "Invalid API key {service.key}"}}'
    with pytest.raises(UserError, match="API key") as refusal:
        harvest_now(europeana)
    assert service.key not in str(refusal.value) + Job.objects.get().log


def test_oai_is_paged_by_token_and_later_deletions_apply(archive, repository, service):
    harvest_now(repository)
    item = archive.items.get(identifier="3")
    assert item.metadata == {"title": "東海道 3", "artist": "広重"}
    assert (item.page_url, item.image_url) == ("https://prints.example/item/3", "https://prints.example/3.jpg")
    service.titles |= {2: None, 3: "箱根"}
    call_command("harvest")
    assert dict(archive.items.values_list("identifier", "title")) == {
        "1": "東海道 1",
        "3": "箱根",
        "4": "東海道 4",
        "5": "東海道 5",
    }


def test_oai_identifiers_match_logged_items_only_without_their_prefix(archive, service, load):
    call_command("harvest", "oai", f"{service.url}/oai?verb=Identify")
    assert load("log", visit(0, "a", 1)).details["matches"] == {"matched": 0, "logged": 1, "unmatched": ["1"]}
    call_command("harvest", "oai", f"{service.url}/oai", "--id-prefix", "oai:prints.example:")
    assert load("log", visit(0, "a", 1)).details["matches"]["matched"] == 1


def test_busy_silent_and_cut_off_replies_are_retried(archive, repository, service):
    service.mishaps = {2: (429, {"Retry-After": "0"}, ""), 3: None, 4: (200, {"Content-Length": "99"}, "<OAI")}
    harvest_now(repository)
    assert (archive.items.count(), len(service.requests)) == (5, 6)


def test_a_pause_lasts_as_long_as_the_service_asks(service):
    service.mishaps[1] = 503, {"Retry-After": "120"}, ""

    def stop(step):
        raise InterruptedError(step)

    with pytest.raises(InterruptedError, match="again in 119 s"):
        network.Client(f"{service.url}/oai", {}, stop).get({})


@pytest.mark.parametrize(("token_prefix", "requests"), [("set/+", 2), ("expired", 4)])
def test_a_failed_harvest_changes_nothing_and_resumes(archive, repository, service, token_prefix, requests):
    service.mishaps = DOWN
    with pytest.raises(UserError, match="status 503"):
        harvest_now(repository)
    assert not archive.items.exists()
    service.requests, service.mishaps, service.token_prefix = [], {}, token_prefix
    harvest_now(repository)
    assert (archive.items.count(), len(service.requests), repository.pages.count()) == (5, requests, 0)


def test_a_service_that_goes_in_circles_is_given_up(repository, service):
    service.mishaps[2] = 200, {}, service.oai({})[1]
    with pytest.raises(UserError, match="already given"):
        harvest_now(repository)


def test_an_empty_set_says_so(repository):
    repository.selection = "empty"
    repository.save()
    with pytest.raises(UserError, match="no records"):
        harvest_now(repository)


def test_a_curator_starts_a_harvest_once_and_a_worker_imports_it(archive, repository, curator, client_of, run_jobs):
    client = client_of(curator)
    client.post(reverse("archivequery:start_harvest", args=[archive.slug, repository.pk]))
    start_harvest(repository, curator)
    assert [(job.kind, job.state) for job in run_jobs("default")] == [("harvest", "done"), ("import", "done")]
    assert archive.items.count() == 5
    assert "Its import" in client.get(reverse("archivequery:harvests", args=[archive.slug])).text


def test_only_admins_set_addresses_and_the_key_is_never_shown(archive, europeana, admin, curator, client_of):
    url = reverse("archivequery:edit_harvest", args=[archive.slug, europeana.pk])
    form = {"protocol": "europeana", "url": europeana.url, "selection": "hokusai"}
    assert client_of(curator).post(url, form).status_code == 403
    client = client_of(admin)
    assert client.post(url, form).status_code == 302
    assert archive.harvest_sources.get(selection="hokusai").api_key == europeana.api_key
    pages = [client.get(url), client.post(url, form | {"api_key": europeana.api_key, "language": "x"})]
    pages.append(client.get(reverse("archivequery:harvests", args=[archive.slug])))
    assert all(page.status_code == 200 and europeana.api_key not in page.text for page in pages)
    assert client.post(url, form | {"url": europeana.url + "/elsewhere"}).context["form"].has_error("api_key")
