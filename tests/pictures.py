"""Small real images."""

import io

from PIL import Image

from scoring import File


def drawn(colour="teal", format="PNG", size=(40, 30)):
    stream = io.BytesIO()
    Image.new("RGB", size, colour).save(stream, format)
    return stream.getvalue()


def picture(name="plot.png", *how):
    return File(name, drawn(*how))
