"""The process that trains for `serve`: `HOME` for the hourly run, or `HOME interests VISITOR` after a forgetting."""

import os
import sys
from pathlib import Path

from personalizer.core.settings import load_settings
from personalizer.history.store import Store
from personalizer.training.refitting import expire_and_train, refit_interests

if __name__ == "__main__":
    home = Path(sys.argv[1])
    if sys.argv[2:3] == ["interests"]:
        # The visitor is waiting, so this keeps its priority and gives way to no other training.
        refit_interests(Store(home), sys.argv[3])
    else:
        if hasattr(os, "nice"):
            # Not the lowest priority: on a busy machine it would hold the store's lock for longer than others wait.
            os.nice(10)
        _, failures = expire_and_train(Store(home), load_settings(home), gives_way=True)
        sys.exit(bool(failures))
