// Runs a JavaScript program again and again in one Node.js: `resident.cjs PROGRAM ARGUMENT...`.
// Each run gets a new context, with new globals and built-in classes. Of Node.js itself it gets what contest
// programs use; reaching for anything else declines the run. See supervisors/resident.h for the conversation.
"use strict";
const { Console } = require("console");
const fs = require("fs");
const path = require("path");
const { Writable } = require("stream");
const util = require("util");
const vm = require("vm");

const GO = 200, DONE = 201;
const [, , file, ...args] = process.argv;
const text = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "").replace(/^#!/, "//");
const script = new vm.Script(`(function (exports, require, module, __filename, __dirname) {${text}\n})`, {
  filename: file,
});
// The members that hold no state, by module.
const SHARED = {
  fs: ["readFileSync", "readSync", "writeFileSync", "appendFileSync", "writeSync", "existsSync", "fstatSync"],
  readline: ["createInterface"],
  os: ["EOL"],
  path: ["join", "resolve", "dirname", "basename", "sep"],
  util: ["format", "inspect", "promisify"],
  events: ["once", "on"],
};
const SHARED_GLOBALS = ["Buffer", "TextDecoder", "TextEncoder", "queueMicrotask"];
const builtIns = new Set(vm.runInNewContext("Object.getOwnPropertyNames(globalThis)"));
const nodesGlobals = Object.getOwnPropertyNames(globalThis).filter((name) => !builtIns.has(name));
const EXIT = Symbol("exit");
const decline = () => process.exit(1);
let run;

if (/\bimport\s*[(.]/.test(text)) decline();

/** `members`, of which any other that `real` has declines the run. */
function partOf(real, members) {
  return new Proxy(members, { get: (own, name) => (name in own || !(name in real) ? own[name] : decline()) });
}

class Run {
  constructor() {
    this.code = undefined; // Once it has exited.
    this.exitListeners = [];
    this.cleanUps = [];
    this.modules = new Map();
    this.process = this.makeProcess();
  }

  begin() {
    const context = vm.createContext(this.makeGlobals());
    context.global = vm.runInContext("globalThis", context);
    const module = { exports: {}, filename: file, id: "." };
    const load = partOf(require, Object.assign((name) => this.load(name), { main: module }));
    script.runInContext(context).call(module.exports, module.exports, load, module, file, path.dirname(file));
  }

  /** A function of Node's that does nothing once the program has exited, should it catch that and go on. */
  whileAlive(act) {
    return (...given) => {
      if (this.code !== undefined) throw EXIT;
      return act(...given);
    };
  }

  exit(code) {
    if (this.code !== undefined) return;
    if (code !== undefined) this.process.exitCode = code;
    for (const listener of this.exitListeners.splice(0)) listener(this.process.exitCode ?? 0);
    this.code ??= this.process.exitCode ?? 0;
    if (!Number.isInteger(this.code)) decline();
    for (const cleanUp of this.cleanUps) cleanUp();
  }

  crash(error) {
    if (this.code !== undefined) return;
    fs.writeSync(2, `${util.inspect(error)}\n`);
    this.exit(1);
  }

  makeOutput(fd) {
    const write = (chunk, _, written) => {
      for (let at = 0; at < chunk.length && this.code === undefined; ) at += fs.writeSync(fd, chunk, at);
      written();
    };
    return Object.assign(new Writable({ write }), { fd });
  }

  makeProcess() {
    const self = this;
    let input;
    const listen = (event, listener) => (event === "exit" ? this.exitListeners.push(listener) : decline(), members);
    const members = {
      get stdin() {
        if (!input) self.cleanUps.push(() => input.removeAllListeners().on("error", () => {}).pause());
        return (input ??= fs.createReadStream(null, { fd: 0, autoClose: false }));
      },
      stdout: this.makeOutput(1),
      stderr: this.makeOutput(2),
      argv: [process.argv[0], file, ...args],
      env: { ...process.env },
      platform: process.platform,
      hrtime: process.hrtime,
      nextTick: process.nextTick,
      exitCode: undefined,
      on: listen,
      once: listen,
      openStdin: () => members.stdin.resume(),
      exit: (code) => {
        this.exit(code);
        throw EXIT;
      },
    };
    return partOf(process, members);
  }

  makeGlobals() {
    const globals = { process: this.process, console: new Console(this.process.stdout, this.process.stderr) };
    for (const name of SHARED_GLOBALS) globals[name] = globalThis[name];
    for (const kind of ["Timeout", "Interval", "Immediate"]) {
      const clear = (globals[`clear${kind}`] = globalThis[`clear${kind}`]);
      globals[`set${kind}`] = this.whileAlive((...given) => {
        const timer = globalThis[`set${kind}`](...given);
        this.cleanUps.push(() => clear(timer));
        return timer;
      });
    }
    for (const name of nodesGlobals)
      if (!(name in globals) && name !== "global")
        Object.defineProperty(globals, name, { get: decline, set: decline, configurable: true });
    return globals;
  }

  load(wanted) {
    const name = wanted.replace(/^node:/, "");
    if (name === "process") return this.process;
    if (!Object.hasOwn(SHARED, name)) decline();
    if (!this.modules.has(name)) {
      const real = require(name);
      const wrap = (member) => (typeof member === "function" ? this.whileAlive(member) : member);
      this.modules.set(name, partOf(real, Object.fromEntries(SHARED[name].map((key) => [key, wrap(real[key])]))));
    }
    return this.modules.get(name);
  }
}

function beginNext(lastStatus) {
  fs.writeSync(DONE, Int32Array.of(lastStatus));
  if (!fs.readSync(GO, Buffer.alloc(1))) process.exit(0);
  run = new Run();
  setImmediate(() => run.begin());
}

process.on("uncaughtException", (error) => run.crash(error));
// A program ends when nothing is left for the event loop to wait for.
process.on("beforeExit", () => {
  try {
    run.exit();
  } catch (error) {
    run.crash(error);
  }
  beginNext((run.code & 0xff) << 8);
});
beginNext(0);
