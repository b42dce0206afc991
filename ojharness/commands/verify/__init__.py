"""`verify`: whether a problem's tests, tools and solutions agree, and what its suite misses."""
