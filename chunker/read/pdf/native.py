"""PDFium's functions, made cheap enough to call for every word.

pypdfium2's bindings release the GIL, check each argument and build an object for each pointer,
which costs several times these functions' own work. Here one `map` makes all the calls for a page,
and pointers are plain integers. Callers hold the lock on PDFium, which also guards the buffer.
"""

import ctypes
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_double, c_int, c_void_p
from itertools import repeat
from math import isfinite
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

_BATCH = 512  # characters
_buffer = ctypes.create_string_buffer(24 * _BATCH)


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def _bound(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Without `arguments`, ctypes converts nothing, so a pointer must come from `_pointer`."""
    bound = ctypes.PYFUNCTYPE(result)(address(function))
    bound.argtypes = arguments or None  # type: ignore[assignment]
    return bound


def _pointer(address: int) -> Iterable[Any]:
    return repeat(c_void_p.from_param(address))


def _slots(width: int, offset: int = 0) -> list[Any]:
    """A place in the buffer for each character's answer."""
    return [ctypes.byref(_buffer, index * width + offset) for index in range(_BATCH)]


_char_origin = _bound(pdfium.FPDFText_GetCharOrigin, c_int)
_char_box = _bound(pdfium.FPDFText_GetLooseCharBox, c_int)
_char_matrix = _bound(pdfium.FPDFText_GetMatrix, c_int)
_char_size = _bound(pdfium.FPDFText_GetFontSize, c_double)
_char_object = _bound(pdfium.FPDFText_GetTextObject, c_void_p)
_page_object = _bound(pdfium.FPDFPage_GetObject, c_void_p)
_form_object = _bound(pdfium.FPDFFormObj_GetObject, c_void_p, c_void_p, ctypes.c_ulong)
object_font = _bound(pdfium.FPDFTextObj_GetFont, c_void_p, c_void_p)
object_type = _bound(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
object_content_id = _bound(pdfium.FPDFPageObj_GetMarkedContentID, c_int, c_void_p)
_XS, _YS, _BOXES, _MATRICES = _slots(16), _slots(16, 8), _slots(16), _slots(24)


def page_objects(page: Any) -> list[int]:
    count = pdfium.FPDFPage_CountObjects(page)
    return list(map(_page_object, _pointer(address(page)), range(count)))


def form_objects(form: int) -> list[int]:
    count = pdfium.FPDFFormObj_CountObjects(ctypes.cast(form, pdfium.FPDF_PAGEOBJECT))
    return list(map(_form_object, repeat(form), range(count)))


def object_matrix(drawing: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawing, matrix)
    return PdfMatrix.from_raw(matrix)


def char_objects(text_page: int, chars: Sequence[int]) -> list[int]:
    """The text object that draws each character."""
    return list(map(_char_object, _pointer(text_page), chars))


def char_sizes(text_page: int, chars: Sequence[int]) -> list[float]:
    """The font size of each character, before its matrix scales it."""
    return list(map(_char_size, _pointer(text_page), chars))


def char_origins(text_page: int, chars: Sequence[int]) -> Sequence[float]:
    """x and y of each character in turn. The origin is on the baseline."""
    return _numbers(_char_origin, text_page, chars, "d", 2, _XS, _YS)


def char_boxes(text_page: int, chars: Sequence[int]) -> Sequence[float]:
    """Left, top, right and bottom of each character in turn, by its font's metrics."""
    return _numbers(_char_box, text_page, chars, "f", 4, _BOXES)


def char_matrices(text_page: int, chars: Sequence[int]) -> Sequence[float]:
    """The six numbers of each character's matrix in turn."""
    return _numbers(_char_matrix, text_page, chars, "f", 6, _MATRICES)


def _numbers(
    function: Callable[..., Any],
    text_page: int,
    chars: Sequence[int],
    type_code: str,
    count: int,
    *slots: list[Any],
) -> Sequence[float]:
    """The `count` numbers that the function writes for each character."""
    numbers: array[float] = array(type_code)
    for start in range(0, len(chars), _BATCH):
        batch = chars[start : start + _BATCH]
        deque(map(function, _pointer(text_page), batch, *slots), maxlen=0)
        numbers.frombytes(ctypes.string_at(_buffer, len(batch) * count * numbers.itemsize))
    if isfinite(sum(numbers)):
        return numbers
    return [number if isfinite(number) else 0 for number in numbers]  # a damaged file overflowed
