"""The site's page types."""

from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page


class HomePage(Page):
    pass


class NewsPage(Page):
    picture = models.ForeignKey("wagtailimages.Image", null=True, blank=True, on_delete=models.SET_NULL)
    body = RichTextField(blank=True)

    template = "home/home_page.html"
    content_panels = [*Page.content_panels, "picture", "body"]
