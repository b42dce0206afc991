"""Reading a large file a block at a time, with the same findings as reading it whole.

`token_blocks` splits off tokens only where they are asked for, and `cursor` forgets what has been read.
`read_file` and `read_lists` subclass the plain readers, and keep of a long list only what its rules need. A
*run* (`runs`, `ragged_runs`) reads many regular rows or cases at once. Where it gives up, they are read one
by one, and only that path reports faults.
"""
