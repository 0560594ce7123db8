from django.apps.registry import Apps
from django.db import migrations

PROFILES = [
    {"name": "Amazon KDP", "slug": "kdp", "boxes": 7, "size": 50},
    {"name": "Amazon vendor feed", "slug": "amazon-vendor", "size": 250, "unit": "bytes", "repeat_words": False},
    {"name": "BISG", "slug": "bisg", "size": 500, "separator": "; "},
]


def add_profiles(apps: Apps, editor: object) -> None:
    for profile in PROFILES:
        apps.get_model("ebooktags", "RetailerProfile").objects.create(**profile)


class Migration(migrations.Migration):
    dependencies = [("ebooktags", "0002_search_index")]
    operations = [migrations.RunPython(add_profiles)]
