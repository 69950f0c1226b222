"""Lets a host application translate messages. On its own the library speaks English."""

from collections.abc import Callable, Iterable, Mapping
from string import Formatter
from typing import Any

_translate: Callable[[str], str] = str
_FORMATTER = Formatter()
_CAPITALIZED = "{Text}"


class Message(str):
    """A string that remembers how it was made, so that it can be said again in another language.

    `format`, `+`, `str` and `joined` keep that memory. An f-string, like any other method of a
    string, gives plain text.
    """

    #: The English, with its placeholders.
    source: str
    #: What fills each placeholder, or None while they are not filled.
    values: Mapping[str, str] | None

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return joined("", [self, other]) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined("", [other, self]) if isinstance(other, str) else NotImplemented

    def format(self, /, *numbered: Any, **named: Any) -> str:
        """Only the values that the message shows are remembered."""
        if numbered or self.values is not None:
            return super().format(*numbered, **named)
        values = {}
        for _text, name, spec, conversion in _FORMATTER.parse(self.source):
            if name:
                value = _FORMATTER.get_field(name, (), named)[0]
                value = _FORMATTER.convert_field(value, conversion)
                shown = format(value, spec.format_map(named)) if spec else str(value)
                values[_key(name, spec, conversion)] = shown
        return message(self.source, values)

    def tidied(self, tidy: Callable[[str], str]) -> "Message":
        """In the language now in use, with each plain text in it passed through `tidy`."""
        values = self.values and {
            key: each.tidied(tidy) if isinstance(each, Message) else tidy(each)
            for key, each in self.values.items()
        }
        return message(self.source, values)


def use(translate: Callable[[str], str]) -> None:
    """Pass every later message through `translate`."""
    global _translate
    _translate = translate


def gettext(source: str) -> str:
    """Translate a message now. Fill in values afterwards, with `format`."""
    if isinstance(source, Message):
        return again(source)
    return message(source, None) if source else ""


def gettext_noop(source: str) -> str:
    """Mark a constant for translation by whoever shows it."""
    return source


def message(source: str, values: Mapping[str, str] | None) -> Message:
    """A message from its parts, in the language now in use."""
    text = _translate(source)
    if values is not None:
        text = "".join(
            f"{before}{values[_key(name, spec, conversion)] if name else ''}"
            for before, name, spec, conversion in _FORMATTER.parse(text)
        )
    if source == _CAPITALIZED:
        text = text[:1].upper() + text[1:]
    made = Message(text)
    made.source, made.values = source, values
    return made


def joined(separator: str, parts: Iterable[object]) -> str:
    """`separator.join`, for parts that may be messages. Each is first made a string."""
    texts = [str(each) for each in parts]
    if len(texts) < 2 or not any(isinstance(each, Message) for each in (separator, *texts)):
        return texts[0] if len(texts) == 1 else separator.join(texts)
    values = {str(number): each for number, each in enumerate(texts)}
    return message("{_}".join(f"{{{key}}}" for key in values), values | {"_": separator})


def capitalized(text: str) -> str:
    """With a capital first, in whichever language it is said."""
    return message(_CAPITALIZED, {"Text": text})


def again(text: str) -> str:
    """A message in the language now in use. Any other text stays as it is."""
    return text.tidied(str) if isinstance(text, Message) else text


def _key(name: str, spec: str | None, conversion: str | None) -> str:
    """A placeholder as it is written, without its braces."""
    return name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
