// Runs a Java program again and again in one JVM: `Resident FOLDER CLASS ARGUMENT...`.
// Each run loads the program's classes anew, so no static field outlives it.
// See supervisors/resident.h for the conversation.
package ojharness;

import java.io.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Semaphore;

public final class Resident {
    private static final int DECLINED = -1, RETIRING = 1 << 16, MOST_STRANDED_THREADS = 200;

    /** These three and `exit` stand in for those of FileDescriptor and System; see Redirection. */
    public static FileDescriptor in, out, err;

    private static final Map<String, byte[]> classes = new HashMap<>();
    private static volatile Run run;

    /** As in a real exit, no `finally` block runs: the thread stays where it is. */
    public static void exit(int code) {
        Run mine = run;
        mine.end((code & 0xff) << 8);
        new Semaphore(0).acquireUninterruptibly();
    }

    public static void main(String[] words) throws Exception {
        InputStream go = new FileInputStream("/proc/self/fd/200");
        OutputStream done = new FileOutputStream("/proc/self/fd/201");
        Properties properties = System.getProperties();
        properties.setProperty("java.class.path", words[0]);
        Locale locale = Locale.getDefault();
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Set<Thread> older = threadsOf(group);
        done.write(new byte[4]);
        while (go.read() >= 0) {
            int status;
            // Programs close their streams, so each run gets its own.
            try (FileInputStream input = new FileInputStream("/proc/self/fd/0");
                 FileOutputStream output = new FileOutputStream("/proc/self/fd/1");
                 FileOutputStream errors = new FileOutputStream("/proc/self/fd/2")) {
                in = input.getFD();
                out = output.getFD();
                err = errors.getFD();
                System.setIn(new BufferedInputStream(input));
                System.setOut(new PrintStream(new BufferedOutputStream(output), true));
                System.setErr(new PrintStream(new BufferedOutputStream(errors), true));
                System.setProperties((Properties) properties.clone());
                Locale.setDefault(locale);
                Thread.setDefaultUncaughtExceptionHandler(null);
                run = new Run(words, group, older);
                status = run.toItsEnd();
            }
            done.write(ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()).putInt(status).array());
        }
    }

    private static Set<Thread> threadsOf(ThreadGroup group) {
        Thread[] threads = new Thread[2 * group.activeCount() + 8];
        int count = group.enumerate(threads);
        return new HashSet<>(Arrays.asList(threads).subList(0, count));
    }

    /** One run, and the loader of its classes. */
    private static final class Run extends ClassLoader implements Runnable {
        private final String[] words;
        private final ThreadGroup group;
        private final Set<Thread> older; // Ours, and those that an `exit` left stranded.
        private final Set<Thread> exiting = Collections.synchronizedSet(new HashSet<Thread>());
        private volatile int status;
        private volatile boolean isOver;
        private final Thread watcher = Thread.currentThread();

        Run(String[] words, ThreadGroup group, Set<Thread> older) {
            super(ClassLoader.getSystemClassLoader().getParent());
            this.words = words;
            this.group = group;
            this.older = older;
        }

        synchronized void end(int how) {
            exiting.add(Thread.currentThread());
            if (isOver) return;
            status = how;
            isOver = true;
            watcher.interrupt();
        }

        /** A JVM ends with its last thread that is no daemon, or at an `exit`. */
        int toItsEnd() {
            Thread main = new Thread(this, "main");
            main.setContextClassLoader(this);
            main.start();
            try {
                for (Thread next = main; next != null && !isOver; next = nextToWaitFor()) next.join();
            } catch (InterruptedException exited) {
                // `end` has set the status.
            }
            synchronized (this) {
                isOver = true;
                Thread.interrupted();
            }
            boolean isQuiet = true;
            for (Thread thread : threadsOf(group))
                if (older.add(thread)) isQuiet &= exiting.contains(thread);
            return status == DECLINED || !isQuiet || older.size() > MOST_STRANDED_THREADS ? status | RETIRING : status;
        }

        private Thread nextToWaitFor() {
            for (Thread thread : threadsOf(group))
                if (!thread.isDaemon() && !older.contains(thread)) return thread;
            return null;
        }

        @Override
        public void run() {
            try {
                Method main = loadClass(words[1]).getMethod("main", String[].class);
                if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) decline();
                main.setAccessible(true);
                main.invoke(null, (Object) Arrays.copyOfRange(words, 2, words.length));
            } catch (InvocationTargetException thrown) {
                Thread main = Thread.currentThread();
                status = 1 << 8;
                main.getUncaughtExceptionHandler().uncaughtException(main, thrown.getCause());
            } catch (ReflectiveOperationException | LinkageError unusual) {
                decline();
            }
        }

        /** What the program has begun cannot be undone, so the process goes. */
        private static void decline() {
            Runtime.getRuntime().halt(1);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Resident.class.getName())) return Resident.class;
            byte[] code = codeOf(name);
            return defineClass(name, code, 0, code.length);
        }

        private byte[] codeOf(String name) throws ClassNotFoundException {
            synchronized (classes) {
                if (!classes.containsKey(name)) {
                    Path file = Paths.get(words[0], name.replace('.', '/').concat(".class"));
                    if (!Files.exists(file)) throw new ClassNotFoundException(name);
                    try {
                        classes.put(name, Redirection.of(Files.readAllBytes(file)));
                    } catch (IOException | UnsupportedOperationException unusual) {
                        decline();
                    }
                }
                return classes.get(name);
            }
        }
    }
}
