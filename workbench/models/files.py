from django.db import models


class FileChunk(models.Model):
    """A piece of a file in `DatabaseStorage`."""

    name = models.CharField(max_length=300)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "position"], name="chunk_is_stored_once")]

    def __str__(self) -> str:
        return f"{self.name} [{self.position}]"
