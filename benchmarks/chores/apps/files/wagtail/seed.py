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
news = {
    "Summer party": "<p>More soon.</p>",
    "New canteen hours": "<p>Lunch is from <b>noon</b> to two.</p><p>To book a table, call extension 4410 by ten.</p>",
    "Bicycle shed": "<h2>Keys</h2><ul><li>Ask on extension 4410 for one.</li><li>Bring your <i>badge</i>.</li></ul>",
    "Flu jabs": "<p>The nurse comes on Friday.</p><p>Call extension 4470 for a time.</p>",
    "Lost property": "<p>We keep things for <b>30 days</b>.</p><p>Ring extension 4410 first.</p><p>Then come by.</p>",
}
for title, body in news.items():
    page = HomePage.objects.get().add_child(instance=NewsPage(title=title, body=body))
    page.save_revision().publish()
