package dq;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private temporary folder, removed when it is closed or the process ends, or after a kill by the next one. Thread-safe. */
public final class ScratchFolder implements AutoCloseable {
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();
    private static final int ATTEMPTS = 20;
    private static final String PREFIX = "dq-";
    private static final String LOCK = "dq.lock";
    private static boolean swept;

    private final Path folder;
    private final AtomicInteger files = new AtomicInteger();

    private final @Nullable FileChannel lock;

    private ScratchFolder(Path folder, @Nullable FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
        OPEN.add(folder);
    }

    /**
     * Makes a folder, and locks a file in it for as long as this process lives. Until the lock is held another process may
     * take the folder for abandoned and remove it, and then this one starts again.
     */
    public static synchronized ScratchFolder create() {
        try {
            while (true) {
                Path folder = Files.createTempDirectory(PREFIX);
                try {
                    FileChannel lock = FileChannel.open(
                            folder.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                    lock.lock();
                    if (Files.exists(folder.resolve(LOCK))) {
                        ScratchFolder scratch = new ScratchFolder(folder, lock);
                        sweepOnce(folder);
                        return scratch;
                    }
                    lock.close();
                } catch (NoSuchFileException removed) {
                    // The loop makes another.
                }
            }
        } catch (IOException e) {
            throw RunException.of(
                    "create a temporary folder in " + System.getProperty("java.io.tmpdir") + " (TMPDIR names another)",
                    e);
        }
    }

    /** Removes the folders of processes that were killed. It runs only once, since closing a channel drops this process's locks. */
    private static void sweepOnce(Path own) throws IOException {
        if (swept) {
            return;
        }
        swept = true;
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(
                requireNonNull(own.toAbsolutePath().getParent()),
                path -> String.valueOf(path.getFileName()).matches(PREFIX + "\\d{12,}")
                        && !path.endsWith(own.getFileName()))) {
            for (Path sibling : siblings) {
                try {
                    if (Files.isDirectory(sibling, LinkOption.NOFOLLOW_LINKS)
                            && Files.getOwner(sibling).equals(Files.getOwner(own))) {
                        removeIfAbandoned(sibling);
                    }
                } catch (IOException notOurs) {
                    // It holds something else, or is just being made or removed.
                }
            }
        }
    }

    private static void removeIfAbandoned(Path folder) throws IOException {
        try (FileChannel channel =
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (channel.tryLock() != null) {
                remove(folder);
            }
        } catch (NoSuchFileException noLock) {
            // The lock file comes first and goes last, so such a folder of dq's is empty.
            Files.delete(folder);
        }
    }

    /** Has a file elsewhere removed too, if it is still there when the process ends. */
    public static void removeAtExit(Path file) {
        OPEN.add(file);
    }

    /** Removes every open folder. For the end of the process, when other threads may still be writing. */
    public static void removeAll() {
        OPEN.forEach(ScratchFolder::remove);
    }

    /** A folder inside this one, for files that end sooner. */
    public ScratchFolder child() {
        try {
            return new ScratchFolder(Files.createDirectory(newPath("part")), null);
        } catch (IOException e) {
            throw RunException.of("write in " + folder, e);
        }
    }

    /** A path that nothing else has; the file is not created. */
    public Path newPath(String suffix) {
        return folder.resolve(files.incrementAndGet() + "." + suffix);
    }

    /** Removes a file before its folder ends, if there is one. */
    public static void removeFile(@Nullable Path file) {
        try {
            if (file != null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw RunException.of("remove " + file, e);
        }
    }

    @Override
    public void close() {
        remove(folder);
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            throw RunException.of("remove " + folder, e);
        }
    }

    private static void remove(Path folder) {
        for (int attempt = 0; attempt < ATTEMPTS && Files.exists(folder); attempt++) {
            try (Stream<Path> paths = Files.walk(folder)) {
                // The lock file goes last, so that the next run knows the folder if this one is killed meanwhile.
                Comparator<Path> order = Comparator.comparing((Path path) -> path.equals(folder))
                        .thenComparing(path -> path.endsWith(LOCK))
                        .thenComparing(Comparator.reverseOrder());
                for (Path path : paths.sorted(order).toList()) {
                    Files.deleteIfExists(path);
                }
            } catch (IOException | UncheckedIOException raced) {
                // Another thread made or removed a file meanwhile; the next attempt sees it.
            }
        }
        OPEN.remove(folder);
    }
}
