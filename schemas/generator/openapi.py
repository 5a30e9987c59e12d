"""The OpenAPI document of every route. A gateway serves the part that it has switched on."""

from __future__ import annotations

import json
from typing import Any

from catalogue import Catalogue, Endpoint, Field, Table, help_of
from cpp_messages import cpp_file

Json = dict[str, Any]

TEXT: Json = {"type": "string"}
UUID = TEXT | {"format": "uuid"}
# Without a format, generators take 32 bits with a sign, which not even a uint fits.
INTEGER: Json = {"type": "integer", "format": "int64"}
NUMBER: Json = {"type": "number", "format": "double"}
BY_KIND: dict[str, Json] = {
    "bool": {"type": "boolean"},
    "float": NUMBER,
    "double": NUMBER,
    "string": TEXT,
    "uuid": UUID,
}
BY_UNIT = {
    "money": TEXT | {"pattern": r"^-?[0-9]+(\.[0-9]+)?$"},
    "time": TEXT | {"format": "date-time"},
    "seat": TEXT,
    "area": TEXT,
}
SIGNATURE_HEADERS = {
    "webhook-id": "The message's id",
    "webhook-timestamp": "When it was signed, in seconds since 1970",
    "webhook-signature": "`v1,` and the HMAC-SHA256 of `id.timestamp.body`, in base64",
}
# One scheme for both kinds, since generated Java clients give their token to the first alone.
TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "description": "A JWT whose `sub` is the buyer, where the x-audience is buyers or anyone; "
    "or an Usher token with at least the x-role",
}


def any_of(*schemas: Json) -> Json:
    """Flat, since generators make a class of each level."""
    choices: list[Json] = []
    for schema in schemas:
        choices += [one for one in schema.get("anyOf", [schema]) if one not in choices]
    return {"anyOf": choices} if len(choices) > 1 else choices[0]


def or_null(schema: Json) -> Json:
    return any_of(schema, {"type": "null"})


def header(name: str, description: str, required: bool) -> Json:
    where = {"name": name, "in": "header"}
    return {**where, "required": required, "description": description, "schema": TEXT}


def object_schema(properties: Json) -> Json:
    """A property is required unless its name ends with '?'."""
    named = {name.rstrip("?"): schema for name, schema in properties.items()}
    required = [name for name in properties if not name.endswith("?")]
    return {"type": "object", "properties": named, "required": required}


class Document:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.schemas = {"Ok": object_schema({"status": TEXT | {"enum": ["ok"]}})}

    def whole(self) -> Json:
        paths: Json = {}
        for endpoint in self.catalogue.endpoints:
            method, path = endpoint.table.get("http").split()
            paths.setdefault(path, {})[method.lower()] = self.operation(endpoint)
        # With outcome_unknown, a problem has the id to send again.
        facts = self.schemas["Problem"]["properties"]
        arguments = (field for one in self.catalogue.endpoints for field in one.arguments)
        for name in {field.argument: 0 for field in arguments if field.get("arg") == "new_id"}:
            facts[name] = any_of(facts.get(name, UUID), UUID)
        return {
            "openapi": "3.1.0",
            "info": {"title": "Usher"},
            "servers": [{"url": "/", "description": "The gateway that serves this document"}],
            "paths": paths,
            "components": {"schemas": self.schemas, "securitySchemes": {"token": TOKEN}},
        }

    def operation(self, endpoint: Endpoint) -> Json:
        table, audience = endpoint.table, endpoint.table.get("audience")
        others: Json = {"anyone": [{}, {"token": []}], "signer": []}
        security = others.get(audience, [{"token": []}])
        out = {"operationId": endpoint.id, "summary": table.summary, "x-audience": audience}
        if audience in ("staff", "buyers"):
            out["x-role"] = endpoint.operation.get("role")
        reply = TEXT
        if not table.has("content"):
            shape = self.reference(table.get("reply", endpoint.operation.get("answer")))
            reply = {"allOf": [self.reference("Ok"), shape]}
        done = {table.get("content", "application/json"): {"schema": reply}}
        problem = {"application/problem+json": {"schema": self.reference("Problem")}}
        responses = {
            "200": {"description": "Done", "content": done},
            "default": {"description": "Refused, or not known to be done", "content": problem},
        }
        return {**out, "security": security, **self.inputs(endpoint), "responses": responses}

    def inputs(self, endpoint: Endpoint) -> Json:
        parameters: list[Json] = []
        body: list[Field] = []
        is_public = endpoint.table.get("audience") != "staff"
        closed = {f.name for f in endpoint.arguments if is_public and not endpoint.is_open(f)}
        for field in endpoint.arguments:
            in_path = endpoint.is_in_path(field)
            if in_path or endpoint.table.get("http").startswith("GET"):
                required = in_path or (field.is_required and field.name not in closed)
                where = {"name": field.argument, "in": "path" if in_path else "query"}
                schema = self.argument(field) | self.notes(field, closed)
                parameters.append({**where, "required": required, "schema": schema})
            else:
                body.append(field)
            if field.get("arg") == "new_id" or field.name == "change":
                stands_in = f"Stands in for `{field.argument}`"
                parameters.append(header("Idempotency-Key", stands_in, required=False))
        if endpoint.table.has("body"):
            schema = self.foreign_body(self.catalogue.tables[endpoint.table.get("body")])
            parameters += [header(*one, required=True) for one in SIGNATURE_HEADERS.items()]
        elif body:
            schema = self.body(body, closed)
        else:
            return {"parameters": parameters}
        content = {"application/json": {"schema": schema}}
        for field in (one for one in body if one.get("unit") == "document"):
            note = f"`{field.argument}` itself. Give the other fields in the query."
            binary = TEXT | {"format": "binary"}
            content["application/octet-stream"] = {"schema": binary | {"description": note}}
        # A lock has no field that is always required, but must say what to lock in some way.
        is_needed = bool(schema["required"]) or "{" not in endpoint.table.get("http")
        request_body = {"required": is_needed, "content": content}
        return {"parameters": parameters, "requestBody": request_body}

    def body(self, fields: list[Field], closed: set[str]) -> Json:
        properties = {}
        for field in fields:
            # Staff must name the buyer, but a buyer must not.
            required = field.is_required and field.name not in closed
            schema = self.argument(field)
            schema = schema if required and field.get("arg") != "nullable" else or_null(schema)
            properties[field.argument + "?" * (not required)] = schema | self.notes(field, closed)
        return object_schema(properties) | {"additionalProperties": False}

    def foreign_body(self, table: Table) -> Json:
        """What a provider sends, which may have more members than these."""
        properties = {}
        for field in table.fields:
            inner = self.catalogue.tables.get(field.of)
            schema = self.foreign_body(inner) if inner else self.value(field)
            properties[field.name + "?" * (not field.is_required)] = (
                schema if field.is_required else or_null(schema)
            )
        return object_schema(properties)

    def notes(self, field: Field, closed: set[str]) -> Json:
        staff_only = {"x-staff-only": True} if field.name in closed else {}
        return {"description": help_of(field), **staff_only}

    def argument(self, field: Field) -> Json:
        table = self.catalogue.tables.get(field.of)
        if table and table.get("json") == "map":
            return {"type": "object", "additionalProperties": or_null(TEXT)}
        if field.is_list:
            element = self.body(self.catalogue.arguments(table), set()) if table else TEXT
            return {"type": "array", "items": element}
        if field.kind == "uint":
            return INTEGER | {"minimum": 0, "maximum": 2**32 - 1}
        return {"bool": {"type": "boolean"}, "uuid": UUID}.get(field.kind, TEXT)

    def reference(self, name: str) -> Json:
        if name not in self.schemas:
            table = self.catalogue.tables[name]
            self.schemas[name] = schema = object_schema(self.properties(table))
            if table.get("json") == "partial":
                schema["required"] = [table.fields[0].name]
        return {"$ref": f"#/components/schemas/{name}"}

    def properties(self, table: Table) -> Json:
        """As api::JsonWriter shows the table."""
        found: Json = {}
        for field in self.catalogue.with_companions(table):
            form = field.get("json")
            if form in ("flat", "one_seat"):
                inner = self.catalogue.tables[field.of or "SeatPlace"]
                found |= {"seat?": TEXT} if form == "one_seat" else {}
                found |= {n.rstrip("?") + "?": s for n, s in self.properties(inner).items()}
            elif form not in ("hidden", "as_amount"):
                may_be_absent = form in ("if_set", "for_seats", "for_area")
                found[field.name + "?" * may_be_absent] = self.shown(field)
        return found

    def shown(self, field: Field) -> Json:
        table = self.catalogue.tables.get(field.of)
        if table and table.get("json") == "map":
            return {"type": "object", "additionalProperties": self.value(table.fields[1])}
        if field.get("unit") == "seat_states":
            return TEXT | {"contentEncoding": "base64"}
        schema, form = self.value(field), field.get("json")
        may_be_null = field.is_optional or field.get("unit") == "time"
        if form == "nullable" or (may_be_null and form not in ("always", "if_set")):
            schema = or_null(schema)
        return {"type": "array", "items": schema} if field.is_list else schema

    def value(self, field: Field) -> Json:
        if field.kind == "table":
            return self.reference(field.of)
        if field.of:
            return TEXT | {"enum": [value.name for value in self.catalogue.enums[field.of].values]}
        if field.has("values"):
            return TEXT | {"enum": field.get("values").split()}
        return BY_UNIT.get(field.get("unit"), BY_KIND.get(field.kind, INTEGER))


def files(catalogue: Catalogue) -> dict[str, str]:
    text = json.dumps(Document(catalogue).whole(), indent=1)
    constant = f'\ninline constexpr char kOpenApi[] = R"json({text})json";'
    return {"web/openapi_text.hpp": cpp_file("web", "", iter([constant]))}
