"""A course's images. A lecture names one as ../images/NAME, on the site as in a folder."""

import io
from itertools import count
from pathlib import PurePath

import PIL.Image
from django.db import transaction
from django.utils.text import slugify

from courseapp.authoring.models import Image
from courseapp.courses.models import Course
from exercises import AuthorError

MOST_BYTES = 5_000_000
MOST_PIXELS = 25_000_000
SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
DAMAGE = (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError)


def media_type_of(data: bytes) -> str:
    """From the content, all of which must decode. SVG is left out, since it can hold scripts."""
    if len(data) > MOST_BYTES:
        raise AuthorError(f"An image may be at most {MOST_BYTES // 1_000_000} MB.")
    try:
        with PIL.Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            is_small = image.width * image.height <= MOST_PIXELS
            if is_small:
                image.load()
            # A camera's MPO is a JPEG, and an APNG is a PNG.
            media_type = f"image/{str(image.format).lower().replace('mpo', 'jpeg')}"
    except DAMAGE as error:
        raise AuthorError("This is not a whole PNG, JPEG, GIF or WebP image.") from error
    if not is_small:
        raise AuthorError(f"An image may have at most {MOST_PIXELS // 1_000_000} megapixels.")
    return media_type


def add_image(course: Course, file_name: str, data: bytes) -> Image:
    """Under a name of its own, so that no lecture's picture changes."""
    media_type = media_type_of(data)
    stem, suffix = slugify(PurePath(file_name).stem)[:80] or "image", SUFFIXES[media_type]
    names = (f"{stem}{f'-{number}' * (number > 1)}.{suffix}" for number in count(1))
    fields = {"media_type": media_type, "data": data}
    with transaction.atomic():
        images = (course.images.get_or_create(name=name, defaults=fields)[0] for name in names)
        return next(image for image in images if bytes(image.data) == data)


def copy_images(source: Course, target: Course) -> None:
    for image in source.images.iterator(chunk_size=10):
        target.images.create(name=image.name, media_type=image.media_type, data=image.data)
