"""Search systems: each kind is one module that turns a search state into a page."""
