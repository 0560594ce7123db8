"""Pieces of requests and replies that several operations share."""

import json
import math
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from typing import IO, Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from workbench.paging import LAST_PAGE, page_of

#: The most books or queries in one request for suggestions, and the most rows on a page.
MAX_BATCH = 100
#: The most suggestions for each of them.
MAX_SUGGESTIONS = 100


class BoundedJSON(JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            data = super().parse(BytesIO(parser_context["request"].body), media_type)  # `body` limits the size
            json.dumps(data, ensure_ascii=False).encode()
        except RecursionError:
            raise ParseError(_("The JSON is nested too deeply.")) from None
        except UnicodeEncodeError:
            raise ParseError(_("The JSON has half of a surrogate pair, which is not text.")) from None
        return data


class Shape(serializers.Serializer):
    """Refuses JSON with a field that it does not have: a misspelt filter must not widen a bulk change."""

    def to_internal_value(self, data: Any) -> Any:
        is_json = isinstance(data, Mapping) and not isinstance(data, QueryDict)
        if is_json and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: [_("There is no such field.")] for name in sorted(unknown)})
        return super().to_internal_value(data)


class Share(serializers.FloatField):
    def __init__(self, min_value: float = 0, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(share := super().to_internal_value(data)):  # it would pass both bounds
            self.fail("invalid")
        return share


def text(max_length: int, **options: Any) -> serializers.CharField:
    """Text that may be left out, or blank."""
    return serializers.CharField(max_length=max_length, required=False, allow_blank=True, **options)


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def row_id(min_value: int = 1, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=min_value, max_value=2**53, **options)


def row_of(rows: Any, **options: Any) -> "serializers.PrimaryKeyRelatedField[Any]":
    return serializers.PrimaryKeyRelatedField(queryset=rows, pk_field=row_id(), **options)


class Paging(Shape):
    page = serializers.IntegerField(min_value=1, max_value=LAST_PAGE, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_BATCH, default=50)


class Search(Paging):
    q = text(300, help_text="Words to look for.")


@cache
def paged(row: type[serializers.BaseSerializer]) -> type[serializers.Serializer]:
    """The shape of `page`'s result."""
    following = serializers.CharField(allow_null=True, help_text="The address of the next page.")
    return type(f"{row.__name__}Page", (serializers.Serializer,), {"results": row(many=True), "next": following})


def page(request: Request, asked: Mapping[str, Any], rows: Any) -> dict[str, Any]:
    """The rows that `Paging` asked for. They are not counted, which would be the slow part."""
    found = page_of(rows, request, asked["page_size"])
    following = replace_query_param(request.build_absolute_uri(), "page", found.number + 1)
    return {"results": found.rows, "next": following if found.has_next else None}
