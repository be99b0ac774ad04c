"""What a page draws besides text: the rules that may border tables, and images."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from chunker.read.pdf import native
from chunker.read.pdf.lines import Orientation
from chunker.read.pdf.page import Line, Page, Rule

_THICKEST_RULE = 3.5
_THICKEST_BORDER = 6
_SHORTEST_RULE = 4
_MOST_PATHS = 20_000  # past this a page is a map or a chart, and its lines border nothing
_MOST_SEGMENTS = 1_000
_MOST_BULLETS = 200
_SCAN_SHARE = 0.5  # of the page, covered by images
_LOGO_SHARE = 0.05
_STAMP_WORDS = 15  # a scan may still bear a little real text: a page number, a scanner's name
_OUTLINED_TEXT_PATHS = 200  # so many shapes and no text: the letters are drawn as shapes

Box = tuple[float, float, float, float]


def read_drawings(page: Page, handle: Any, orientation: Orientation) -> None:
    """Fill in the page's rules, and whether it is a scan. Its lines must be there already."""
    paths, covered, dots = 0, 0.0, []
    for kind, drawing, matrix in _drawings(native.page_objects(handle), PdfMatrix()):
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, top, right, bottom = _bounds(drawing, matrix, orientation)
            covered += (right - left) * (bottom - top)
        elif (paths := paths + 1) > _MOST_PATHS:
            page.horizontals, page.verticals = [], []
            break
        elif _is_dot(box := _bounds(drawing, matrix, orientation)):
            dots.append(box)
        elif not _add_rule(page, box):
            for side in _stroked_sides(drawing, matrix, orientation):
                _add_rule(page, side)
    if 0 < len(dots) <= min(len(page.lines), _MOST_BULLETS):
        page.lines = [_with_bullet(line, dots) for line in page.lines]
    page.is_scan = _is_scan(page, covered / max(page.width * page.height, 1), paths)


def _is_scan(page: Page, image_share: float, paths: int) -> bool:
    if not page.lines:
        return image_share > _LOGO_SHARE or paths > _OUTLINED_TEXT_PATHS
    in_margins = not any(0.1 * page.height < line.y < 0.9 * page.height for line in page.lines)
    words = sum(len(line.words) for line in page.lines)
    return image_share > _SCAN_SHARE and in_margins and words <= _STAMP_WORDS


def _is_dot(box: Box) -> bool:
    left, top, right, bottom = box
    return 2 < right - left < 7 and abs((right - left) - (bottom - top)) < 0.5


def _with_bullet(line: Line, dots: Sequence[Box]) -> Line:
    """Browsers draw a list's bullets as shapes, not as characters."""
    for left, top, right, bottom in dots:
        if (
            line.y - 0.7 * line.size < top < bottom < line.y + 1
            and 0 < line.left - right < 1.5 * line.size
        ):
            return Line.of([("•", left, right, line.style), *line.words], line.y, line.page)
    return line


def _drawings(objects: list[int], matrix: PdfMatrix) -> Iterator[tuple[int, Any, PdfMatrix]]:
    """Each path and image, with the matrix of the forms that it stands in."""
    for address, kind in zip(objects, map(native.object_type, objects), strict=True):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        drawing = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            inner = native.form_objects(address)
            yield from _drawings(inner, native.object_matrix(drawing).multiply(matrix))
        elif kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):
            yield kind, drawing, matrix


def _bounds(drawing: Any, matrix: PdfMatrix, orientation: Orientation) -> Box:
    left, bottom, right, top = (
        ctypes.c_float(),
        ctypes.c_float(),
        ctypes.c_float(),
        ctypes.c_float(),
    )
    pdfium.FPDFPageObj_GetBounds(drawing, left, bottom, right, top)
    return _between(
        orientation.point(*matrix.on_point(left.value, bottom.value)),
        orientation.point(*matrix.on_point(right.value, top.value)),
    )


def _between(one: tuple[float, float], other: tuple[float, float]) -> Box:
    (left, top), (right, bottom) = one, other
    return min(left, right), min(top, bottom), max(left, right), max(top, bottom)


def _stroked_sides(path: Any, outer: PdfMatrix, orientation: Orientation) -> Iterator[Box]:
    """The straight parts of an outline, such as a cell's four sides."""
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
    count = pdfium.FPDFPath_CountSegments(path)
    if not is_stroked.value or count > _MOST_SEGMENTS:
        return
    matrix, x, y = native.object_matrix(path).multiply(outer), ctypes.c_float(), ctypes.c_float()
    width = ctypes.c_float()
    pdfium.FPDFPageObj_GetStrokeWidth(path, width)
    if width.value * math.hypot(matrix.a, matrix.b) > _THICKEST_BORDER:  # a band behind some text
        return
    points = []
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((kind, orientation.point(*matrix.on_point(x.value, y.value))))
    for (_, start), (kind, end) in pairwise(points):
        if kind == pdfium.FPDF_SEGMENT_LINETO:
            yield _between(start, end)


def _add_rule(page: Page, box: Box) -> bool:
    """Whether the box is too thin to be anything but a rule or a dot."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    if height <= _THICKEST_RULE and width >= _SHORTEST_RULE:
        page.horizontals.append(Rule((top + bottom) / 2, left, right))
    elif width <= _THICKEST_RULE and height >= _SHORTEST_RULE:
        page.verticals.append(Rule((left + right) / 2, top, bottom))
    return min(width, height) <= _THICKEST_RULE
