package dq.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import dq.RunException;
import dq.ScratchFolder;
import dq.io.Address;
import dq.io.FolderStore;
import dq.result.BadRecord;
import dq.result.BadRecordSink;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Stores bad records as JSON lines in a private folder, and publishes them once the run has its result. */
public final class BadRecordFiles implements BadRecordSink {
    static final String SUFFIX = ".jsonl";

    private final Path folder;

    public BadRecordFiles(Path folder) {
        this.folder = folder;
    }

    public static String fileName(String name) {
        return FileNames.of(name) + SUFFIX;
    }

    /** Returns the name that {@link #fileName} turned into this file name. */
    static String nameOf(String fileName) {
        return FileNames.original(fileName.substring(0, fileName.length() - SUFFIX.length()));
    }

    /** Returns the non-empty files, keyed by file name. */
    public SortedMap<String, Path> files() {
        SortedMap<String, Path> files = new TreeMap<>();
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (file.length() > 0) {
                files.put(file.getName(), file.toPath());
            }
        }
        return files;
    }

    /** Appends the lines of another bad-record file to the records with this name. */
    public void append(String name, Path lines) {
        Path file = folder.resolve(fileName(name));
        try {
            Files.createDirectories(folder);
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                Files.copy(lines, out);
            }
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
    }

    /** Appends the other file as {@link #append} does, and then deletes it. */
    public void adopt(String name, Path lines) {
        append(name, lines);
        try {
            Files.delete(lines);
        } catch (IOException e) {
            throw RunException.of("remove " + lines, e);
        }
    }

    @Override
    public Writer open(String name) {
        return writerOf(folder.resolve(fileName(name)));
    }

    @Override
    public void discard(String name) {
        ScratchFolder.removeFile(folder.resolve(fileName(name)));
    }

    /** Returns a writer to a separate file, for records whose result is not yet known. */
    public static Writer writerOf(Path file) {
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            JsonGenerator out = Json.FACTORY
                    .createGenerator(new OutputStreamWriter(Files.newOutputStream(file), UTF_8))
                    .setRootValueSeparator(null);
            return new Writer() {
                @Override
                public void accept(BadRecord record) {
                    try {
                        record.writeTo(out);
                        out.writeRaw('\n');
                    } catch (IOException e) {
                        throw RunException.of("write " + file, e);
                    }
                }

                @Override
                public void close() {
                    try {
                        out.close();
                    } catch (IOException e) {
                        throw RunException.of("write " + file, e);
                    }
                }
            };
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
    }

    /**
     * Copies the files into the user's folder. Each file appears atomically.
     *
     * @param names every name that the job can write; an earlier run's file is removed if this run has none
     */
    public void publish(Address into, Collection<String> names) {
        if (into instanceof Address.File local) {
            publish(local.path(), names);
            return;
        }
        try (FolderStore store = FolderStore.open(into)) {
            for (String name : names) {
                if (hasFile(name)) {
                    store.write(fileName(name), out -> Files.copy(folder.resolve(fileName(name)), out));
                } else {
                    store.delete(fileName(name));
                }
            }
        }
    }

    /** A measure's file is published even if it is empty, and that of malformed records is not. */
    private boolean hasFile(String name) {
        File file = folder.resolve(fileName(name)).toFile();
        return file.exists() && (file.length() > 0 || !name.endsWith("." + BadRecord.MALFORMED));
    }

    /** Several runs may share a local folder, so each has a temporary file of its own. */
    private void publish(Path into, Collection<String> names) {
        try {
            Files.createDirectories(into);
            removeAbandoned(into);
            for (String name : names) {
                Path file = folder.resolve(fileName(name));
                Path target = into.resolve(fileName(name));
                if (!hasFile(name)) {
                    Files.deleteIfExists(target);
                    continue;
                }
                Path partial = into.resolve("." + ProcessHandle.current().pid() + ".partial");
                ScratchFolder.removeAtExit(partial);
                try (FileChannel out = FileChannel.open(
                        partial,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.TRUNCATE_EXISTING)) {
                    out.lock();
                    Files.copy(file, Channels.newOutputStream(out));
                    Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(partial);
                }
            }
        } catch (IOException e) {
            throw RunException.of("write bad records in " + into, e);
        }
    }

    /** Removes the partial copies that killed runs left. A run that is still writing holds a lock on its copy. */
    private static void removeAbandoned(Path folder) throws IOException {
        try (DirectoryStream<Path> partials = Files.newDirectoryStream(folder, ".[0-9]*.partial")) {
            for (Path partial : partials) {
                try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                    if (channel.tryLock() != null) {
                        Files.delete(partial);
                    }
                } catch (IOException notOurs) {
                    // The file belongs to another user, or has just been moved into place.
                }
            }
        }
    }
}
