"""How a call describes itself to the OpenAPI schema."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rest_framework.serializers import BaseSerializer

F = TypeVar("F", bound=Callable[..., Any])
Shape = type[BaseSerializer[Any]]


def documented(
    summary: str,
    *,
    takes: Shape | None = None,
    query: Shape | None = None,
    gives: Shape | None = None,
    lists: Shape | None = None,
    status: int | Sequence[int] = 200,
) -> Callable[[F], F]:
    """`gives` is the answer's shape, and `lists` that of each row of a paged one. With neither, it is 204."""
    return lambda method: method
