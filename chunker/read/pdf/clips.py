"""Where an embedded page or figure is cropped. Its text outside that window is not shown."""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from chunker.read.pdf import native

Window = tuple[float, float, float, float]  # left, bottom, right and top, as PDF counts them

_MOST_SEGMENTS = 100  # a more intricate outline is not followed, so its text stays


def windows_of(page: Any) -> dict[int, list[Window]]:
    """By text object, the windows of the embedded figures that it stands in."""
    windows: dict[int, list[Window]] = {}
    _collect(native.page_objects(page), PdfMatrix(), [], windows)
    return windows


def _collect(
    objects: list[int], matrix: PdfMatrix, around: list[Window], found: dict[int, list[Window]]
) -> None:
    for address, kind in zip(objects, map(native.object_type, objects), strict=True):
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            form = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
            inside = native.object_matrix(form).multiply(matrix)
            _collect(native.form_objects(address), inside, around + _windows(form, matrix), found)
        elif around and kind == pdfium.FPDF_PAGEOBJ_TEXT:
            found[address] = around


def _windows(form: Any, matrix: PdfMatrix) -> list[Window]:
    """The bounds of each path that clips it."""
    clip, x, y = pdfium.FPDFPageObj_GetClipPath(form), ctypes.c_float(), ctypes.c_float()
    windows = []
    for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        if 0 < count <= _MOST_SEGMENTS:
            points = []
            for index in range(count):
                segment = pdfium.FPDFClipPath_GetPathSegment(clip, path, index)
                pdfium.FPDFPathSegment_GetPoint(segment, x, y)
                points.append(matrix.on_point(x.value, y.value))
            xs, ys = zip(*points, strict=True)
            windows.append((min(xs), min(ys), max(xs), max(ys)))
    return windows


def is_cropped_away(box: Window, windows: list[Window]) -> bool:
    """Whether none of it shows."""
    left, bottom, right, top = box
    return any(
        right < each[0] or top < each[1] or left > each[2] or bottom > each[3] for each in windows
    )
