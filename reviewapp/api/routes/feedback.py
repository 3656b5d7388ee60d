from django.urls import URLPattern, path

from reviewapp.api import feedback, rule_making

review: list[URLPattern] = [
    path("feedback", feedback.AllFeedback.as_view()),
    path("threads/<int:id>/feedback", feedback.OneFeedback.as_view()),
    path("threads/<int:id>/rule", rule_making.ThreadRule.as_view()),
]
project: list[URLPattern] = [
    path("rule-offers", rule_making.Offers.as_view()),
    path("rule-offers/<int:id>", rule_making.OneOffer.as_view()),
]
site: list[URLPattern] = []
