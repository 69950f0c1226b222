from types import SimpleNamespace

from botocore.awsrequest import AWSResponse
from django.core.files.base import ContentFile

from bakeoff.storage import object_storage


def test_a_bucket_is_sent_the_bare_bytes_with_no_checksum_trailer():
    storage = object_storage(
        bucket_name="bakeoff",
        endpoint_url="https://127.0.0.1:1",  # boto3 sends trailers only over TLS.
        access_key="key",
        secret_key="secret",
        region_name="us-east-1",
    )
    sent = []

    def answer(request, **details):
        sent.append((request.body.read(), [name.lower() for name in request.headers]))
        return AWSResponse(request.url, 200, {}, SimpleNamespace(stream=lambda: []))

    storage.connection.meta.client.meta.events.register("before-send.s3", answer)

    storage.save("ab/abcd", ContentFile(b"a run"))

    ((body, headers),) = sent
    assert body == b"a run"
    assert [name for name in headers if "checksum" in name or "trailer" in name] == []
