"""Renders a package's Jinja2 templates, with autoescaping for HTML and SVG."""

import functools

lazy import jinja2

from asfmail.rendering.escaping import strip_unprintable

_MAX_TEXT_LENGTH = 10_000


def render_template(package: str, template: str, /, **values: object) -> str:
    """Render `template` from the `templates` of `package`, or else of `asfmail.rendering`."""
    text = _get_environment(package).get_template(template).render(values)
    return strip_unprintable(text).strip()


@functools.cache
def _get_environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in (package, __package__)]),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clipped"] = _truncate_text
    return environment


def _truncate_text(text: str) -> str:
    return text[:_MAX_TEXT_LENGTH] + "…" * (len(text) > _MAX_TEXT_LENGTH)
