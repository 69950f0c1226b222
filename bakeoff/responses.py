"""Responses that pages and the API share."""

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from bakeoff.domain.files import Opened
from scoring import File


def attachment(file: File, content_type: str = "application/octet-stream") -> HttpResponse:
    """A download. Browsers never display it, whatever it holds."""
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.data, content_type=content_type, headers=headers)


def streamed(file: Opened, content_type: str = "application/octet-stream") -> FileResponse:
    """Like `attachment`, for a file of any size."""
    response = FileResponse(
        file.stream, as_attachment=True, filename=file.name, content_type=content_type
    )
    response["Content-Length"] = file.size
    response.block_size = 1 << 18
    return response
