"""`python -m tagyose.bot.cli`, which is how the server starts a training."""

from .main import main

main()
