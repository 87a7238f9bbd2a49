"""What the package offers, found by looking at it."""

import dataclasses
import inspect
import sys
from contextlib import suppress
from functools import cache
from typing import Literal, Unpack, get_args, get_origin, get_type_hints, is_typeddict

import rocval as rv
from rocval.results.base import Immutable
from rocval.results.estimate import _Record


def _exported(module):
    for name in module.__all__:
        thing = getattr(module, name)
        if inspect.ismodule(thing):
            yield from _exported(thing)
        elif callable(thing) and thing is not rv.InputError and not is_typeddict(thing):
            yield f"{module.__name__}.{name}".removeprefix("rocval."), thing


def _is_made_by_users(kind):
    """The others are results, whose constructors take what the package has computed."""
    if issubclass(kind, _Record | rv.Report | rv.readers.Study | rv.BestCutoff):
        return False
    return not any(name.startswith("_") for name in inspect.signature(kind).parameters)


def methods(kind):
    """Those that take a call of their own. Every result's ``to_dict`` is tried anyway."""
    return {
        name: method
        for name, method in inspect.getmembers(kind, inspect.isroutine)
        if not name.startswith("_")
        and name != "to_dict"
        and inspect.isfunction(getattr(method, "__func__", method))
    }


def is_result(thing):
    return isinstance(thing, Immutable) or (
        dataclasses.is_dataclass(thing) and type(thing).__module__.startswith("rocval")
    )


@cache
def callables():
    """By the names of the registry."""
    found = {}
    for name, thing in _exported(rv):
        if not inspect.isclass(thing) or _is_made_by_users(thing):
            found[name] = thing
    kinds = [thing for _, thing in _exported(rv) if inspect.isclass(thing)]
    for kind in kinds:
        inherited = [
            it for base in kinds if base in kind.__mro__[1:] for it in methods(base).values()
        ]
        own = {name: it for name, it in methods(kind).items() if it not in inherited}
        found |= {f"{kind.__name__}.{name}": it for name, it in own.items()}
    return found


def called(function, arguments):
    """A method is looked up on ``self``, whose class may have one of its own."""
    arguments = dict(arguments)
    if "self" in arguments:
        function = getattr(arguments.pop("self"), function.__name__)
    return function(**arguments)


@cache
def keywords(function):
    """Each parameter, with the values that its annotation lists."""
    found, scope = {}, vars(sys.modules[function.__module__])
    for name, parameter in inspect.signature(function).parameters.items():
        hint = parameter.annotation
        with suppress(NameError, AttributeError):  # Some are imported for type checkers only.
            hint = eval(hint, scope) if isinstance(hint, str) else hint
        if parameter.kind is not parameter.VAR_KEYWORD:
            found[name] = _listed(hint)
        elif get_origin(hint) is Unpack:
            found |= {key: _listed(it) for key, it in get_type_hints(get_args(hint)[0]).items()}
    return found


def _listed(hint):
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [value for part in get_args(hint) for value in _listed(part)]
