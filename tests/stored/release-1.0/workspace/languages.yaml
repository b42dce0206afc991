# Only Python is at hand, so that `doctor` says the same on every machine.
pypy: {tool: not-installed}
c: {tool: not-installed}
cpp: {tool: not-installed}
cpp17: {tool: not-installed}
cpp98: {tool: not-installed}
java: {tool: not-installed}
rust: {tool: not-installed}
javascript: {tool: not-installed}
go: {tool: not-installed}
