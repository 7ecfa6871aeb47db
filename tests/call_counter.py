"""A function with a memory, in a module that a cluster's workers can import."""

import os
import time


class CallCounter:
    """A copy that is sent again starts again from zero."""

    calls = 0

    def __call__(self, _):
        time.sleep(0.05)
        self.calls += 1
        return os.getpid(), self.calls
