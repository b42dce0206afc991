// Points a class file's uses of System.exit and FileDescriptor's streams at Resident's members of those names.
package ojharness;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;

final class Redirection {
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
    /** The bytes that follow each tag of the constant pool, by the class file format. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final List<String> REDIRECTED = Arrays.asList(
        "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");
    /** What starts with one of these reaches past a run, or sees that it is not the first. */
    private static final String[] REFUSED = {
        "java/lang/Runtime.", "java/lang/ClassLoader.", "java/lang/Class.getResource", "java/lang/System.inheritedChannel",
        "java/lang/System.setSecurityManager", "java/lang/System.load", "java/lang/ThreadGroup.",
        "java/lang/Thread.activeCount", "java/lang/reflect/Field.", "java/lang/management/", "java/util/TimeZone.setDefault",
        "java/util/logging/", "sun/", "jdk/"};

    static byte[] of(byte[] code) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(code);
        int count = file.getChar(8), end = 10;
        int[] places = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = code[end];
            if (tag >= SIZES.length || SIZES[tag] == 0 || count > 65000) throw new UnsupportedOperationException();
            places[index] = end;
            end += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(end + 1) : 0);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        for (int at : places) {
            if (at == 0 || (code[at] != FIELD && code[at] != METHOD)) continue;
            String member = nameAt(file, places, at + 1).concat(".").concat(nameAt(file, places, at + 3));
            for (String start : REFUSED)
                if (member.startsWith(start)) throw new UnsupportedOperationException(member);
            if (REDIRECTED.contains(member)) file.putChar(at + 1, (char) (count + 1));
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream patched = new DataOutputStream(bytes);
        patched.write(code, 0, end);
        patched.writeByte(TEXT);
        patched.writeUTF("ojharness/Resident");
        patched.writeByte(CLASS);
        patched.writeShort(count);
        patched.write(code, end, code.length - end);
        return bytes.toByteArray();
    }

    /** The name of the class or the member whose index is stored at `at`. */
    private static String nameAt(ByteBuffer file, int[] places, int at) throws IOException {
        int text = places[file.getChar(places[file.getChar(at)] + 1)];
        return new String(file.array(), text + 3, file.getChar(text + 1), "UTF-8");
    }
}
