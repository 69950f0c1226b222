import json

import scoring


def file(text, name="file.txt"):
    return scoring.File(name, text if isinstance(text, bytes) else text.encode())


def lines(*texts):
    return file("".join(f"{text}\n" for text in texts))


def jsonl(*records):
    return file("".join(json.dumps(record) + "\n" for record in records))


def prepare(gold, input=None, fields=None, **options):
    return scoring.prepare("translation", gold, input=input, options=options, fields=fields)
