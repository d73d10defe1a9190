"""A quicker `_replace` for named tuples, on which `evolve` would spend half its time."""

from typing import Any, TypeVar

Kind = TypeVar("Kind", bound=type[tuple[Any, ...]])


def quick_to_replace(kind: Kind) -> Kind:
    """Gives a named tuple a `_replace` that looks up only the fields that change."""
    positions = {name: index for index, name in enumerate(vars(kind)["_fields"])}
    make = tuple.__new__

    def replace(record: tuple[Any, ...], /, **changes: Any) -> Any:
        values = [*record]
        for name in changes:
            values[positions[name]] = changes[name]
        return make(kind, values)

    setattr(kind, "_replace", replace)  # noqa: B010 - type checks keep the standard signature
    return kind
