"""What a command gave, in every form."""

from __future__ import annotations

import html
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from overrule._command import Event

if TYPE_CHECKING:
    import pandas

# The frame keeps the page's styles and the notebook's apart, and runs no script of the
# page's. Where the notebook runs none either, or drops the frame, the text stays instead.
_IN_NOTEBOOK = (
    '<div><iframe title="Overrule" sandbox="allow-same-origin" srcdoc="{page}" '
    'style="display:block;width:100%;height:0;border:0" onload="{on_load}"></iframe>'
    "<pre>{text}</pre></div>"
)
_ON_LOAD = (
    "const page = this.contentDocument, main = page?.querySelector('main');"
    "if (!main) return;"
    "this.nextElementSibling.style.display = 'none';"
    # In a frame, a link to a section would load the notebook.
    "page.querySelectorAll('.top, .contents').forEach(part => part.remove());"
    "Object.assign(main.style, {margin: 0, padding: '12px 16px'});"
    "const fit = () => this.style.height = page.body.offsetHeight + 1 + 'px';"
    "new page.defaultView.ResizeObserver(fit).observe(page.body);"
    "fit();"
)


class Result:
    """One command's result, as the data was at the call. Showing it runs nothing.

    It prints as the command's short answer, `details` has the whole text, and a
    notebook shows its page.
    """

    def __init__(self, event: Event) -> None:
        self._event = event
        #: The command's JSON output. An undefined figure is None.
        self.data: dict[str, Any] = json.loads(event["json"])

    @property
    def details(self) -> str:
        """The whole text, as the command gives it with `--details`."""
        return str(self._event["details"]).rstrip("\n")

    def to_pandas(self) -> pandas.DataFrame:
        """The command's CSV output as a frame, unrounded. An undefined figure is NaN."""
        import pandas

        frame = pandas.DataFrame(self._event["rows"], columns=self._event["columns"])
        # With nothing but None, pandas would not take a column for one of numbers.
        empty = [name for name, is_empty in frame.isna().all().items() if is_empty]
        return frame.astype(dict.fromkeys(empty, float)) if len(frame) else frame

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes the result as one self-contained page."""
        Path(path).expanduser().write_bytes(self._event["html"].encode())

    def _rows(self) -> list[dict[str, Any]]:
        columns = self._event["columns"]
        return [dict(zip(columns, row, strict=True)) for row in self._event["rows"]]

    def __repr__(self) -> str:
        return str(self._event["text"]).rstrip("\n")

    def _repr_html_(self) -> str:
        return _IN_NOTEBOOK.format(
            page=html.escape(self._event["html"]),
            on_load=html.escape(_ON_LOAD),
            text=html.escape(repr(self)),
        )
