"""A folder, or a bucket on S3, GCS or Azure, behind one interface."""

from paigow_runtime.objects.store import Listed, Missing, ObjectStore, StoreError
from paigow_runtime.objects.url import store_url

__all__ = ["Listed", "Missing", "ObjectStore", "StoreError", "store_url"]
