from django import template

from archivequery.logs.funnel import Funnel

register = template.Library()
register.filter("funnel", Funnel)
