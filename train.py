"""What `accelerate launch` runs. It takes the arguments of `gmam train`."""

import sys

from gmam.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
