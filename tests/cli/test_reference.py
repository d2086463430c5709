"""Holds docs/cli.md against `--help`. Run this file as a script to bring the page up to date."""

from pathlib import Path

from click.testing import CliRunner

from sigmine.cli.group import COMMANDS, cli

PAGE = Path(__file__).parents[2] / "docs/cli.md"
START = "\n## sigmine findings\n"


def reference():
    """Each command's help. A group of options that has appeared already is only pointed to."""
    pages, first_seen = [], {}
    for name in COMMANDS:
        done = CliRunner().invoke(cli, [name, "--help"], prog_name="sigmine", terminal_width=96)
        parts = []
        for part in done.stdout.strip().split("\n\n"):
            heading, owner = part.splitlines()[0], first_seen.setdefault(part, name)
            parts.append(
                f"{heading} as for {owner}" if owner != name and heading[-1] == ":" else part
            )
        pages.append(f"\n## sigmine {name}\n\n```text\n" + "\n\n".join(parts) + "\n```\n")
    return "".join(pages)


def test_the_reference_is_what_help_prints():
    page = PAGE.read_text()
    assert page[page.index(START) :] == reference(), f"run: python {__file__}"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(START)[0] + reference())
