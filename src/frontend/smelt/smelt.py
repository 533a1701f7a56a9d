"""The module that Python models import, and the program that runs them.

smelt starts this once and writes it a line of JSON for each round: the files to load and the
project's models. It answers each with a line that has every model's SQL, or its error.
"""

from __future__ import annotations

import inspect
import json
import os
import sys
import traceback
import types
from typing import Any, Callable, NamedTuple


class Model(NamedTuple):
    """A model of the project. `name` can follow "smelt." in SQL."""

    name: str
    tags: list[str]
    directory: str
    path: str

    def __str__(self) -> str:
        return self.name


class Project:
    """What a model's function is given."""

    def __init__(self, models: list[Model]) -> None:
        self._models = models

    def find_models(self, tag: str | None = None, directory: str | None = None) -> list[Model]:
        """The other models that have the tag and lie in or below the folder, by name."""
        folder = f"/{directory.strip('/')}/" if directory else "/"
        return [
            found
            for found in self._models
            if (tag is None or tag in found.tags) and folder in f"/{found.path}"
        ]


_declared: list[Callable[..., object]] = []


def model(function: Callable[..., object] | None = None) -> Any:
    """Mark a function that returns SQL as a model of the same name."""
    if function is None:
        return model
    _declared.append(function)
    return function


def _failure(path: str, error: BaseException) -> dict[str, Any]:
    """Describe an exception by the lines of the project that led to it, innermost first."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        message = error.msg
    own = os.path.abspath(path)
    trace = [
        {"path": os.path.relpath(name), "line": line or 0}
        for name, line in reversed(places)
        if name == own or (name.startswith(os.getcwd() + os.sep) and "-packages" not in name)
    ]
    return {"error": f"{type(error).__name__}: {message}".rstrip(": "), "trace": trace}


def _enter(path: str) -> None:
    """Let a file import the helpers beside it, and not those of their names in another folder."""
    folder = os.path.dirname(os.path.abspath(path))
    if sys.path[0] != folder:
        for name, module in list(sys.modules.items()):
            if os.path.dirname(getattr(module, "__file__", None) or "") == sys.path[0]:
                del sys.modules[name]
        sys.path[0] = folder


def _load(path: str, text: str) -> list[Callable[..., object]]:
    module = types.ModuleType("_smelt_" + "".join(c if c.isalnum() else "_" for c in path))
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    _declared.clear()
    exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))
    return [function for function in _declared if function.__module__ == module.__name__]


def _call(path: str, function: Callable[..., object], models: list[Model]) -> dict[str, Any]:
    name = function.__name__
    others = [m for m in models if m.path != path or m.name.split(".")[-1] != name]
    try:
        sql = function(Project(others)) if inspect.signature(function).parameters else function()
        if not isinstance(sql, str):
            raise TypeError(f'the model "{name}" returned {type(sql).__name__}, not SQL text')
        return {"name": name, "sql": sql}
    except (Exception, SystemExit) as error:
        return {"name": name, **_failure(path, error)}


def _serve() -> None:
    # The user's code gets no input, and what it prints goes to standard error.
    requests, answers = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(0), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    library = [folder for folder in sys.path if folder]
    loaded: dict[str, list[Callable[..., object]]] = {}
    for line in requests:
        request = json.loads(line)
        sys.path[:] = [os.getcwd(), *request["roots"], *library]
        models = sorted(Model(**entry) for entry in request["models"])
        results = []
        for file in request["files"]:
            path = file["path"]
            _enter(path)
            try:
                if path not in loaded:
                    loaded[path] = _load(path, file["text"])
                results.append({"models": [_call(path, each, models) for each in loaded[path]]})
            except (Exception, SystemExit) as error:
                results.append(_failure(path, error))
        sys.stdout.flush()
        print(json.dumps(results), file=answers, flush=True)


if __name__ == "__main__":
    sys.modules["smelt"] = sys.modules[__name__]
    _serve()
