from ebooktags.models import Book

VAMPIRE = {"title": "Carmilla", "authors": ["Sheridan Le Fanu"], "description": "A vampire haunts a lonely castle."}
VOYAGE = {"title": "The Pirate Ship", "description": "Pirates sail the sea in search of treasure on an island."}


def names(suggestions):
    return [each["tag"] for each in suggestions]


def test_suggestions_agree_singly_and_in_batches_and_can_be_accepted_in_bulk(api, sample):
    stored = [sample.pk, Book.objects.earliest("pk").pk]
    offers = [api.get(f"books/{pk}/suggestions", limit=5) for pk in stored]
    singly = [api.post("suggestions", 200, book=book, limit=5)["suggestions"] for book in (VAMPIRE, VOYAGE)]

    assert all(offer["version"] and offer["suggestions"][0]["reasons"] for offer in offers)
    of_stored = api.post("books/suggestions", 200, ids=stored, limit=5)["results"]
    assert list(map(names, of_stored)) == [names(offer["suggestions"]) for offer in offers]
    of_posted = api.post("suggestions/batch", 200, books=[VAMPIRE, VOYAGE], limit=5)["results"]
    assert list(map(names, of_posted)) == list(map(names, singly))
    assert "vampire" in " ".join(names(singly[0])).lower()

    confident = [
        each["tag"]
        for each in api.get(f"books/{sample.pk}/suggestions", limit=30)["suggestions"]
        if each["score"] >= 0.5
    ]
    job = api.post("batches/accept", 202, threshold=0.5, books={"q": sample.title})
    assert api.get(f"books/{sample.pk}")["unreviewed_tags"] == confident != []
    api.post(f"batches/{job['result']['batch']}/undo", 202)
    assert api.post(f"books/{sample.pk}/accept-above", 201, threshold=0.5)["detail"]["decisions"] == len(confident)


def test_a_batch_is_refused_whole_if_it_is_too_large_or_names_no_book(api, emma):
    assert "100" in api.post("suggestions/batch", 400, books=[VAMPIRE] * 101)["detail"]
    assert "987654" in api.post("books/suggestions", 422, ids=[emma.pk, 987654])["detail"]
