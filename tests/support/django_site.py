"""Django's own admin with one model, in a process of its own: `with DjangoSite(folder) as site`."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

USER, PASSWORD = "clerk", "plum-Tree-4417-gate"
PLANS = ("Free", "Team", "Team Plus")


class DjangoSite:
    """The form has Name, Email, Postcode, Plan (a list), Joined (a date), Notes and Newsletter (a tick box).

    Nothing is unique, so a row that is sent twice shows. A bad Email or Joined, or an empty Name, is refused.
    """

    def __init__(self, folder):
        self.database = Path(folder) / "django.sqlite3"

    def __enter__(self):
        self.database.parent.mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(self.database)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.url = f"http://127.0.0.1:{int(self.process.stdout.readline())}"
        self.list_url = f"{self.url}/admin/shop/customer/"
        self.add_url = f"{self.list_url}add/"
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def customers(self):
        with closing(sqlite3.connect(self.database, timeout=30)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute("select * from shop_customer order by id")]

    def clear(self, table="shop_customer"):
        """Clearing django_session signs everyone out."""
        with closing(sqlite3.connect(self.database, timeout=30)) as database, database:
            database.execute(f"delete from {table}")


def _configure(database):
    import django
    from django.conf import settings

    contrib = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
    processors = ["django.template.context_processors.request"]
    processors += [f"django.contrib.{each}.context_processors.{each}" for each in ("auth", "messages")]
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF="shop",
        STATIC_URL="/static/",
        TIME_ZONE="UTC",
        INSTALLED_APPS=[*(f"django.contrib.{each}" for each in contrib), "shop"],
        MIGRATION_MODULES=dict.fromkeys(contrib),
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": database,
                "OPTIONS": {"timeout": 30, "transaction_mode": "IMMEDIATE", "init_command": "pragma synchronous=off"},
            }
        },
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()


def _make_tables():
    from django.apps import apps
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.db import connection, models

    class Customer(models.Model):
        id = models.AutoField(primary_key=True)
        name = models.CharField(max_length=100)
        email = models.EmailField()
        postcode = models.CharField(max_length=10, blank=True)
        plan = models.CharField(max_length=10, choices=[(each, each) for each in PLANS], default="Free")
        joined = models.DateField(null=True, blank=True)
        notes = models.TextField(blank=True)
        newsletter = models.BooleanField(default=False)

        class Meta:
            app_label = "shop"

        def __str__(self):
            return self.name

    admin.site.register(
        Customer, list_display=["name", "email", "plan", "id"], search_fields=["name"], list_per_page=20
    )
    if not connection.introspection.table_names():
        with connection.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
        User.objects.create_superuser(USER, password=PASSWORD)


def _serve(database):
    import logging
    import threading
    from types import ModuleType

    sys.modules["shop"] = shop = ModuleType("shop")
    shop.__path__ = [str(Path(database).parent)]
    _configure(database)
    _make_tables()

    from django.contrib import admin
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.handlers.wsgi import WSGIHandler
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.urls import path

    class CachedFiles(StaticFilesHandler):
        def serve(self, request):
            """As a site in service does."""
            response = super().serve(request)
            response["Cache-Control"] = "max-age=3600"
            return response

    class Handler(WSGIRequestHandler):
        disable_nagle_algorithm = True

    shop.urlpatterns = [path("admin/", admin.site.urls)]
    logging.disable(logging.WARNING)
    server = ThreadedWSGIServer(("127.0.0.1", 0), Handler)
    server.set_app(CachedFiles(WSGIHandler()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    # It ends with whoever started it.
    sys.stdin.read()


if __name__ == "__main__":
    _serve(sys.argv[1])
