"""What the site around a search system supplies to its pages."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Frame:
    saved: Sequence[str] = ()
    """The ids on the reading list, oldest first."""
    save_url: str = ""
    """Takes a POST of `paper`, `saved` (1 or 0) and `next`. Without it, nothing can be saved."""
    max_saved: int = 0
    """The most that the list may hold, if there is a limit."""
    export_url: str = ""
    """Takes a GET with `format`; see `search.reading_list.export_response`."""
    page_id: str = ""
    """Becomes `data-page-id` on the fragment's root."""
    trail_scope: str = ""
    """The key under which the browser keeps the trail. Without it, there is no trail."""
    is_sample: bool = False
    replay: bool = False
    """Show the page as it was, with no script and no working control."""
