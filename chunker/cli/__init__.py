"""The `chunker` command. Each subcommand is the `command` of the module that bears its name."""

from chunker.cli.group import main

__all__ = ["main"]
