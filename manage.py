#!/usr/bin/env python
"""The `berrypick` command, for a checkout."""

from berrypick.console import main

if __name__ == "__main__":
    main()
