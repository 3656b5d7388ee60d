from django.urls import URLPattern, path

from reviewapp.web import claims, feedback, rule_making

review: list[URLPattern] = [
    path("feedback", feedback.feedback),
    path("threads/<int:id>/addressed", feedback.decide, {"addressed": True}),
    path("threads/<int:id>/not-addressed", feedback.decide, {"addressed": False}),
    path("threads/<int:id>/rule", rule_making.form),
    path("threads/<int:id>/rule/preview", rule_making.preview),
    path("threads/<int:id>/rule/save", rule_making.save),
    path("evidence", claims.preview),
    path("evidence/<int:id>", claims.evidence),
    path("claims", claims.tie),
    path("claims/<int:id>/confirm", claims.confirm),
    path("claims/<int:id>/untie", claims.untie),
]
project: list[URLPattern] = [path("rule-offers/<int:id>/decline", rule_making.decline)]
site: list[URLPattern] = []
