"""Running text from a PDF."""

from polscale_core.errors import PolScaleError
from polscale_core.readers.documents import Document


def read_pdf(data: bytes) -> Document:
    raise PolScaleError("PDF files cannot be read yet. Save it as text.")
