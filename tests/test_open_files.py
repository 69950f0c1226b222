import subprocess
import sys
from pathlib import Path

import pytest

# In a process of its own, since a hard limit cannot be raised again.
ASK = """
import resource, sys
from bakeoff import open_files
resource.setrlimit(resource.RLIMIT_NOFILE, (int(sys.argv[1]), int(sys.argv[2])))
print(open_files.make_room_for_connections(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""


@pytest.mark.parametrize(
    ("soft", "hard", "connections", "files"),
    [(256, 256, 52, 256), (256, 1024, 308, 1024), (256, 4096, 900, 2800), (4096, 4096, 900, 4096)],
)
def test_connections_fit_under_the_open_file_limit(soft, hard, connections, files):
    command = [sys.executable, "-c", ASK, str(soft), str(hard)]

    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)

    assert done.stdout.split() == [str(connections), str(files)], done.stderr
    assert ("Raise it to 2800" in done.stderr) == (connections < 900)
