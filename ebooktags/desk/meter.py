"""How a book's tags fill a retailer's keyword budget."""

from dataclasses import dataclass

from ebooktags.formats.packing import Packing, pack
from ebooktags.models import RetailerProfile


@dataclass(frozen=True)
class Meter:
    profiles: list[RetailerProfile]
    profile: RetailerProfile
    packing: Packing

    @property
    def boxes(self) -> list[tuple[str, int]]:
        return [(text, self.profile.budget.measure(text)) for text in self.packing.boxes]


def meter(tags: list[str], slug: str) -> Meter | None:
    """For the retailer with this slug, or else the first. None if an admin has deleted them all."""
    if not (profiles := list(RetailerProfile.objects.all())):
        return None
    profile = next((profile for profile in profiles if profile.slug == slug), profiles[0])
    return Meter(profiles, profile, pack(tags, profile.budget))
