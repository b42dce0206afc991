use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicU32, Ordering};

static COUNTER: AtomicU32 = AtomicU32::new(0);
thread_local!(static OWN: std::cell::Cell<u32> = std::cell::Cell::new(5));

fn deep(n: u64) -> u64 {
    let held = std::hint::black_box([n; 999]);
    deep(n + 1) + held[n as usize % 999]
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    match line.split_whitespace().next().unwrap() {
        "state" => {
            let own = OWN.with(|cell| cell.replace(6));
            print!("{} {} {}", COUNTER.fetch_add(1, Ordering::SeqCst), own, vec![1u8; 1 << 20].len());
        }
        "random" => print!("{}", std::collections::hash_map::RandomState::new().build_hasher().finish()),
        "exit" => std::process::exit(3),
        "thread" => std::thread::spawn(|| println!("hi")).join().unwrap(),
        "deep" => print!("{}", deep(0)),
        _ => panic!("no"),
    }
}
