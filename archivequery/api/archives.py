"""Archives, their items and their dictionaries."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from archivequery import dictionary
from archivequery.desk.publishing import MOST_ORIGINS, set_publishing
from archivequery.forms import ArchiveForm
from archivequery.learner import QUERIES
from archivequery.models import Archive, Edition, Item, Term
from archivequery.search import browse
from archivequery.statistics import click_statistics
from archivequery.text import typed_text
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Search, Shape, page, paged, text, texts
from workbench.forms import validated
from workbench.models import Role
from workbench.versions.learners import slug_of


class ArchiveSettings(Shape):
    name = serializers.CharField(max_length=200)
    search_url = text(500, help_text="The archive's search page, with {query} in place of the words.")


class NewArchive(ArchiveSettings):
    slug = serializers.SlugField(max_length=50, required=False, help_text="Part of the public address, for good.")


class Publishing(Shape):
    sites = texts(max_length=MOST_ORIGINS, help_text="The sites whose pages may call the public endpoint.")
    automatically = serializers.BooleanField(help_text="Publish narrower suggestions after each training.")


class ArchiveDetail(serializers.ModelSerializer):
    model = serializers.SerializerMethodField(help_text="Its model's name in the calls on models.")
    sites = texts(source="allowed_origins")

    class Meta:
        model = Archive
        fields = ["slug", "name", "search_url", "sites", "publish_automatically", "log_rules", "model"]

    def get_model(self, archive: Archive) -> str:
        return slug_of(QUERIES.name, str(archive.pk))


class ArchiveStatistics(Shape):
    items = serializers.IntegerField(source="count")
    clicks = serializers.DictField(help_text="The figures of the statistics page; empty with no log.")


class ArchiveItem(serializers.ModelSerializer):
    id = serializers.CharField(source="identifier")

    class Meta:
        model = Item
        fields = ["id", "title", "series", "artist", "genre", "date", "page_url", "image_url", "extra"]


class DictionaryTerm(Shape):
    term = serializers.CharField(source="text", max_length=dictionary.MAX_TERM_LENGTH)
    reading = text(dictionary.MAX_TERM_LENGTH, help_text="In kana or romaji.")


class TermEdit(DictionaryTerm):
    replacing = text(dictionary.MAX_TERM_LENGTH, help_text="The term that this one corrects.")


class WhichTerm(Shape):
    term = serializers.CharField(max_length=dictionary.MAX_TERM_LENGTH)


def archive_named(slug: str) -> Archive:
    return get_object_or_404(Archive, slug=slug)


def _saved(form: ArchiveForm) -> Archive:
    validated(form)
    return form.save()


@operation(Role.CURATOR, query=Paging, gives=paged(ArchiveDetail))
def list_archives(call: Call, asked: Asked) -> Asked:
    """The archives, by name."""
    return page(call, asked, Archive.objects.order_by("name", "pk"))


@operation(Role.CURATOR, body=NewArchive, gives=ArchiveDetail, status=201)
def add_archive(call: Call, asked: Asked) -> Archive:
    """Add an empty archive."""
    return _saved(ArchiveForm(asked))


@operation(Role.CURATOR, gives=ArchiveDetail)
def read_archive(call: Call, slug: str) -> Archive:
    """An archive's settings."""
    return archive_named(slug)


@operation(Role.CURATOR, body=ArchiveSettings, gives=ArchiveDetail)
def change_archive(call: Call, asked: Asked, slug: str) -> Archive:
    """Change the fields that you send."""
    archive = archive_named(slug)
    return _saved(ArchiveForm({"name": archive.name, "search_url": archive.search_url} | asked, instance=archive))


@operation(Role.CURATOR, body=Publishing, gives=ArchiveDetail)
def change_publishing(call: Call, asked: Asked, slug: str) -> Archive:
    """Say who may call the public endpoint, and whether to publish with nobody looking."""
    set_publishing(archive := archive_named(slug), call.user, **asked)
    return archive


@operation(Role.CURATOR, gives=ArchiveStatistics)
def read_statistics(call: Call, slug: str) -> Asked:
    """What the archive's imports add up to."""
    archive = archive_named(slug)
    return {"count": archive.statistics(Edition.Kind.ITEMS).get("items", 0), "clicks": click_statistics(archive)}


@operation(Role.CURATOR, query=Search, gives=paged(ArchiveItem))
def list_items(call: Call, asked: Asked, slug: str) -> Asked:
    """The items, or those that a query finds. An item's id finds it first."""
    return page(call, asked, browse(archive_named(slug), typed_text(asked.get("q", ""))))


@operation(Role.CURATOR, query=Search, gives=paged(DictionaryTerm))
def list_terms(call: Call, asked: Asked, slug: str) -> Asked:
    """The dictionary of expert terms."""
    return page(call, asked, dictionary.find_terms(archive_named(slug), asked.get("q", "")))


@operation(Role.CURATOR, body=TermEdit, gives=DictionaryTerm)
def save_term(call: Call, asked: Asked, slug: str) -> Term:
    """Add a term or correct one. No import overrides this."""
    return dictionary.save_term(archive_named(slug), **asked)


@operation(Role.CURATOR, query=WhichTerm)
def remove_term(call: Call, asked: Asked, slug: str) -> None:
    """Take a term out, whatever is imported later."""
    dictionary.remove_term(archive_named(slug), asked["term"])
