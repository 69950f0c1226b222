"""How long a participant waits between sending a run and seeing it ranked."""

from pathlib import Path

from benchmarks._site import MODES, header, ms, pku_site, row

UPLOADS = 60
TEAMS = 20


def run(data: Path) -> None:
    print(
        f"{UPLOADS} different PKU runs from {TEAMS} teams, one after another over HTTP. Each is\n"
        "timed from its first byte until the API, polled every 20 ms, says that it is on the\n"
        "board. The first upload after the start is included."
    )
    header("Mode", "Accepted, median", "Ranked, median", "Ranked, p95", "Ranked, worst")
    for mode in MODES:
        with pku_site(data, mode, teams=TEAMS) as pku:
            pku.start()
            times = [pku.upload_to_ranked(n % TEAMS, pku.run_file(n)) for n in range(UPLOADS)]
        accepted, ranked = zip(*times, strict=True)
        row(mode, ms(accepted), ms(ranked), ms(ranked, 95), ms(ranked, 100))
