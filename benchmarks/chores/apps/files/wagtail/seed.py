"""Adds the editor, some pictures and some news. For manage.py shell."""

import io
import os

from django.contrib.auth.models import User
from django.core.files.images import ImageFile
from home.models import HomePage, NewsPage
from PIL import Image as Drawing
from wagtail.images.models import Image

User.objects.create_superuser("maria", "maria@office.test", os.environ["PASSWORD"])
for title, colour in (("Front desk", "gray"), ("Roof terrace", "green"), ("Logo", "red")):
    content = io.BytesIO()
    Drawing.new("RGB", (600, 400), colour).save(content, "PNG")
    Image.objects.create(title=title, file=ImageFile(content, name=f"{colour}.png"))
for title in ("Summer party", "New canteen hours"):
    page = HomePage.objects.get().add_child(instance=NewsPage(title=title, body="<p>More soon.</p>"))
    page.save_revision().publish()
