"""Follows docs/tutorial.md as a reader would, and compares what it prints with the page."""

import re
import subprocess
from pathlib import Path

import httpx

from tests.stack.servers import BAKEOFF, Site, wait_for

ROOT = Path(__file__).parents[2]
#: A file to save, or commands with the output that the page shows for them.
STEP = re.compile(
    r"Save this as `(?P<name>\S+)`:\n\n```\w+\n(?P<content>.*?)```"
    r"|```sh\n(?P<commands>.*?)```(?:\n\n```text\n(?P<shown>.*?)```)?",
    re.DOTALL,
)


class Terminal:
    """A shell that keeps its folder and its variables from one step to the next."""

    def __init__(self, site):
        self.site, self.state = site, site.folder / "shell"
        self.state.write_text(f"cd '{ROOT}'")
        del site.env["BAKEOFF_DATA_DIR"]
        site.env |= {"HOME": str(site.folder), "XDG_CONFIG_HOME": str(site.folder), "no_proxy": "*"}
        site.env |= {"PATH": f"{Path(BAKEOFF).parent}:{site.env['PATH']}", "COLUMNS": "200"}

    def run(self, commands, typed=""):
        remember = f"(export -p; printf 'cd %q' \"$PWD\") > '{self.state}'"
        return subprocess.run(
            self._bash(f"{commands}\n{remember}"),
            env=self.site.env,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )

    def start(self, command):
        return self.site.spawn("background", self._bash(f"exec {command}"))

    def _bash(self, commands):
        return ["bash", "-eo", "pipefail", "-c", f"source '{self.state}'\n{commands}"]


def holds(output, shown):
    """Whether the lines shown are in the output, in order. `…` stands for any text."""
    printed = (" ".join(line.split()) for line in output.splitlines())
    patterns = (re.escape(" ".join(line.split())).replace("…", ".*") for line in shown.splitlines())
    return all(any(re.fullmatch(pattern, line) for line in printed) for pattern in patterns)


def visit(site, path):
    return httpx.get(site.url + path, trust_env=False, timeout=120).raise_for_status().text


def is_idle(site):
    """A reader is slower than the site's worker. On a busy machine, a test need not be."""
    gauges = visit(site, "/metrics")
    busy = r'(?m)^bakeoff_(?:queue_depth|lagging_boards|evaluations\{state="scoring"\}) [1-9]'
    return not re.search(busy, gauges)


def follow(step, terminal):
    site, commands, shown = terminal.site, step["commands"], step["shown"]
    if step["name"]:
        assert terminal.run(f"cat > {step['name']}", step["content"]).returncode == 0
    elif commands.endswith("&\n"):
        server = terminal.start(commands.removesuffix("&\n"))
        server.wait_until(lambda: holds(server.output, shown))
    else:
        if site.processes:
            wait_for(lambda: is_idle(site), "the runs to be scored and ranked", 300)
        done = terminal.run(commands)
        assert holds(done.stdout, shown), f"{commands}\n{done.stdout}"
        assert done.returncode == int(shown.startswith("Error:")), done.stdout


def test_the_tutorial_leads_from_a_folder_of_data_to_published_results(tmp_path):
    with Site(tmp_path) as site:
        page = (ROOT / "docs/tutorial.md").read_text("utf-8").replace("8000", str(site.port))
        install, *steps = STEP.finditer(page)
        assert "pip install ." in install["commands"]  # test_packaging.py does that.
        terminal = Terminal(site)
        for step in steps:
            follow(step, terminal)

        assert "Word spotters" in visit(site, "/tasks/reviews/leaderboards/test/closed/english/")
