# Loaded into every Python process of a check.
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))


def in_copy(path):
    """An editable install names the user's folder, so a check in a copy would test the wrong code."""
    workspace, copy = os.environ.get("LONGRUN_TEST_WORKSPACE"), os.environ.get("LONGRUN_TEST_ROOT")
    if not workspace or not copy or (path + "/").startswith(copy + "/"):
        return path
    moved = copy + path[len(workspace) :]
    return moved if (path + "/").startswith(workspace + "/") and os.path.exists(moved) else path


sys.path[:] = map(in_copy, sys.path)
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__") and hasattr(finder, "MAPPING"):
        finder.MAPPING.update((package, in_copy(path)) for package, path in list(finder.MAPPING.items()))

if sys.version_info[0] >= 3:
    # A coverage tool leaves out code that has no file name.
    with open(os.path.join(HERE, "listen.py"), "rb") as file:
        exec(compile(file.read(), "<longrun>", "exec"), {"HERE": HERE})

# This file hides the project's or the system's own, which must still run.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
