"""The /tmp of a bubblewrap jail: a folder in the cache, emptied and measured with the scratch folder."""

import os
from pathlib import Path

from ojharness.base.cache import new_scratch, remove_tree, writing_to_cache
from ojharness.execution.isolation.view import View, is_within

_TMP = "/tmp"
_MEASURED_AT = "/.tmp"  # The supervisors look here, where nothing is mounted inside it.


class PrivateTmp:
    """What the jail shows below /tmp, such as a cache that is kept there, stays at its place, read-only."""

    def __init__(self, view: View) -> None:
        self.folder = new_scratch()
        inside = [path for path in view.paths if is_within(path, _TMP)]
        self._mount_points = {Path(path).parts[2] for path in inside if os.path.exists(path)}
        # The folders that hold those mount points. They are to be made read-only once the view is in place.
        self.masks = [f"{_TMP}/{name}" for name in self._mount_points if os.path.isdir(f"{_TMP}/{name}")]
        self.clean()

    @staticmethod
    def fits(view: View) -> bool:
        """Not if the real /tmp is to be shown."""
        return not any(is_within(_TMP, path) for path in view.paths)

    def arguments(self) -> list[str]:
        """For bubblewrap, before those of the view."""
        binds = ["--bind", str(self.folder), _TMP, "--bind", str(self.folder), _MEASURED_AT]
        return binds + [word for mask in self.masks for word in ("--tmpfs", mask)]

    def clean(self) -> None:
        """Empties it, and sets its time stamp to zero."""
        with writing_to_cache():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            present = set(os.listdir(self.folder))
            for name in present - self._mount_points:
                remove_tree(self.folder / name)
            # The modes of the mount points keep a program from storing anything in them.
            for name in self._mount_points - present:
                if f"{_TMP}/{name}" in self.masks:
                    (self.folder / name).mkdir(mode=0o500)
                else:
                    (self.folder / name).touch(mode=0o400)
        os.utime(self.folder, (0, 0))
