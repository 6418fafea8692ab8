#!/usr/bin/env python
"""The `thetahat` command, run from a checkout."""

from courseapp.cli import main

if __name__ == "__main__":
    main()
