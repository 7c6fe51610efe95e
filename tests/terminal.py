"""The real shell on a pseudo-terminal, read through a terminal emulator."""

import os
import sys
import time

import pexpect
import pyte


class Terminal:
    def __init__(self, *arguments, folder, history, size=(40, 110)):
        self.screen = pyte.Screen(size[1], size[0])
        self._stream = pyte.Stream(self.screen)
        environment = os.environ | {
            "TERM": "xterm",
            "NO_COLOR": "",
            "ARCWISE_HISTORY": str(history),
        }
        # These would override the terminal's own size.
        environment.pop("COLUMNS", None)
        environment.pop("LINES", None)
        command = ["-m", "arcwise", "shell", *map(str, arguments)]
        self.process = pexpect.spawn(
            sys.executable, command, cwd=folder, env=environment, dimensions=size, encoding="utf-8"
        )
        self.screen.write_process_input = self.process.send
        self.wait_for("Type a formula")

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_for(self, text, times=1):
        deadline = time.monotonic() + 60
        while self.text.count(text) < times:
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"
            self.read()

    def read(self):
        try:
            self._stream.feed(self.process.read_nonblocking(65536, 0.1))
        except pexpect.TIMEOUT:
            return False
        return True

    def type(self, keys, until=None, times=1):
        self.process.send(keys)
        if until:
            self.wait_for(until, times)

    def enter(self, line, until):
        """Runs a line, and waits for its output and the next prompt."""
        self.type(line + "\r", until)
        self.wait_for("Type a formula")

    def leave(self, keys="\x04"):
        self.process.send(keys)
        self.process.expect(pexpect.EOF, timeout=60)
        self.process.close()
        return self.process.exitstatus
