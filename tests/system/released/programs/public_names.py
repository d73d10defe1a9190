"""Prints a line for each public name, parameter, command and flag of the code that it finds.

With --imported it also counts the names that a module only imports, so that a name may move.
"""

import ast
import inspect
import pkgutil
import sys
from importlib import import_module

import click

from paigow_tools.cli import main

PACKAGES = ("paigow_rules", "paigow_api")


def modules():
    for name in PACKAGES:
        yield (package := import_module(name))
        for found in pkgutil.walk_packages(package.__path__, f"{name}."):
            yield import_module(found.name)


def module_names(module):
    names = {name for name in dir(module) if not name.startswith("_")}
    if "--imported" not in sys.argv:
        for node in ast.walk(ast.parse(inspect.getsource(module))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names -= {alias.asname or alias.name for alias in node.names}
    for name in names | set(getattr(module, "__all__", ())):
        yield from described(f"{module.__name__}.{name}", getattr(module, name))


def described(path, value):
    yield path
    if inspect.isfunction(value) or inspect.ismethod(value):
        for position, parameter in enumerate(inspect.signature(value).parameters.values()):
            yield f"{path}({parameter.name})"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"{path}({parameter.name} at {position})"
            if parameter.default is not parameter.empty:
                yield f"{path}({parameter.name} is optional)"
    elif inspect.isclass(value):
        ours = [base for base in value.__mro__ if base.__module__.startswith(PACKAGES)]
        for name in {name for base in ours for name in vars(base)}:
            if name == "__init__" or not name.startswith("_"):
                yield from described(f"{path}.{name}", getattr(value, name))


def command_names(path, command):
    yield path
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"{path} {flag}"
                yield from (f"{path} {flag}={c}" for c in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_names(f"{path} {name}", command.get_command(context, name))


for module in modules():
    print(*module_names(module), sep="\n")
print(*command_names("paigow", main), sep="\n")
