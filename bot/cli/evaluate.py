"""`tagyose evaluate`: how well each method does on the user's own posts."""

import typer

commands = typer.Typer()
tasks = typer.Typer(help="Score the default methods beside the papers' on your own posts.")
commands.add_typer(tasks, name="evaluate")
