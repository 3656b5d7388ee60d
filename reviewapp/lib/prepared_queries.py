"""Queries that are compiled to SQL once, for the few that nearly every request makes.

The ORM takes ten times as long to build and compile such a query as SQLite takes to run it. Only the SQL is
cached, never a row, so nothing here can be stale.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")
Shape = type | int  # an argument's type, or the length of a list of ids

LARGE_ID = 2_000_000_000  # fits every integer column
MAX_INTEGER = 2**63 - 1
MAX_LIST_LENGTH = 1024


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Decorate a function that returns a queryset, so that it returns the rows and reuses its SQL.

    Each argument must be a saved model, an integer, a string, a list of ids or None, and must reach the
    database unchanged. Any other query, such as one with `startswith` or the time in it, raises TypeError.
    """

    @lru_cache
    def statement_for(shapes: tuple[Shape, ...]) -> Statement:
        return Statement(build, shapes)

    @wraps(build)
    def rows(*args: P.args, **kwargs: P.kwargs) -> list[Row]:
        if kwargs or any(map(_needs_orm, args)):
            return list(build(*args, **kwargs))
        padded = [_pad(each) if isinstance(each, list) else each for each in args]
        shapes: tuple[Any, ...] = tuple(
            len(each) if isinstance(each, list) else type(each) for each in padded
        )
        return statement_for(shapes).run(padded)

    return rows


class Statement:
    """The SQL of a query, and the positions of its arguments among the SQL's parameters.

    The query is compiled twice, with very different sample arguments. It is accepted only if the SQL is the
    same, and each parameter is either the same or exactly an argument.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any]], shapes: tuple[Shape, ...]) -> None:
        self.samples, others = _samples(shapes, LARGE_ID, " Sample_{}% "), _samples(shapes, 1, "{}")
        self.queryset = build(*self.samples)
        self.compiler: Any = self.queryset.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.params = self.compiler.as_sql()
        converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])
        self.compiler.get_converters = lambda columns: converters

        other_sql, other_params = build(*others).query.sql_with_params()
        arguments = list(zip(_values(self.samples), _values(others), strict=True))
        pairs = zip(self.params, other_params, strict=False)
        varying = {position: pair for position, pair in enumerate(pairs) if pair[0] != pair[1]}
        if other_sql != self.sql or set(varying.values()) != set(arguments):
            raise TypeError(f"{build.__name__} cannot be prepared: it must use its arguments as they are.")
        self.argument_at = {position: arguments.index(pair) for position, pair in varying.items()}

    def run(self, args: list[Any]) -> list[Any]:
        values, params = list(_values(args)), list(self.params)
        for position, index in self.argument_at.items():
            params[position] = values[index]
        compiler = _copy(
            self.compiler,
            connection=connections[DEFAULT_DB_ALIAS],  # each thread has its own
            as_sql=lambda: (self.sql, tuple(params)),
        )
        query = _copy(self.queryset.query, get_compiler=lambda *args, **kwargs: compiler)
        queryset = _copy(self.queryset, _query=query)
        # The rows of `review.threads` know their review, which must be the real one.
        queryset._known_related_objects = {
            field: {real.pk: real for real in (args[self.samples.index(each)] for each in known.values())}
            for field, known in queryset._known_related_objects.items()
        }
        return list(queryset)


def _copy(original: object, **changes: object) -> Any:
    """Return a shallow copy. `copy.copy` would run a queryset, and `.all()` copies much that is only read."""
    copy = object.__new__(type(original))
    vars(copy).update(vars(original), **changes)
    return copy


def _needs_orm(argument: object) -> bool:
    """Tell whether the ORM may write other SQL for this value, as it does for an empty list."""
    if isinstance(argument, list):
        return not 0 < len(argument) <= MAX_LIST_LENGTH
    return argument == "" or (isinstance(argument, int) and not 0 <= argument <= MAX_INTEGER)


def _pad(ids: list[int]) -> list[int]:
    """Repeat the last id up to a power of two, so that a few statements serve every length."""
    return ids + ids[-1:] * ((1 << (len(ids) - 1).bit_length()) - len(ids))


def _samples(shapes: tuple[Shape, ...], first: int, text: str) -> list[object]:
    numbers = itertools.count(first)

    def sample(shape: Shape) -> object:
        if isinstance(shape, int):
            return list(itertools.islice(numbers, shape))
        if issubclass(shape, Model):  # its other fields are deferred, so reading one fails
            return shape.from_db(DEFAULT_DB_ALIAS, [shape._meta.pk.attname], [next(numbers)])
        if shape not in (int, str, type(None)):
            raise TypeError(f"A prepared query cannot take a {shape.__name__}.")
        return next(numbers) if shape is int else text.format(next(numbers)) if shape is str else None

    return [sample(shape) for shape in shapes]


def _values(args: list[Any]) -> Iterator[object]:
    for each in args:
        if isinstance(each, list):
            yield from each
        elif each is not None:
            yield each.pk if isinstance(each, Model) else each
