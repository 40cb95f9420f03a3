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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A private temporary folder. It is removed when it is closed or the process ends. If the process is killed, the next
 * dq process removes the folder. Thread-safe.
 */
public final class ScratchFolder implements AutoCloseable {
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();
    private static final int ATTEMPTS = 20;
    private static final String PREFIX = "dq-";
    private static final String LOCK = "dq.lock";
    private static boolean swept;

    private final Path folder;
    private final @Nullable FileChannel lock;
    private int files;

    private ScratchFolder(Path folder, @Nullable FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
        OPEN.add(folder);
    }

    /**
     * Creates a folder, and locks a file in it to mark the folder as in use. Until the lock is held, another process
     * may remove the folder as abandoned, in which case this method creates another.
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
                    // Another process removed the folder, so the loop creates a new one.
                }
            }
        } catch (IOException e) {
            throw RunException.of(
                    "create a temporary folder in " + System.getProperty("java.io.tmpdir") + " (TMPDIR names another)",
                    e);
        }
    }

    /** Removes the folders of killed processes. Runs only once, as closing a channel drops this process's locks. */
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
                    // The folder holds something that is not dq's, or is being created or removed.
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
            // The lock file is created first and removed last, so a dq folder without it is empty.
            Files.delete(folder);
        }
    }

    /** Registers a file outside the scratch folders for removal when the process ends. */
    public static void removeAtExit(Path file) {
        OPEN.add(file);
    }

    /** Removes every open folder. It is called when the process ends, so other threads may still be writing. */
    public static void removeAll() {
        OPEN.forEach(ScratchFolder::remove);
    }

    /** Returns a subfolder, for files that can be removed sooner than this folder. It is made when it is first used. */
    public ScratchFolder child() {
        return new ScratchFolder(newPath("part"), null);
    }

    /** Returns an unused path in this folder, without creating the file. */
    public synchronized Path newPath(String suffix) {
        boolean child = lock == null;
        if (child && files == 0) {
            try {
                Files.createDirectory(folder);
            } catch (IOException e) {
                throw RunException.of("write in " + folder.getParent(), e);
            }
        }
        return folder.resolve(++files + "." + suffix);
    }

    public boolean holds(Path file) {
        return file.startsWith(folder);
    }

    /** Removes a file before its folder is closed. Does nothing if the file is null or does not exist. */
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
                // Remove the lock file last, so that the next run recognises the folder if this process is killed.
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
