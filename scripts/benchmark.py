"""Every timing in the manual: `python scripts/benchmark.py [PART...]`, with the `benchmark` extra, on an idle machine."""

import argparse

PARTS = (
    "solver",
    "speed",
    "precision",
    "start-up",
    "leduc",
    "turns",
    "credit",
    "python",
)  # the solver comes first, since it reports its memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=5, help="for speed and turns")
    parser.add_argument("--beside", action="append", default=[], help="another install's evopoker, for start-up")
    given = parser.parse_args()
    for part in given.parts or PARTS:
        print(f"# {part}", flush=True)
        match part:  # each imports only what it needs
            case "solver":
                from waiting import solver

                solver()
            case "speed":
                from speed import speed

                speed(given.rounds)
            case "precision":
                from luck import precision

                precision()
            case "start-up":
                from waiting import start_up

                start_up(given.beside)
            case "leduc":
                from leduc import leduc

                leduc()
            case "turns":
                from turn_speed import turn_speed

                turn_speed(given.rounds)
            case "credit":
                from learning import learning

                learning()
            case "python":
                from python_speed import python_speed

                python_speed()
            case _:
                parser.error(f"there is no part {part!r}. Choose among {', '.join(PARTS)}")


if __name__ == "__main__":
    main()
