"""The id by which a page links to a heading or a term."""

from turbohtml import Element


def own_id(element: Element) -> str | None:
    if anchor := element.attr("id"):
        return anchor
    inner = element.select_one("[id], a[name]")
    return (inner.attr("id") or inner.attr("name")) if inner else None


def section_id(heading: Element) -> str | None:
    """The id of an empty anchor just before it, or of the nearest element that it opens."""
    node = heading
    while isinstance(parent := node.parent, Element):
        for sibling in node.previous_siblings:
            if sibling.text.strip():
                return None
            if type(sibling) is Element and sibling.tag == "a":
                return sibling.attr("id") or sibling.attr("name") or parent.attr("id")
        if parent.tag in ("body", "main"):
            return None
        if anchor := parent.attr("id"):
            return anchor
        node = parent
    return None
