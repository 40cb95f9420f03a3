package dq.io.local;

import dq.io.FileIO;
import dq.io.FileIO.Entry;
import dq.io.FileIO.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads the files of the local disk. */
public record LocalFileIO(Path start) implements FileIO {
    @Override
    public String path() {
        return start.toString();
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        try {
            return Optional.of(entry(Path.of(path)));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    private static Entry entry(Path path) throws IOException {
        BasicFileAttributes state = Files.readAttributes(path, BasicFileAttributes.class);
        Kind kind = state.isRegularFile() ? Kind.FILE : state.isDirectory() ? Kind.FOLDER : Kind.PIPE;
        return new Entry(
                path.toString(),
                kind,
                kind == Kind.FILE ? state.size() : 0,
                state.lastModifiedTime().toInstant(),
                String.valueOf(state.fileKey()));
    }

    @Override
    public List<Entry> list(Entry folder, Predicate<String> names) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(
                Path.of(folder.path()), path -> names.test(String.valueOf(path.getFileName())))) {
            for (Path path : paths) {
                try {
                    entries.add(entry(path));
                } catch (NoSuchFileException e) {
                    throw new IOException(path + " is a broken link, or was removed meanwhile", e);
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::path));
        return entries;
    }

    @Override
    public InputStream open(Entry file) throws IOException {
        return Files.newInputStream(Path.of(file.path()));
    }

    @Override
    public Optional<Path> local(Entry file) {
        return file.kind() == Kind.FILE ? Optional.of(Path.of(file.path())) : Optional.empty();
    }

    @Override
    public String addressOf(Entry entry) {
        return entry.path();
    }

    @Override
    public void close() {}
}
