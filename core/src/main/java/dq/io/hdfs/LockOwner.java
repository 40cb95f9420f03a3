package dq.io.hdfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Names a process in three lines (host, pid, start time), so that another on its host can tell whether it still runs. */
final class LockOwner {
    enum State {
        ALIVE,
        DEAD,
        UNKNOWN
    }

    private static final boolean LINUX = Files.exists(Path.of("/proc/self/stat"));

    /** The place of the start time in {@code /proc/PID/stat}, counted from the state that follows the command's name. */
    private static final int START_FIELD = 19;

    private LockOwner() {}

    static String thisProcess() {
        long pid = ProcessHandle.current().pid();
        return host().orElse("") + "\n" + pid + "\n" + start(pid).orElse("") + "\n";
    }

    static State stateOf(String note) {
        List<String> lines = note.lines().toList();
        if (lines.size() != 3
                || !host().equals(Optional.of(lines.get(0)))
                || !lines.get(1).matches("\\d{1,18}")
                || lines.get(2).isEmpty()) {
            return State.UNKNOWN;
        }
        return start(Long.parseLong(lines.get(1))).equals(Optional.of(lines.get(2))) ? State.ALIVE : State.DEAD;
    }

    /** Containers and cloned machines may share a name without seeing each other's processes. */
    private static Optional<String> host() {
        try {
            return Optional.of(
                    LINUX
                            ? String.join(
                                    " ",
                                    kernel("hostname"),
                                    kernel("random/boot_id"),
                                    Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                                            .toString())
                            : InetAddress.getLocalHost().getHostName());
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    private static String kernel(String setting) throws IOException {
        return Files.readString(Path.of("/proc/sys/kernel", setting)).strip();
    }

    /** On Linux, Java's own answer shifts when the clock is set, and counts a zombie as running. */
    private static Optional<String> start(long pid) {
        if (!LINUX) {
            return ProcessHandle.of(pid)
                    .flatMap(process -> process.info().startInstant())
                    .map(String::valueOf);
        }
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[0].equals("Z") ? Optional.empty() : Optional.of(fields[START_FIELD]);
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
