from django.urls import URLPattern, path

from reviewapp.api import claims, feedback, rule_making

review: list[URLPattern] = [
    path("feedback", feedback.AllFeedback.as_view()),
    path("threads/<int:id>/feedback", feedback.OneFeedback.as_view()),
    path("threads/<int:id>/rule", rule_making.ThreadRule.as_view()),
    path("evidence", claims.AllEvidence.as_view()),
    path("evidence/<int:id>", claims.OneEvidence.as_view()),
    path("claims", claims.Claims.as_view()),
    path("claims/<int:id>", claims.OneClaim.as_view()),
    path("claims/<int:id>/confirm", claims.Confirm.as_view()),
]
project: list[URLPattern] = [
    path("rule-offers", rule_making.Offers.as_view()),
    path("rule-offers/<int:id>", rule_making.OneOffer.as_view()),
]
site: list[URLPattern] = []
