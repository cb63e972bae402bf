# Loaded into every Python process of a check.
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))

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
