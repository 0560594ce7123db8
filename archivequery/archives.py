"""Finding the archive that a command means."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from archivequery.models import Archive
from workbench.errors import UserError

FIRST_SLUG = "archive"
#: Pages of their own under /archives/.
RESERVED_SLUGS = {"new", "templates"}


def choose_archive(slug: str | None = None, *, create: bool = False) -> Archive:
    """The named archive, or the only one. With `create`, one that is missing is made, as imports want."""
    slugs = list(Archive.objects.values_list("slug", flat=True))
    if not slug and len(slugs) > 1:
        raise UserError(_("Name the archive with --archive: %s.") % ", ".join(slugs))
    if not slug and not slugs and not create:
        raise UserError(_("There is no archive yet. Import some items or clicks first."))
    slug = slug or (slugs[0] if slugs else FIRST_SLUG)
    if slug in slugs:
        return Archive.objects.get(slug=slug)
    if not create:
        raise UserError(_("There is no archive “%s”.") % slug + (f" ({', '.join(slugs)})" if slugs else ""))
    try:
        validate_slug(slug)
    except ValidationError as error:
        raise UserError(" ".join(error.messages)) from error
    return Archive.objects.get_or_create(slug=slug, defaults={"name": slug.replace("-", " ").capitalize()})[0]


def validate_slug(slug: str) -> None:
    Archive._meta.get_field("slug").clean(slug, None)
    if slug in RESERVED_SLUGS:
        raise ValidationError(_("“%s” is the name of a page. Choose another short name.") % slug)
