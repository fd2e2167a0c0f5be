"""Writes a save's part of the header: typed wrappers over <rowcast/save.h>."""

from __future__ import annotations

from .ctext import declare, function, heading, key_part, wrapped
from .model import Type
from .names import Names
from .setters import Setter

DOCS = {
    "set": "Sets {}.",
    "replace": "Sets all of {}.",
    "append": "Adds an element to the end of {}.",
    "remove": "Removes {}.",
}


class SaveWriter:
    def __init__(self, names: Names, save: Type, position: int) -> None:
        self.names = names
        self.save = save
        self.record = names.type(save)
        self.descriptor = f"{names.schema}.saves[{position}]"

    def opening(self) -> list[str]:
        parameters = [
            *("const char *path", "const rowcast_db *db", "const rowcast_save_options *options"),
            *("rowcast_save **save", "rowcast_report **report"),
        ]
        arguments = [f"&{self.names.schema}", "type", "path", "db", "options", "save", "report"]
        body = [
            f"const rowcast_type *type = {self.descriptor};",
            *wrapped("return rowcast_save_open(", arguments, ");"),
        ]
        doc = f"Opens the {self.save.name} in this file, or makes it. See rowcast_save_open."
        return function(doc, f"rowcast_status {self.record}_open", parameters, body)

    def view(self) -> list[str]:
        doc = "The state, at a stable address. What it points to lasts until the next change."
        body = [f"return (const {self.record} *)rowcast_save_view(save, {self.descriptor});"]
        head = f"const {self.record} *{self.record}_view"
        return function(doc, head, ["const rowcast_save *save"], body)

    def value(self, type_: Type) -> tuple[str, str]:
        """The parameter that takes a value of this type, and the value's address."""
        if type_.kind in ("struct", "union"):
            return declare(self.names, type_, "*value", True), "value"
        if type_.kind == "array":
            return declare(self.names, type_, "value", True), "value"
        return declare(self.names, type_, "value"), "(const void *)&value"

    def setter(self, setter: Setter) -> list[str]:
        place, verb = setter.place, setter.verb
        parameters = ["rowcast_save *save"]
        body = [f"rowcast_key place[{len(place.steps)}];"]
        words, path = iter(place.words), []
        used = {"key": 0, "index": 0}
        for depth, step in enumerate(place.steps):
            if isinstance(step, int):
                body.append(f"place[{depth}].integer = {step};")
                path.append(next(words))
                continue
            kind = "key" if step.kind == "map" else "index"
            used[kind] += 1
            name = kind + (str(used[kind]) if used[kind] > 1 else "")
            if step.kind == "map":
                key = step.element.fields[0].type
                parameters.append(declare(self.names, key, name))
                member, value = key_part(key, name)
            else:
                parameters.append(f"size_t {name}")
                member, value = "integer", f"(int64_t){name}"
            body.append(f"place[{depth}].{member} = {value};")
            path.append(name.upper())
        arguments = f"save, {self.descriptor}, place, {len(place.steps)}"
        if verb != "remove":
            type_ = place.type.required().element if verb == "append" else place.type
            parameter, address = self.value(type_)
            parameters.append(parameter)
            arguments += f", {address}"
        body.append(f"return rowcast_save_{'set' if verb == 'replace' else verb}({arguments});")
        head = f"rowcast_status {self.names.setter(self.save, setter)}"
        return function(DOCS[verb].format("/".join(path)), head, parameters, body)

    def lines(self) -> list[str]:
        lines = [*heading(self.save.name), *self.opening(), *self.view()]
        for setter in self.names.setters[self.save]:
            lines += self.setter(setter)
        return lines
