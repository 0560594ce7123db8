from django.http import HttpResponse
from django.shortcuts import redirect

from workbench.accounts.roles import SignedInRequest


def home(request: SignedInRequest) -> HttpResponse:
    """Lead each person to their own desk."""
    if request.user.edits_books:
        return redirect("ebooktags:queue")
    return redirect("archivequery:archives")
