package dq.io.local;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.io.FolderStore;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/** A folder on local disk. A write syncs a temporary file, renames it into place, and then syncs the folder. */
public final class LocalFolderStore implements FolderStore {
    /**
     * The lock files that this process holds. Closing any channel to a file releases all of the process's locks on it,
     * so a second attempt to lock must not open the file.
     */
    private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

    private final Path root;

    public LocalFolderStore(Path root) {
        this.root = root;
    }

    @Override
    public void write(String name, Content content) {
        Path file = root.resolve(name);
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        // The temporary name is fixed, so that a retry overwrites whatever a crash left behind.
        Path partial = folder.resolve("." + file.getFileName() + ".partial");
        try {
            makeFolder(folder);
            try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
                content.writeTo(out);
                out.getFD().sync();
            } catch (IOException e) {
                Files.deleteIfExists(partial);
                throw e;
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            sync(folder);
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
    }

    private static void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = requireNonNull(folder.getParent());
            makeFolder(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }

    @Override
    public Optional<InputStream> read(String name) {
        try {
            return Optional.of(Files.newInputStream(root.resolve(name)));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw RunException.of("read " + root.resolve(name), e);
        }
    }

    @Override
    public List<String> list(String folder) {
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        } catch (IOException e) {
            throw RunException.of("read " + root.resolve(folder), e);
        }
    }

    @Override
    public void delete(String name) {
        try (Stream<Path> files = Files.walk(root.resolve(name))) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (NoSuchFileException absent) {
            // It is already gone.
        } catch (IOException e) {
            throw RunException.of("remove " + root.resolve(name), e);
        }
    }

    @Override
    public Optional<Lock> tryLock() {
        try {
            makeFolder(root.toAbsolutePath());
            synchronized (LOCKED) {
                Path file = root.toRealPath().resolve(".lock");
                return LOCKED.contains(file) ? Optional.empty() : tryLock(file);
            }
        } catch (IOException e) {
            throw RunException.of("write in " + root, e);
        }
    }

    private Optional<Lock> tryLock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            return Optional.empty();
        }
        LOCKED.add(file);
        return Optional.of(new Lock() {
            @Override
            public void confirm() {
                if (!Files.exists(file)) {
                    throw new RunException(root + " was removed while this job was using it");
                }
            }

            @Override
            public void close() {
                try {
                    channel.close();
                } catch (IOException e) {
                    throw RunException.of("unlock " + root, e);
                } finally {
                    LOCKED.remove(file);
                }
            }
        });
    }

    @Override
    public void close() {
        // Nothing stays open.
    }

    @Override
    public String toString() {
        return root.toString();
    }
}
