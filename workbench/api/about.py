"""What the API says of itself and of its caller."""

from django.http import JsonResponse
from rest_framework import serializers

from workbench.api.operations import Call, operation
from workbench.models import User


class Person(serializers.ModelSerializer):
    name = serializers.CharField(source="__str__")

    class Meta:
        model = User
        fields = ["id", "username", "name", "role"]


@operation(None, gives=Person)
def read_caller(call: Call) -> User:
    """Whose token this is, and the role that it has now."""
    return call.user


@operation(None)
def read_schema(call: Call) -> JsonResponse:
    """This API in OpenAPI 3."""
    from workbench.api.schema import openapi_schema

    return JsonResponse(openapi_schema())
