from tests.support.commands import command as command
