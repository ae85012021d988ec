import sys

from gmam.cli.main import main

sys.exit(main())
