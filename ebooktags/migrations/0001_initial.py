import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workbench", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Book",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("withdrawn", models.BooleanField(db_default=False, default=False)),
                ("deleted", models.BooleanField(db_default=False, default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[("new", "New"), ("in_progress", "In progress"), ("done", "Done")],
                        db_default="new",
                        default="new",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("tag_count", models.PositiveIntegerField(default=0)),
                ("isbn", models.CharField(blank=True, max_length=13, verbose_name="ISBN")),
                ("reference", models.CharField(blank=True, max_length=255, verbose_name="id")),
                ("language", models.CharField(blank=True, max_length=255, verbose_name="language")),
                ("publisher", models.CharField(blank=True, max_length=255, verbose_name="publisher")),
                ("year", models.SmallIntegerField(blank=True, null=True, verbose_name="year")),
                ("title", models.TextField(verbose_name="title")),
                ("subtitle", models.TextField(blank=True, verbose_name="subtitle")),
                ("authors", models.TextField(blank=True, verbose_name="authors")),
                ("series", models.TextField(blank=True, verbose_name="series")),
                ("categories", models.TextField(blank=True, verbose_name="categories")),
                ("hidden_keywords", models.TextField(blank=True, verbose_name="hidden keywords")),
                ("corrections", models.JSONField(blank=True, null=True)),
                ("search_text", models.TextField(blank=True)),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "brought_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workbench.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RetailerProfile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, unique=True, verbose_name="name")),
                ("slug", models.SlugField(unique=True, verbose_name="short name")),
                (
                    "boxes",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="boxes",
                    ),
                ),
                (
                    "size",
                    models.PositiveSmallIntegerField(
                        validators=[django.core.validators.MinValueValidator(1)], verbose_name="size of each box"
                    ),
                ),
                (
                    "unit",
                    models.CharField(
                        choices=[("characters", "characters"), ("bytes", "bytes")],
                        default="characters",
                        max_length=10,
                        verbose_name="counted in",
                    ),
                ),
                (
                    "separator",
                    models.CharField(
                        choices=[(" ", "Space"), ("; ", "Semicolon and space"), (";", "Semicolon"), (", ", "Comma")],
                        default=" ",
                        max_length=2,
                        verbose_name="between tags",
                    ),
                ),
                ("repeat_words", models.BooleanField(default=True, verbose_name="words may repeat")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("detail", models.JSONField(blank=True, default=dict)),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workbench.job",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="ebooktags.batch",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BookCategory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.book"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255, unique=True)),
                ("ignored", models.BooleanField(default=False)),
                (
                    "book",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="campaigns",
                        to="ebooktags.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "format",
                    models.CharField(
                        choices=[("xlsx", "Excel workbook"), ("csv", "CSV"), ("onix", "ONIX")],
                        default="xlsx",
                        max_length=4,
                    ),
                ),
                ("channel", models.CharField(max_length=70)),
                ("filters", models.JSONField(blank=True, default=dict)),
                ("only_changed", models.BooleanField(default=False)),
                ("file", models.CharField(blank=True, max_length=200)),
                ("file_type", models.CharField(blank=True, max_length=4)),
                ("counts", models.JSONField(blank=True, default=dict)),
                ("downloaded_at", models.DateTimeField(blank=True, null=True)),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workbench.job",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "profile",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="ebooktags.retailerprofile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExportedBook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.BigIntegerField()),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.book"
                    ),
                ),
                (
                    "export",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.export"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExportNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("changed", "With new keywords"),
                            ("same", "With the same keywords"),
                            ("overflow", "With tags that did not fit"),
                            ("held_back", "With tags held back"),
                            ("left_out", "Left out"),
                        ],
                        max_length=9,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("added", models.TextField(blank=True)),
                ("removed", models.TextField(blank=True)),
                ("age", models.PositiveIntegerField(null=True)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.book"
                    ),
                ),
                (
                    "export",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="ebooktags.export",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Facet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("publisher", "Publisher"), ("category", "Category"), ("language", "Language")],
                        max_length=9,
                    ),
                ),
                ("value", models.CharField(max_length=255)),
                ("books", models.PositiveIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "-books"], name="facet_by_size")],
                "constraints": [models.UniqueConstraint(fields=("kind", "value"), name="facet_unique")],
            },
        ),
        migrations.CreateModel(
            name="Identifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("isbn", "ISBN"), ("id", "Id")], max_length=4)),
                ("value", models.CharField(max_length=255)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="identifiers", to="ebooktags.book"
                    ),
                ),
                (
                    "brought_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workbench.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReaderTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.CharField(choices=[("search", "Search term"), ("review", "Review keyword")], max_length=6),
                ),
                ("key", models.CharField(max_length=255)),
                ("display", models.CharField(max_length=255)),
                ("count", models.PositiveBigIntegerField()),
                ("staged", models.BooleanField(default=False)),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reader_terms",
                        to="ebooktags.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StagedValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tag_id", models.BigIntegerField(null=True)),
                ("origin", models.CharField(blank=True, max_length=8)),
                ("category", models.CharField(blank=True, max_length=255)),
                ("position", models.IntegerField()),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ebooktags.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("repeats", models.BigIntegerField(null=True)),
                ("said", models.TextField(blank=True)),
                ("product", models.BinaryField(null=True)),
                ("sent", models.DateField(null=True)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.book"
                    ),
                ),
                (
                    "brought_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workbench.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=255, unique=True)),
                ("display", models.CharField(max_length=255)),
                ("blocked", models.BooleanField(db_default=False, default=False)),
                ("use_count", models.PositiveIntegerField(db_default=0, default=0)),
                (
                    "brought_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workbench.import",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="aliases",
                        to="ebooktags.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rejection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rejections",
                        to="ebooktags.book",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rejections", to="ebooktags.tag"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("detail", models.JSONField(blank=True, default=dict)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("accept", "Accepted"),
                            ("reject", "Rejected"),
                            ("add", "Added"),
                            ("remove", "Removed"),
                            ("reorder", "Reordered the tags"),
                            ("status", "Changed the status"),
                            ("assign", "Assigned"),
                            ("create", "Added the book"),
                            ("correct", "Corrected the book"),
                            ("delete", "Deleted the book"),
                            ("restore", "Restored the book"),
                            ("undo", "Undid"),
                        ],
                        max_length=8,
                    ),
                ),
                ("rank", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("score", models.FloatField(blank=True, null=True)),
                ("source", models.CharField(blank=True, max_length=16)),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="ebooktags.batch",
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="ebooktags.book"
                    ),
                ),
                (
                    "model_version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workbench.modelversion",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="ebooktags.decision",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="ebooktags.tag",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BookTag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.IntegerField()),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("import", "Imported"),
                            ("editor", "Added by an editor"),
                            ("accepted", "Accepted"),
                            ("bulk", "Accepted in bulk"),
                        ],
                        max_length=8,
                    ),
                ),
                ("touched", models.BooleanField(default=True)),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="book_tags",
                        to="ebooktags.book",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="book_tags",
                        to="ebooktags.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TermCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row", models.PositiveBigIntegerField()),
                (
                    "source",
                    models.CharField(choices=[("search", "Search term"), ("review", "Review keyword")], max_length=6),
                ),
                ("scope", models.TextField(blank=True)),
                ("term", models.CharField(blank=True, max_length=255)),
                ("first_day", models.DateField(null=True)),
                ("last_day", models.DateField(null=True)),
                ("count", models.PositiveBigIntegerField()),
                ("review", models.TextField(blank=True)),
                (
                    "book",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ebooktags.book"
                    ),
                ),
                (
                    "brought_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workbench.import"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="counts",
                        to="ebooktags.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VocabularyChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("detail", models.JSONField(blank=True, default=dict)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("merge", "Merged"),
                            ("rename", "Renamed"),
                            ("block", "Blocked"),
                            ("unblock", "Unblocked"),
                            ("keep", "Kept apart"),
                            ("undo", "Undid"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="ebooktags.tag"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ebooktags.tag",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="ebooktags.vocabularychange",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StagedBook",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ebooktags.book",
                    ),
                ),
                ("withdrawn", models.BooleanField()),
                ("isbn", models.TextField()),
                ("reference", models.TextField()),
                ("language", models.TextField()),
                ("publisher", models.TextField()),
                ("year", models.SmallIntegerField(null=True)),
                ("title", models.TextField()),
                ("subtitle", models.TextField()),
                ("authors", models.TextField()),
                ("series", models.TextField()),
                ("categories", models.TextField()),
                ("hidden_keywords", models.TextField()),
                ("search_text", models.TextField()),
                ("description", models.TextField()),
                (
                    "brought_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workbench.import",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                fields=["tag_count", "id", "status", "language", "assignee", "withdrawn", "deleted", "brought_by"],
                name="book_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                fields=["status", "tag_count", "id", "language", "assignee", "withdrawn", "deleted", "brought_by"],
                name="book_queue_status",
            ),
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                fields=[
                    "publisher",
                    "tag_count",
                    "id",
                    "status",
                    "language",
                    "assignee",
                    "withdrawn",
                    "deleted",
                    "brought_by",
                ],
                name="book_queue_publisher",
            ),
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                fields=["language", "tag_count", "id", "status", "assignee", "withdrawn", "deleted", "brought_by"],
                name="book_queue_language",
            ),
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                fields=["assignee", "tag_count", "id", "status", "language", "withdrawn", "deleted", "brought_by"],
                name="book_queue_assignee",
            ),
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                condition=models.Q(("withdrawn", True), ("deleted", True), _connector="OR"),
                fields=["id"],
                name="book_hidden",
            ),
        ),
        migrations.AddConstraint(
            model_name="bookcategory",
            constraint=models.UniqueConstraint(fields=("name", "book"), name="book_category_unique"),
        ),
        migrations.AddIndex(
            model_name="exportnote",
            index=models.Index(fields=["export", "kind"], name="export_note_by_kind"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(fields=("value", "kind"), name="identifier_unique"),
        ),
        migrations.AddIndex(
            model_name="readerterm",
            index=models.Index(fields=["book", "source", "-count"], name="reader_term_by_book"),
        ),
        migrations.AddIndex(
            model_name="stagedvalue",
            index=models.Index(fields=["book", "tag_id"], name="staged_value_by_book"),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(fields=["-use_count", "key"], name="tag_by_use"),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(condition=models.Q(("blocked", True)), fields=["key"], name="tag_blocked"),
        ),
        migrations.AddConstraint(
            model_name="rejection",
            constraint=models.UniqueConstraint(fields=("book", "tag"), name="rejection_unique"),
        ),
        migrations.AddIndex(
            model_name="booktag",
            index=models.Index(fields=["tag", "book"], name="book_tag_by_tag"),
        ),
        migrations.AddConstraint(
            model_name="booktag",
            constraint=models.UniqueConstraint(fields=("book", "tag"), name="book_tag_unique"),
        ),
    ]
