"""A test case whose commands have little memory and time."""

import os
import resource

from command_case import CommandCase

MIB = 1 << 20
CPU_SECONDS = 10


class CappedCase(CommandCase):
    def attempt(self, *arguments, memory=384 * MIB, stack=2 * MIB, **options):
        """Each thread has a stack of this size, which counts as memory."""

        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

        # A sanitizer reserves terabytes, and is many times slower.
        sanitized = os.environ.get("ROWCAST_SANITIZE")
        return super().attempt(*arguments, preexec_fn=None if sanitized else cap, **options)

    def compile(self, schema):
        self.write("s.schema", schema)
        self.output("gen", "s.schema", "--compiled", "s.compiled")

    def assert_names(self, limit, *arguments, **options):
        """The command refuses in a few lines, which name the limit."""
        said = self.rowcast(*arguments, status=1, **options).stderr
        self.assertIn(f"limit of {limit}", said)
        self.assertLess(len(said), 2000)
        return said
