"""Responses that pages and the API share."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from scoring import File


def attachment(file: File, content_type: str = "application/octet-stream") -> HttpResponse:
    """A download. Browsers never display it, whatever it holds."""
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.data, content_type=content_type, headers=headers)
