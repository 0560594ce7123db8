"""The calls of Annif's REST API that ask for suggestions, in its own shapes, so that its clients work unchanged."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import NotFound
from rest_framework.parsers import FormParser

from ebooktags.api.books import LISTS
from ebooktags.api.suggestions import record_of
from ebooktags.formats.records import BookRecord
from ebooktags.models import Facet
from ebooktags.search import facet_values
from ebooktags.suggesting.algorithms import RANKER
from ebooktags.suggesting.learner import tag_learner
from ebooktags.suggesting.records import suggest_for_records
from ebooktags.suggesting.suggestions import MAX_LIMIT, Asking, present_model
from recommenders.text.keys import key
from workbench.api.access import BearerToken, TokenAsPassword
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Share, text, texts
from workbench.models import ModelVersion, Role
from workbench.tables import split_list

PROJECT = tag_learner.name
METADATA = ["title", "subtitle", "description", "authors", "series", "categories", "publisher", "language", "isbn"]
MAX_DOCUMENTS = 32
#: Clients send whole books. The start of one is as much as a description can be.
READ_CHARACTERS = 100_000
LONGEST_TITLE = 200
CALLERS = (BearerToken, TokenAsPassword, SessionAuthentication)


class AnnifInfo(serializers.Serializer):
    title = serializers.CharField()
    version = serializers.CharField()


class AnnifBackend(serializers.Serializer):
    backend_id = serializers.CharField()


class AnnifVocabulary(serializers.Serializer):
    vocab_id = serializers.CharField()
    languages = texts()
    size = serializers.IntegerField(allow_null=True)
    loaded = serializers.BooleanField()


class AnnifProject(serializers.Serializer):
    project_id = serializers.CharField()
    name = serializers.CharField()
    language = serializers.CharField(help_text="The catalogue's commonest.")
    backend = AnnifBackend()
    vocab = AnnifVocabulary()
    vocab_language = serializers.CharField()
    is_trained = serializers.BooleanField()
    modification_time = serializers.DateTimeField(allow_null=True)
    metadata_fields = texts()


class AnnifProjects(serializers.Serializer):
    projects = AnnifProject(many=True)


class AnnifOptions(serializers.Serializer):
    limit = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=10)
    threshold = Share(default=0)
    language = text(50, help_text="Has no effect: tags are not translated.")


class AnnifText(AnnifOptions):
    text = serializers.CharField(allow_blank=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {f"metadata_{name}": text(READ_CHARACTERS) for name in METADATA}


class AnnifDocument(serializers.Serializer):
    document_id = text(2000, trim_whitespace=False)
    metadata = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)
    text = serializers.CharField(allow_blank=True)


class AnnifDocuments(serializers.Serializer):
    documents = serializers.ListField(child=AnnifDocument(), max_length=MAX_DOCUMENTS)


class AnnifSubject(serializers.Serializer):
    uri = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    notation = serializers.CharField(allow_null=True)
    score = serializers.FloatField()


class AnnifResults(serializers.Serializer):
    results = AnnifSubject(many=True)


class AnnifDocumentResults(AnnifResults):
    document_id = serializers.CharField(allow_null=True)


def _check(project_id: str) -> None:
    if project_id != PROJECT:
        raise NotFound(_("Project '%s' not found") % project_id)


def _project() -> Asked:
    trained_at = ModelVersion.objects.lineage(tag_learner.name, "").values_list("created_at", flat=True).first()
    [language] = facet_values(Facet.Kind.LANGUAGE, 1) or ["und"]
    return {
        "project_id": PROJECT,
        "name": _("Headword tags"),
        "language": language,
        "backend": {"backend_id": RANKER},
        "vocab": {"vocab_id": PROJECT, "languages": [language], "size": None, "loaded": True},
        "vocab_language": language,
        "is_trained": trained_at is not None,
        "modification_time": trained_at,
        "metadata_fields": METADATA,
    }


def _record(content: str, metadata: Mapping[str, str]) -> BookRecord:
    """With no title in the metadata, a short first line is taken for one."""
    fields: Asked = {name: metadata.get(name, "")[:READ_CHARACTERS] for name in METADATA}
    first_line, _break, rest = content.partition("\n")
    if not fields["title"] and len(first_line) <= LONGEST_TITLE:
        fields["title"], content = first_line.strip(), rest
    fields["description"] = f"{fields['description']}\n{content}".strip()[:READ_CHARACTERS]
    return record_of(fields | {name: split_list(fields[name]) for name in LISTS})


def _subjects(records: list[BookRecord], asked: Asked) -> list[list[Asked]]:
    if not records or not asked["limit"]:
        return [[] for _each in records]
    lists = suggest_for_records(
        records, Asking(limit=min(asked["limit"], MAX_LIMIT), reasons=False), present_model()[0]
    )
    return [
        [
            {"uri": f"urn:headword:tag:{quote(key(each.tag), safe='')}", "label": each.tag, "score": each.score}
            for each in suggestions
            if each.score >= asked["threshold"]
        ]
        for suggestions in lists
    ]


@operation(Role.EDITOR, gives=AnnifInfo, authenticators=CALLERS)
def annif_info(call: Call) -> Asked:
    """The service's name and version."""
    return {"title": "Headword", "version": version("headword")}


@operation(Role.EDITOR, gives=AnnifProjects, authenticators=CALLERS)
def annif_projects(call: Call) -> Asked:
    """There is one project, `tags`."""
    return {"projects": [_project()]}


@operation(Role.EDITOR, gives=AnnifProject, authenticators=CALLERS)
def annif_project(call: Call, project_id: str) -> Asked:
    """A project, and whether it is trained."""
    _check(project_id)
    return _project()


@operation(Role.EDITOR, body=AnnifText, parser=FormParser, gives=AnnifResults, authenticators=CALLERS)
def annif_suggest(call: Call, asked: Asked, project_id: str) -> Asked:
    """Tags for a text."""
    _check(project_id)
    metadata = {name: asked.get(f"metadata_{name}", "") for name in METADATA}
    return {"results": _subjects([_record(asked["text"], metadata)], asked)[0]}


@operation(
    Role.EDITOR, query=AnnifOptions, body=AnnifDocuments, gives=AnnifDocumentResults(many=True), authenticators=CALLERS
)
def annif_suggest_batch(call: Call, asked: Asked, project_id: str) -> list[Asked]:
    """Tags for up to 32 texts."""
    _check(project_id)
    documents = asked["documents"]
    lists = _subjects([_record(each["text"], each.get("metadata", {})) for each in documents], asked)
    return [
        {"document_id": each.get("document_id"), "results": found} for each, found in zip(documents, lists, strict=True)
    ]
