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
  include: PYTHONPATH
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
  include: CPATH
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
    # What only C++23 has. The flag is spelled otherwise than in `cpp23`, which must not fall back.
    - when: >-
        (?x) [Cc]\+\+2[3b] | error:.*(not.a.member.of | no.member.named | has.not.been.declared | operator\[\]
        | \b(print|println|to_underlying|byteswap|unreachable|flat_map|flat_set|this)\b | ['‘](expected|generator)['’])
      replace: -std=gnu++20
      by: --std=gnu++2b
    - {when: 'error: ', replace: --std=gnu++2b, by: -std=gnu++17}
    # C++20 dropped `cin >> pointer` and took names such as `ranges`; older compilers do not know it.
    - {when: ':\d+:\d+: error: |-std=gnu..20', replace: -std=gnu++20, by: -std=gnu++17}
  run: "{binary}"
  include: CPATH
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
  include: -cp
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
  include: NODE_PATH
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
  compile: "{tool} build -buildmode=exe -tags ONLINE_JUDGE -o {binary} {sources}"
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
  include: GOPATH
  extra_memory: 16MiB
  out_of_memory: "runtime: out of memory"
  echo: |
    package main
    import ("io"; "os")
    func main() { io.Copy(os.Stdout, os.Stdin) }

kotlin:
  name: Kotlin
  extensions: [.kt]
  family: kotlin
  tool: [kotlinc]
  install: Kotlin (Debian and Ubuntu call it kotlin)
  version: [-version]
  runtime: java
  compile: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -J-Xss16m
    -J-Djava.io.tmpdir=. -nowarn -d . {sources}
  run: >-
    {runtime} -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr
    -Xlog:disable -Xss{stack_mib}m -Xmn{young_mib}m -Xms{heap_mib}m -Xmx{heap_mib}m
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true
    -cp {folder}:{root}/lib/kotlin-stdlib.jar:{root}/lib/kotlin-stdlib-jdk8.jar {entry}
  environment: {JAVACMD: "{runtime}"}
  readable: [/etc/java*]
  include: -cp
  time_factor: 2
  extra_time: 500ms
  memory_factor: 1.25
  extra_memory: 96MiB
  out_of_memory: 'java\.lang\.OutOfMemoryError'
  echo: fun main() = println(readLine())

csharp:
  name: C#
  extensions: [.cs]
  family: csharp
  tool: [mcs]
  install: Mono (Debian and Ubuntu call it mono-mcs)
  runtime: mono
  compile: >-
    {tool} -optimize+ -debug -unsafe -warn:0 -codepage:utf8 -langversion:latest -define:ONLINE_JUDGE
    -r:System.Numerics -out:submission.exe {sources}
  fallbacks:
    - {when: "CS0006", replace: "-r:System.Numerics"}
  run: "{runtime} --debug {folder}/submission.exe"
  # Its own complaints, such as that it may not set a thread's priority, would go to standard output.
  environment: {MONO_LOG_DEST: /dev/null, MONO_DISABLE_SHARED_AREA: 1, MONO_DEBUG: no-gdb-backtrace}
  readable: [/etc/mono]
  time_factor: 2
  extra_time: 250ms
  memory_factor: 1.25
  extra_memory: 64MiB
  out_of_memory: 'System\.OutOfMemoryException'
  echo: class Echo { static void Main() { System.Console.WriteLine(System.Console.ReadLine()); } }

haskell:
  name: Haskell
  extensions: [.hs]
  family: haskell
  tool: [ghc]
  install: GHC (Debian and Ubuntu call it ghc)
  compile: "{tool} -O2 -v0 -w -DONLINE_JUDGE -main-is {entry} -outputdir . -o {binary} {main}"
  run: "{binary}"
  readable: [/var/lib/ghc]
  include: -i
  extra_memory: 16MiB
  out_of_memory: "(?m)^submission.bin: ([Oo]ut of memory|Heap exhausted)"
  echo: main = interact id

ruby:
  name: Ruby
  extensions: [.rb]
  family: ruby
  tool: [ruby]
  install: Ruby
  locate: [-e, puts RbConfig.ruby]
  compile: "{tool} --disable-gems -W0 -c {main}"
  run: "{tool} {main}"
  # Its own stack would end at about 10,000 calls.
  environment:
    RUBY_THREAD_VM_STACK_SIZE: "{stack_mib}000000"
    RUBY_THREAD_MACHINE_STACK_SIZE: "{stack_mib}000000"
  readable: [/var/lib/gems]
  include: RUBYLIB
  extra_time: 250ms
  extra_memory: 16MiB
  out_of_memory: NoMemoryError
  echo: print STDIN.read
