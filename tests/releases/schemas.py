"""JSON Schemas and OpenAPI documents as facts, in the form that `surface` describes."""

import json
from functools import reduce
from operator import getitem


def of_model(model, path):
    schema = model.model_json_schema()
    yield path, False
    yield from _walk(schema, schema, path, sent=True)


def of_api(document):
    return dict(
        fact
        for route, operations in document["paths"].items()
        for method, operation in operations.items()
        for fact in _operation(document, operation, f"api > {method.upper()} {route}")
    )


def _operation(document, operation, path):
    yield path, False
    for parameter in operation.get("parameters", ()):
        at = f"{path} > {parameter['in']} {parameter['name']}"
        yield at, parameter.get("required", False)
        yield from _walk(document, parameter["schema"], at, sent=True)
    if body := operation.get("requestBody"):
        yield f"{path} > body", body.get("required", False)
        yield from _content(document, body, f"{path} > body", sent=True)
    for status, response in operation["responses"].items():
        yield f"{path} > {status}", False
        yield from _content(document, response, f"{path} > {status}", sent=False)


def _content(document, message, path, *, sent):
    for media, content in message.get("content", {}).items():
        yield f"{path} > {media}", False
        yield from _walk(document, content.get("schema", {}), f"{path} > {media}", sent=sent)


def _walk(root, schema, path, *, sent):
    """A required field is a demand in what users send, and a promise in what they receive."""
    if "$ref" in schema:
        yield from _walk(
            root, reduce(getitem, schema["$ref"].split("/")[1:], root), path, sent=sent
        )
    for part in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _walk(root, part, path, sent=sent)
    if "type" in schema:
        yield f"{path} > type {schema['type']}", False
    for value in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        yield f"{path} > value {json.dumps(value)}", False
    for name, field in schema.get("properties", {}).items():
        required = name in schema.get("required", ())
        yield f"{path} > {name}", required and sent
        if required and not sent:
            yield f"{path} > {name} > always there", False
        yield from _walk(root, field, f"{path} > {name}", sent=sent)
    inner = {"each": schema.get("items") or schema.get("additionalProperties")}
    inner |= {f"item {place}": each for place, each in enumerate(schema.get("prefixItems", ()), 1)}
    for name, each in inner.items():
        if isinstance(each, dict):
            yield f"{path} > {name}", False
            yield from _walk(root, each, f"{path} > {name}", sent=sent)
