# The hooks beside this file listen to a runner, and change nothing that it does. sitecustomize.py sets HERE.
import os
import sys

VARIABLE = "LONGRUN_TEST_REPORTS"
HOOKS = {"_pytest.config": "pytest-hook.py", "unittest.runner": "unittest-hook.py"}


class Report:
    """While one is open, no other starts: a test may start a runner that is meant to fail."""

    @staticmethod
    def open(runner):
        return Report(runner) if os.environ.get(VARIABLE) == os.path.dirname(HERE) else None

    def __init__(self, runner):
        import json
        import time

        self.dumps = json.dumps
        self.folder = os.environ.pop(VARIABLE)
        # Opened now, since tests may replace `open`.
        self.file = open(os.path.join(self.folder, "%d-%d.jsonl" % (time.time() * 1e6, os.getpid())), "a", 1)
        self.write(runner=runner)

    def write(self, **record):
        self.file.write(self.dumps(record) + "\n")

    def close(self, **record):
        self.write(**record)
        self.file.close()
        os.environ[VARIABLE] = self.folder


class AfterImport:
    """Attaches a hook once its runner is imported, so that other programs pay nothing."""

    def __init__(self, hooks):
        self.hooks = hooks

    def find_spec(self, name, path=None, target=None):
        if name not in self.hooks:
            return None
        import importlib.util

        hook = self.hooks.pop(name)
        spec = importlib.util.find_spec(name)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def exec_module(module):
            execute(module)
            if module.__name__ == name:
                names = {}
                with open(os.path.join(HERE, hook), "rb") as file:
                    exec(compile(file.read(), "<longrun>", "exec"), names)
                names["attach"](module, Report)

        spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, AfterImport(HOOKS))
