const fs = require("fs");
const word = Buffer.alloc(20);
fs.readSync(0, word, 0, 20);
({
  state() {
    console.log(globalThis.x, [].mine, typeof leaked, fs.mine, process.mine, process.env.X, Math.max(1, 2));
    globalThis.x = Array.prototype.mine = leaked = fs.mine = process.mine = process.env.X = 1;
    Math.max = console.log = null;
  },
  arguments() { console.log(process.argv[2], process.env.ONLINE_JUDGE, require.main === module, 1n, [[1]]); },
  reopen() { process.stdout.write(fs.readFileSync("/dev/stdin")); },
  events() { process.stdin.setEncoding("utf8").on("data", console.log).on("end", () => console.log("end")); },
  lines() { require("readline").createInterface({ input: process.stdin }).on("line", console.log); },
  async awaited() { for await (const l of require("readline").createInterface(process.stdin)) console.log(l); },
  files() { console.log(fs.readFileSync("given", "utf8"), fs.existsSync("new")); fs.writeFileSync("new", ""); },
  exit() { setTimeout(console.log, 9999); try { process.exit(259); } finally { console.log("never"); } },
  code() { process.exitCode = 3; process.on("exit", (code) => console.log(code)); },
  throw() { console.log(1); null.x; },
  async reject() { null.x; },
  timers() { setTimeout(console.log, 5, 2); Promise.resolve(1).then(console.log); },
  random() { console.log(Math.random()); },
  module() { console.log(require("assert").ok.name); },
  global() { console.log(typeof structuredClone); },
  member() { console.log(typeof process.memoryUsage()); },
})[word.toString().trim()]();
