from typing import Any

from django.core.management import CommandParser

from berrypick import accounts
from jobs import command


class Command(command.Command):
    help = "Create a researcher's account and print its generated password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the name to sign in with")
        parser.add_argument(
            "--reset", action="store_true", help="give an existing account a new password"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        password = accounts.new_password()
        if options["reset"]:
            accounts.reset_password(options["name"], password)
        else:
            accounts.create_researcher(options["name"], password)
        self.stdout.write(f"Username: {options['name']}\nPassword: {password}")
