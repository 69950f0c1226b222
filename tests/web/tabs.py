"""A page left open in a browser's tab: its forms can be sent later, and more than once."""

from html.parser import HTMLParser

from django.test import Client
from django.utils.html import strip_tags


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def words(response):
    """What a page says, without its markup."""
    return " ".join(strip_tags(response.text).replace("&#x27;", "'").split())


class Tab(HTMLParser):
    """`fields` are what a browser would send from the form whose action ends in `action`."""

    def __init__(self, client, address=None, *, action="", response=None):
        super().__init__()
        self.client, self.response = client, response or client.get(address)
        request = self.response.request
        self.address = address or f"{request['PATH_INFO']}?{request.get('QUERY_STRING', '')}"
        self.fields, self.boxes, self._wanted = {}, {}, action
        self.action = self._inside = self._name = None
        self.feed(self.response.text)
        assert self.action is not None, f"{self.address} has no such form"

    def send(self, **typed):
        """Send the form. A box is ticked by True, and left empty by False."""
        fields = self.fields | {
            name: [self.boxes[name]] * value if isinstance(value, bool) else value
            for name, value in typed.items()
        }
        return self.client.post(self.action or self.address, fields, follow=True)

    def again(self, response):
        """The form as that answer shows it."""
        return Tab(self.client, action=self._wanted, response=response)

    def __getitem__(self, name):
        return ",".join(self.fields.get(name, []))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form" and given.get("method") == "post" and self.action is None:
            action = given.get("action", "")
            self._inside = action.endswith(self._wanted) and bool(action) == bool(self._wanted)
            self.action = action if self._inside else None
        elif self._inside and tag == "input" and given.get("type") == "checkbox":
            self.boxes[given["name"]] = value = given.get("value", "on")
            self.fields.setdefault(given["name"], []).extend([value] * ("checked" in given))
        elif self._inside and tag == "input" and given.get("type") != "file":
            self.fields[given["name"]] = [given.get("value", "")]
        elif self._inside and tag in ("select", "textarea"):
            self._name = given["name"]
        elif self._inside and tag == "option":
            is_shown = "selected" in given or self._name not in self.fields
            self.fields |= {self._name: [given["value"]]} if is_shown else {}

    def handle_data(self, text):
        if self._inside and self.lasttag == "textarea" and self._name:
            self.fields[self._name] = [text.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self._inside = self._inside and tag != "form"
        self._name = None if tag in ("select", "textarea") else self._name
