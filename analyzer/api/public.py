"""What every public function does as it is called."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, get_args

from analyzer.errors import KeywordError, nearest, users_call

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _keywords_of(function: Callable[..., object]) -> list[str]:
    """Return the keywords that a function takes, with those of its `**options: Unpack[...]`."""
    keywords = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = get_args(parameter.annotation)
            keywords += list(options.__annotations__)
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            keywords.append(parameter.name)
    return keywords


def public(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Refuse a misspelt keyword with a suggestion, and have warnings point at the caller's line."""
    known = _keywords_of(function)

    @wraps(function)
    def called(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        for keyword in keywords:
            if keyword not in known:
                suggestion = nearest(keyword, known)
                hint = f"; did you mean {suggestion!r}?" if suggestion else ""
                raise KeywordError(f"{function.__name__}() got an unexpected keyword argument {keyword!r}{hint}")
        here = inspect.currentframe()
        token = users_call.set(users_call.get() or (here and here.f_back))
        try:
            return function(*arguments, **keywords)
        finally:
            users_call.reset(token)

    return called
