"""One program for each language. The first word of its input chooses what it does."""

C = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#define GRAB(size) new char[size]
#else
#define GRAB(size) (char *)malloc(size)
#endif
char *volatile kept;
volatile long counter;
long deep(long n) { volatile char frame[64]; frame[0] = 1; return n ? deep(n - 1) + frame[0] : 0; }
void hold(size_t size) { kept = GRAB(size); memset(kept, 1, size); }
void *hog(void *) { for (;;) hold(1 << 20); }
void *work(void *) { __sync_fetch_and_add(&counter, 1); return 0; }
void *idle(void *) { pause(); return 0; }
int main(void) {
    char mode[16];
    long n = 0;
    pthread_t threads[4];
    scanf("%15s %ld", mode, &n);
#define IS(name) !strcmp(mode, name)
#ifdef ONLINE_JUDGE
    if (IS("judge")) puts("yes");
#endif
    if (IS("hold")) { hold(n << 20); puts("held"); }
    if (IS("hog")) hog(0);
    if (IS("huge")) hold(1L << 46);
    if (IS("flood")) for (;;) printf("%999d\n", 1);
    if (IS("burst")) printf("%*d", (int)n, 1);
    if (IS("spin")) for (;;) counter++;
    if (IS("sleep")) sleep(60);
    if (IS("crash")) { fputs("here", stderr); abort(); }
    if (IS("exit")) return n;
    if (IS("deep")) printf("%ld\n", deep(n));
    if (IS("threads")) {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, 0);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
        printf("%ld\n", counter);
    }
    if (IS("headless")) { pthread_create(threads, 0, hog, 0); pthread_exit(0); }
    if (IS("swarm")) {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 17);
        while (n--) pthread_create(threads, &small, idle, 0);
        sleep(60);
    }
    if (IS("stream")) {
        static char chunk[65536];
        while (fread(chunk, 1, sizeof chunk, stdin)) continue;
    }
}
""".replace("(void *) {", "(void *unused) {")

PYTHON = """
import os, sys, threading, time
mode, n = (input().split() + [0])[:2]
n, kept = int(n), []
def deep(n): return n and deep(n - 1) + 1
if mode == "judge": print("yes" if os.environ.get("ONLINE_JUDGE") else "no")
if mode == "hold": kept = b"1" * (n << 20); print("held")
while mode == "hog": kept.append(b"1" * (1 << 20) + b"%d" % len(kept))
if mode == "huge": kept = bytearray(b"1") * (1 << 46)
while mode == "flood": print("x" * 999)
if mode == "burst": sys.stdout.write("x" * n); sys.exit()
while mode == "spin": pass
if mode == "sleep": time.sleep(60)
if mode == "crash": raise ValueError("here")
if mode == "exit": sys.exit(n)
if mode == "deep": sys.setrecursionlimit(10**6); print(deep(n))
if mode == "threads":
    threads = [threading.Thread(target=kept.append, args=[1]) for _ in range(4)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    print(sum(kept))
"""

JAVA = """
import java.util.*;
public class Modes {
    static volatile long counter;
    static long deep(long n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    static synchronized void work() { counter++; }
    public static void main(String[] args) throws Exception {
        String[] words = (new String(System.in.readAllBytes()).trim() + " 0").split(" ");
        int n = Integer.parseInt(words[1]);
        List<Object> kept = new ArrayList<>();
        switch (words[0]) {
            case "judge": System.out.println(Boolean.getBoolean("ONLINE_JUDGE") ? "yes" : "no"); break;
            case "hold": kept.add(new byte[n << 20]); System.out.println("held"); break;
            case "hog": for (;;) kept.add(new byte[1 << 20]);
            case "huge": kept.add(new long[Integer.MAX_VALUE - 16]); break;
            case "flood": for (;;) System.out.println("x".repeat(999));
            case "burst": System.out.print("x".repeat(n)); System.exit(0);
            case "spin": for (;;) counter++;
            case "sleep": Thread.sleep(60000); break;
            case "crash": throw new IllegalStateException("here");
            case "exit": System.exit(n);
            case "deep": System.out.println(deep(n)); break;
            case "threads":
                Thread[] threads = new Thread[4];
                for (int i = 0; i < 4; i++) (threads[i] = new Thread(Modes::work)).start();
                for (Thread thread : threads) thread.join();
                System.out.println(counter);
        }
    }
}
"""

RUST = """
use std::hint::black_box;
fn deep(n: usize) -> usize { if n == 0 { 0 } else { black_box(deep(n - 1)) + 1 } }
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let words: Vec<_> = line.split_whitespace().collect();
    let n: usize = words.get(1).map_or(0, |word| word.parse().unwrap());
    match words[0] {
        "judge" => println!("{}", if cfg!(ONLINE_JUDGE) { "yes" } else { "no" }),
        "hold" => { black_box(vec![1u8; n << 20]); println!("held") }
        "hog" => loop { black_box(vec![1u8; 1 << 20].leak()); },
        "huge" => { black_box(vec![1u8; 1 << 46]); }
        "flood" => loop { println!("{:999}", 1) },
        "burst" => print!("{}", "x".repeat(n)),
        "spin" => loop { black_box(0); },
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(60)),
        "crash" => panic!("here"),
        "exit" => std::process::exit(n as i32),
        "deep" => println!("{}", deep(n)),
        "threads" => {
            let threads: Vec<_> = (0..4).map(|_| std::thread::spawn(|| 1)).collect();
            println!("{}", threads.into_iter().map(|thread| thread.join().unwrap()).sum::<i32>())
        }
        _ => {}
    }
}
"""

JAVASCRIPT = """
const [mode, word] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ");
const n = Number(word), kept = [];
const deep = (n) => n && deep(n - 1) + 1;
if (mode == "judge") console.log(process.env.ONLINE_JUDGE && require.main === module ? "yes" : "no");
if (mode == "hold") { kept.push(Buffer.alloc(n << 20, 1)); console.log("held"); }
while (mode == "hog") kept.push(new Array(1 << 17).fill(1.5));
if (mode == "huge") kept.push(new ArrayBuffer(2 ** 46));
while (mode == "flood") console.log("x".repeat(999));
if (mode == "burst") { process.stdout.write("x".repeat(n)); process.exit(0); }
while (mode == "spin");
if (mode == "sleep") setTimeout(() => {}, 60000);
if (mode == "crash") throw new Error("here");
if (mode == "exit") process.exit(n);
if (mode == "deep") console.log(deep(n));
if (mode == "threads") new (require("worker_threads").Worker)("console.log(4)", { eval: true });
"""

GO = """
package main
import ("bytes"; "fmt"; "os"; "strings"; "time")
var kept [][]byte
func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }
func main() {
    var mode string
    var n int
    fmt.Scan(&mode, &n)
    switch mode {
    case "judge": if os.Getenv("ONLINE_JUDGE") != "" { fmt.Println("yes") }
    case "hold": kept = append(kept, bytes.Repeat([]byte{1}, n<<20)); fmt.Println("held")
    case "hog": for { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }
    case "huge": kept = append(kept, bytes.Repeat([]byte{1}, 1<<40))
    case "flood": for { fmt.Println(strings.Repeat("x", 999)) }
    case "burst": fmt.Print(strings.Repeat("x", n))
    case "spin": for { n++ }
    case "sleep": time.Sleep(time.Minute)
    case "crash": panic("here")
    case "exit": os.Exit(n)
    case "deep": fmt.Println(deep(n))
    case "threads":
        done := make(chan int)
        for i := 0; i < 4; i++ { go func() { done <- 1 }() }
        fmt.Println(<-done + <-done + <-done + <-done)
    }
}
"""

KOTLIN = """
package some.where
fun deep(n: Int): Int = if (n == 0) 0 else deep(n - 1) + 1
fun main() {
    val words = readLine()!!.split(" ")
    val n = words.getOrElse(1) { "0" }.toInt()
    val kept = mutableListOf<Any>()
    when (words[0]) {
        "judge" -> println(if (System.getProperty("ONLINE_JUDGE") != null) "yes" else "no")
        "hold" -> { kept.add(ByteArray(n shl 20)); println("held") }
        "hog" -> while (true) kept.add(ByteArray(1 shl 20))
        "huge" -> kept.add(LongArray(2000000000))
        "flood" -> while (true) println("x".repeat(999))
        "burst" -> { print("x".repeat(n)); System.out.flush() }
        "spin" -> while (true) {}
        "sleep" -> Thread.sleep(60000)
        "crash" -> error("here")
        "index" -> println(listOf(n).first { it < 0 }) // here
        "exit" -> System.exit(n)
        "deep" -> println(deep(n))
        "threads" -> kotlin.concurrent.thread { println(4) }
    }
}
"""

CSHARP = """
using System;
using System.Collections.Generic;
using System.Threading;
class Modes {
    static int Deep(int n) => n == 0 ? 0 : Deep(n - 1) + 1;
    static byte[] Touched(int size) {
        var bytes = new byte[size];
        for (int i = 0; i < size; i += 999) bytes[i] = 1;
        return bytes;
    }
    static int Main() {
        var words = (Console.ReadLine() + " 0").Split();
        var (mode, n, kept) = (words[0], int.Parse(words[1]), new List<object>());
#if ONLINE_JUDGE
        if (mode == "judge") Console.WriteLine("yes");
#endif
        if (mode == "hold") { kept.Add(Touched(n << 20)); Console.WriteLine("held"); }
        while (mode == "hog") kept.Add(Touched(1 << 20));
        if (mode == "huge") kept.Add(new long[2000000000, 2000]);
        while (mode == "flood") Console.WriteLine(new string('x', 999));
        if (mode == "burst") Console.Write(new string('x', n));
        while (mode == "spin") {}
        if (mode == "sleep") Thread.Sleep(60000);
        if (mode == "crash") throw new Exception("here");
        if (mode == "index") return (new int[3])[n]; // here
        if (mode == "deep") Console.WriteLine(Deep(n));
        if (mode == "threads") new Thread(() => Console.WriteLine(4)).Start();
        return mode == "exit" ? n : 0;
    }
}
"""

HASKELL = """
{-# LANGUAGE CPP #-}
module Modes where
import Control.Concurrent
import Control.Monad
import qualified Data.ByteString.Char8 as B
import System.Exit
deep :: Int -> Int
deep n = if n == 0 then 0 else deep (n - 1) + 1
main = do
  mode : word : _ <- (++ ["0"]) . words <$> getLine
  let n = read word :: Int
  case mode of
#ifdef ONLINE_JUDGE
    "judge" -> putStrLn "yes"
#endif
    "hold" -> B.replicate (n * 2 ^ 20) 'x' `seq` putStrLn "held"
    "hog" -> let kept = [B.replicate (2 ^ 20 + i) 'x' | i <- [n ..]] in
      print (sum (map B.length kept), length kept)
    "huge" -> B.putStr (B.replicate (2 ^ 46) 'x')
    "flood" -> forever (putStrLn (replicate 999 'x'))
    "burst" -> B.putStr (B.replicate n 'x')
    "spin" -> print (until (< 0) (\\x -> x * x `mod` 1000003 + 1) n)
    "sleep" -> threadDelay 60000000
    "crash" -> error "here"
    "index" -> error "no such index" -- here
    "exit" -> exitWith (ExitFailure n)
    "deep" -> print (deep n)
    "threads" -> newEmptyMVar >>= \\box -> forkIO (putMVar box 4) >> takeMVar box >>= print
"""

RUBY = """
mode, n = gets.split
n, kept = n.to_i, []
def deep(n)
  n == 0 ? 0 : deep(n - 1) + 1
end
def through_blocks(n)
  n == 0 ? 4 : [n - 1].sum { |less| through_blocks(less) }
end
puts "yes" if mode == "judge" && ENV["ONLINE_JUDGE"]
(kept << "1" * (n << 20); puts "held") if mode == "hold"
kept << "1" * (1 << 20) while mode == "hog"
kept << "1" * (1 << 46) if mode == "huge"
puts "x" * 999 while mode == "flood"
print "x" * n if mode == "burst"
nil while mode == "spin"
sleep 60 if mode == "sleep"
raise "here" if mode == "crash"
[1, 2, 3].fetch(n) if mode == "index" # here
exit n if mode == "exit"
puts deep(n) if mode == "deep"
Thread.new { puts through_blocks(8000) }.join if mode == "threads"
"""

MODES = {
    "python": PYTHON,
    "pypy": PYTHON,
    "c": C,
    "cpp": C,
    "java": JAVA,
    "rust": RUST,
    "javascript": JAVASCRIPT,
    "go": GO,
    "kotlin": KOTLIN,
    "csharp": CSHARP,
    "haskell": HASKELL,
    "ruby": RUBY,
}
