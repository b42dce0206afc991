"""Each kind of PROBLEM, read into one `Problem` record; and a `Problem` written out as a package."""
