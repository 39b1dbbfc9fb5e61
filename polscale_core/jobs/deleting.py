"""Delete a browser's work, from disk and from memory."""

import gc
import shutil

from polscale_core import memory
from polscale_core.models import vector_cache
from polscale_core.places import cache_folder
from polscale_core.study.keeping import FOLDER_NAME
from polscale_core.study.workspace import Workspace


def delete_work(workspace: Workspace, *, other_browsers: bool = False) -> None:
    """On the user's own machine, the vectors that were computed from texts go too."""
    workspace.erase()
    if workspace.is_kept:
        for pattern in (FOLDER_NAME, "unreadable-*") if other_browsers else ():
            for folder in workspace.folder.parent.glob(pattern):
                shutil.rmtree(folder, ignore_errors=True)
        vector_cache.forget()
        shutil.rmtree(cache_folder("vectors"), ignore_errors=True)
    memory.forget()
    gc.collect()
