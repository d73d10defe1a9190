"""How parallel workers share the tests. Starting a stack is most of what a test costs."""

from xdist.scheduler import LoadScopeScheduling

# The tests in each of these folders share a stack, so they stay on one worker.
WHOLE_FOLDERS = ("tests/system/browser/", "tests/system/api/", "tests/services/gateway/")
# Begun last, any of these would leave the other workers idle.
LONGEST_FIRST = (
    *(
        "tests/system/browser/",
        "tests/system/api/",
        "tests/system/examples/",
        "tests/system/faults/",
    ),
    *(
        "tests/system/packaging/",
        "tests/deploy/",
        "tests/tools/backup/",
        "tests/system/upgrade/",
        "tests/tools/stack/",
    ),
)


def turn_of(item):
    turns = (turn for turn, folder in enumerate(LONGEST_FIRST) if item.nodeid.startswith(folder))
    return next(turns, len(LONGEST_FIRST))


class BySharedStack(LoadScopeScheduling):
    def __init__(self, config, log):
        config.option.loadscopereorder = False
        super().__init__(config, log)

    def _split_scope(self, nodeid):
        file = nodeid.partition("::")[0]
        return next((folder for folder in WHOLE_FOLDERS if file.startswith(folder)), file)
