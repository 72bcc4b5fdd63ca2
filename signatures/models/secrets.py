from django.db import models


class StoredSecret(models.Model):
    """A secret that every process must share, kept encrypted. It also shows whether a key is right."""

    name = models.CharField(primary_key=True, max_length=50)
    encrypted = models.BinaryField()

    def __str__(self) -> str:
        return self.name
