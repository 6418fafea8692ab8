"""The table behind the cache, which counts failed sign-ins."""

from django.core.management import call_command
from django.db import migrations


def create_cache_table(*_: object) -> None:
    call_command("createcachetable", verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(create_cache_table, migrations.RunPython.noop)]
