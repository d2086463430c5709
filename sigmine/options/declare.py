"""How an option is declared, once, for Python, the command line, config files and saved results."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Concatenate,
    Generic,
    Literal,
    NoReturn,
    ParamSpec,
    Self,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    overload,
)

from sigmine.errors import OptionError
from sigmine.options import checks
from sigmine.wording import did_you_mean

Keywords = ParamSpec("Keywords")
Settings = TypeVar("Settings", bound="Options")
First = TypeVar("First")
Second = TypeVar("Second")
Returned = TypeVar("Returned")

_UNIONS: tuple[object, ...] = (Union, UnionType)


class Limit:
    """The type of an option that takes a number or "all", and holds None for all."""

    def __get__(self, options: object, owner: type) -> int | None: ...
    def __set__(self, options: object, value: int | Literal["all"] | None) -> None: ...


@dataclasses.dataclass(eq=False, repr=False)
class Option:
    default: Any
    help: str
    metavar: str | None = None  # the value's name in help; FILE is a file to read
    check: checks.Check | None = None  # truth values, choices and lists of texts need none
    label: str | None = None  # in a report, if the name will not do
    shown: object = None  # the default in help, if the value will not do
    section: str = ""  # the heading in help, if not that of the class
    learns: bool = False  # it shapes the items, so saved rules have settled it
    # From the annotation:
    kinds: tuple[Any, ...] = ()
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: object) -> object:
        if value is None and NoneType in self.kinds:
            return None
        if self.check:
            return self.check(name, value)
        if self.choices:
            return checks.one_of(self.choices)(name, value)
        if self.kinds == (bool,):
            return checks.switch(name, value)
        return checks.texts(name, value) if Sequence[str] in self.kinds else value


option: Callable[..., Any] = Option  # to a type checker, it is the default of the annotated type


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Options:
    """Immutable, checked options. An instance holds those given, and its class the defaults."""

    declared: ClassVar[dict[str, Option]]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, section: str = "", kw_only: bool = True) -> None:
        for name, kind in inspect.get_annotations(cls).items():
            each = vars(cls)[name]
            each.section = each.section or section
            each.kinds = get_args(kind) if get_origin(kind) in _UNIONS else (kind,)
            each.choices = get_args(each.kinds[0]) if get_origin(each.kinds[0]) is Literal else ()
            setattr(cls, name, dataclasses.field(default=each.default, metadata={Option: each}))
        # With no methods to generate, a dataclass costs the start-up next to nothing.
        dataclasses.dataclass(init=False, repr=False, eq=False, kw_only=kw_only)(cls)
        cls.declared = {field.name: field.metadata[Option] for field in dataclasses.fields(cls)}

    def __init__(self, **given: Any) -> None:
        for name, value in given.items():
            if name not in self.declared:
                raise OptionError(
                    f"There is no option {name!r}.{did_you_mean(name, self.declared)}"
                )
            vars(self)[name] = self.declared[name].checked(name, value)
        self.check_together()

    def check_together(self) -> None:
        """Refuse options that contradict each other."""

    def is_given(self, name: str) -> bool:
        return name in vars(self)

    def changed(self, **changes: object) -> Self:
        return type(self)(**vars(self) | changes)

    def saved(self) -> dict[str, Any]:
        """Every option that decides a result, as JSON values."""
        deciding = [name for name, each in self.declared.items() if each.section != "Running"]
        return {name: _plain(getattr(self, name)) for name in deciding}

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> Self:
        """An option that is newer than the file, or was not in force, takes its default."""
        kept = {
            name: saved[name]
            for name, each in cls.declared.items()
            if name in saved and (saved[name] is not None or Limit in each.kinds)
        }
        return cls(**kept)

    def __getstate__(self) -> dict[str, Any]:
        """Without how to run, which may hold a cluster's client or a function."""
        return {k: v for k, v in vars(self).items() if self.declared[k].section != "Running"}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("options cannot be changed")


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, tuple):
        return list(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return int(value) if isinstance(value, Integral) else f"a {type(value).__name__}"


class takes(Generic[Keywords, Settings]):  # noqa: N801
    """Turns a function's last parameter, `settings`, into a keyword for each option."""

    def __init__(self, kind: Callable[Keywords, Settings]) -> None:
        self._kind: Any = kind

    @overload
    def __call__(
        self, function: Callable[[First, Settings], Returned]
    ) -> Callable[Concatenate[First, Keywords], Returned]: ...
    @overload
    def __call__(
        self, function: Callable[[First, Second, Settings], Returned]
    ) -> Callable[Concatenate[First, Second, Keywords], Returned]: ...
    def __call__(self, function: Callable[..., Returned]) -> Callable[..., Returned]:
        kind, inner = self._kind, inspect.signature(function)
        *leading, last = inner.parameters.values()
        keywords = [
            inspect.Parameter(
                field.name,
                last.KEYWORD_ONLY if field.kw_only else last.kind,
                default=field.default,
                annotation=field.type,
            )
            for field in sorted(dataclasses.fields(kind), key=lambda field: field.kw_only is True)
        ]
        outer = inner.replace(parameters=leading + keywords)

        @functools.wraps(function)
        def public(*values: Any, **given: Any) -> Returned:
            known = {name: given.pop(name) for name in given.keys() & outer.parameters.keys()}
            given |= outer.bind(*values, **known).arguments
            first = [given.pop(each.name) for each in leading]
            return function(*first, kind(**given))

        listed = (f"\n    {name}: {each.help}" for name, each in kind.declared.items())
        public.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:{''.join(listed)}"
        public.__signature__ = outer  # type: ignore[attr-defined]
        return public
