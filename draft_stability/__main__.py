import sys

from draft_stability.cli import main

sys.exit(main())
