from django import template

from reviewapp.queries.consistency import template_of

register = template.Library()
register.simple_tag(template_of)
