import java.io.*;
import java.util.*;
public class Main {
    static int counter;
    static class Inner { static List<Long> seen = new ArrayList<>(); }
    static class Hooked { static void go() { Runtime.getRuntime().addShutdownHook(new Thread(() -> say("hook"))); } }
    static void say(Object what) { System.out.println(what); }
    static void nap(int ms) { try { Thread.sleep(ms); } catch (InterruptedException e) {} }
    public static void main(String[] words) throws Exception {
        Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
        PrintWriter raw = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        switch (in.next()) {
        case "state":
            Inner.seen.add(1L << 40);
            say(counter++ + " " + Inner.seen + String.format(" %.1f ", 0.5) + System.getProperty("x"));
            Locale.setDefault(Locale.GERMANY);
            System.setProperty("x", "y");
            System.setOut(null);
            break;
        case "arguments": say(words[0] + System.getProperty("ONLINE_JUDGE") + Thread.currentThread().getName()); break;
        case "rest": say(in.next()); break;
        case "close": raw.print("a"); raw.close(); in.close(); say("lost"); break;
        case "unflushed": raw.print("lost"); System.out.write('x'); break;
        case "files": say(new Scanner(new File("given")).next() + new File("new").createNewFile()); break;
        case "exit": try { System.exit(259); } finally { say("never"); } break;
        case "throw": say(1 / counter); break;
        case "thread": new Thread(null, () -> { nap(10); say("late"); }, "", 1 << 26).start(); break;
        case "thread-throws": new Thread(() -> say(1 / counter)).start(); break;
        case "thread-exits": new Thread(() -> System.exit(3)).start(); nap(5000); break;
        case "daemon": Thread t = new Thread(() -> { nap(300); say("late"); }); t.setDaemon(true); t.start(); break;
        case "random": say(new Random().nextLong()); break;
        case "hook": Hooked.go(); break;
        case "memory": say(new long[1 << 26].length); break;
        }
    }
}
