"""The command group: loads a subcommand when it is called, and turns errors into exit statuses."""

from importlib import import_module
from typing import Any

import click

from chunker.errors import ChunkerError, OptionError
from chunker.terminal import printable

COMMANDS = ["split", "show", "report", "eval", "tune", "settings", "load"]


class LazyGroup(click.Group):
    """`split` should not wait for the numpy that `eval` imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"chunker.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OptionError as error:
            raise click.UsageError(printable(str(error))) from None
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has left
        except (ChunkerError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="evenchunk")
def main() -> None:
    """Cut documents into chunks of even length, and measure what that does for retrieval."""
