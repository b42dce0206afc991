"""From files on disk to `Source` records: which language, which files belong together."""
