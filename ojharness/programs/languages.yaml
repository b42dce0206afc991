# The built-in languages. docs/languages.md explains the keys, and how to override or add an entry.

python:
  name: Python
  extensions: [.py, .py3]
  family: python
  tool: ["{python}"]
  install: Python 3
  locate: [-c, "import sys; print(getattr(sys, '_base_executable', sys.executable))"]
  compile:
    - "{tool}"
    - -IS
    - -c
    - |
      import sys
      sys.tracebacklimit = 0
      for name in sys.argv[1:]:
          compile(open(name, "rb").read(), name, "exec")
    - "{sources}"
  run: "{tool} -sB {main}"
  environment: {PYTHONHASHSEED: 0, PYTHONUTF8: 1, OPENBLAS_NUM_THREADS: 1}
  out_of_memory: '(?m)^[\w.]*MemoryError\b'
  fork_server: true
  echo: print(input())

pypy:
  extends: python
  name: PyPy
  extensions: [.pypy]
  tool: [pypy3]
  install: PyPy 3 (Debian and Ubuntu call it pypy3)
  # By default the nursery is half the processor's cache, which is hundreds of MiB on a server.
  environment: {PYTHONHASHSEED: 0, PYTHONUTF8: 1, PYPY_GC_NURSERY: 4MB}
  extra_time: 250ms
  extra_memory: 96MiB

c:
  name: C
  extensions: [.c]
  family: c
  tool: [gcc, clang]
  install: gcc or clang
  compile: "{tool} -O2 -std=gnu17 -DONLINE_JUDGE -pthread -static -o {binary} -x c {sources} -lm"
  fallbacks:
    # The last is an array of gigabytes, which should be MLE rather than CE.
    - &dynamic {when: 'cannot find -l|unable to find library|crt0\.o|relocation truncated', replace: -static}
    # GCC 14 and clang refuse what older versions of GCC only warn of.
    - when: 'error: .*\[-W(implicit-function-declaration|implicit-int|int-conversion|incompatible-[a-z-]*|return-[a-z]*)\]'
      add: >-
        -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion
        -Wno-error=incompatible-pointer-types -Wno-error=return-type -Wno-return-mismatch
  run: "{binary}"
  echo: |
    #include <stdio.h>
    int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }

cpp:
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  family: c
  tool: [g++, clang++]
  install: g++ or clang++
  compile: "{tool} -O2 -std=gnu++20 -DONLINE_JUDGE -pthread -static -o {binary} -x c++ {sources}"
  fallbacks:
    - *dynamic
    # clang refuses what g++ only warns of.
    - when: 'error: .*\[-W(register|c\+\+11-narrowing|reserved-user-defined-literal)\]'
      add: -Wno-register -Wno-c++11-narrowing -Wno-reserved-user-defined-literal
    # C++20 dropped `cin >> pointer` and took names such as `ranges`; older compilers do not know it.
    - {when: ':\d+:\d+: error: |-std=gnu..20', replace: -std=gnu++20, by: -std=gnu++17}
  run: "{binary}"
  out_of_memory: "std::bad_alloc"
  echo: |
    #include <iostream>
    int main() { std::cout << std::cin.rdbuf(); }

cpp17:
  extends: cpp
  name: C++17
  compile: "{tool} -O2 -std=gnu++17 -DONLINE_JUDGE -pthread -static -o {binary} -x c++ {sources}"

cpp23:
  extends: cpp
  name: C++23
  # Compilers that know parts of it already call it 2b, and later ones still do.
  compile: "{tool} -O2 -std=gnu++2b -DONLINE_JUDGE -pthread -static -o {binary} -x c++ {sources}"

cpp98:
  extends: cpp
  name: C++98 (old judges)
  compile: >-
    {tool} -O2 -std=gnu++98 -fpermissive -DONLINE_JUDGE -pthread -static
    -include stdio.h -include stdlib.h -include string.h -include ctype.h -include limits.h
    -o {binary} -x c++ {sources}

java:
  name: Java
  extensions: [.java]
  family: java
  tool: [javac]
  install: a JDK (Debian and Ubuntu call it default-jdk)
  locate: [-J-XshowSettings:properties, -version]
  version: [-version]
  compile: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xms32m -J-Xmx1g
    -encoding UTF-8 -proc:none -d . {sources}
  # The young generation comes on top of the limit, so that one array may take all of it.
  run: >-
    {bin}/java -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr
    -Xlog:disable -Xss{stack_mib}m -Xmn{young_mib}m -Xms{heap_mib}m -Xmx{heap_mib}m
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {folder} {entry}
  readable: [/etc/java*]
  time_factor: 2
  extra_time: 500ms
  memory_factor: 1.25
  extra_memory: 96MiB
  out_of_memory: 'java\.lang\.OutOfMemoryError'
  echo: |
    class Echo { public static void main(String[] args) throws Exception { System.in.transferTo(System.out); } }

rust:
  name: Rust
  extensions: [.rs]
  family: rust
  tool: [rustc]
  install: rustc (with rustup, or your package manager)
  locate: [--print, sysroot]
  compile: >-
    {tool} --edition 2021 -O -C strip=debuginfo --cfg ONLINE_JUDGE --crate-name submission
    -o {binary} {main}
  run: "{binary}"
  out_of_memory: 'memory allocation of \d+ bytes failed'
  echo: |
    fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }

javascript:
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  family: javascript
  tool: [node, nodejs]
  install: Node.js
  locate: [-p, process.execPath]
  # Node queues what a full pipe will not take, and process.exit() drops the queue. So writes must block.
  compile:
    - sh
    - -c
    - |
      echo 'for (const s of [process.stdout, process.stderr]) s._handle?.setBlocking?.(true)' > .blocking.cjs &&
      exec "$@"
    - sh
    - "{tool}"
    - --check
    - "{main}"
  run: >-
    {tool} --max-old-space-size={memory_mib} --stack-size={stack_kib} --require {folder}/.blocking.cjs {main}
  environment: {OPENSSL_CONF: /dev/null}
  extra_time: 250ms
  memory_factor: 1.25
  extra_memory: 96MiB
  out_of_memory: "heap out of memory|Array buffer allocation failed"
  echo: process.stdout.write(require("fs").readFileSync("/dev/stdin"));

go:
  name: Go
  extensions: [.go]
  family: go
  tool: [go]
  install: Go (Debian and Ubuntu call it golang-go)
  locate: [env, GOROOT]
  version: [version]
  compile: "{tool} build -tags ONLINE_JUDGE -o {binary} {sources}"
  run: "{binary}"
  environment:
    GOROOT: "{root}"
    GOCACHE: "{cache}"
    GO111MODULE: "off"
    GOTOOLCHAIN: local
    GO_TELEMETRY_CHILD: 2  # Starts no telemetry process, which the sandbox would refuse.
    CGO_ENABLED: 0
    GOMAXPROCS: 2
    GOMEMLIMIT: "{memory_mib}MiB"
  extra_memory: 16MiB
  out_of_memory: "runtime: out of memory"
  echo: |
    package main
    import ("io"; "os")
    func main() { io.Copy(os.Stdout, os.Stdin) }
