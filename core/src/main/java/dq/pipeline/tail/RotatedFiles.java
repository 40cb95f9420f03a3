package dq.pipeline.tail;

import static java.util.Objects.requireNonNull;

import dq.pipeline.SourcePosition;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the rotated files of a log in the log's folder, and the order in which they were written. */
final class RotatedFiles {
    /**
     * A file's attributes at the time it was listed.
     *
     * @param modified the modification time, in epoch microseconds
     */
    record Entry(Path path, String inode, long size, long modified) {
        static Entry of(Path path) throws IOException {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return new Entry(
                    path,
                    String.valueOf(file.fileKey()),
                    file.size(),
                    file.lastModifiedTime().to(TimeUnit.MICROSECONDS));
        }

        boolean packed() {
            return path.toString().endsWith(".gz");
        }

        /** Returns the file's name without {@code .gz}. */
        String name() {
            return String.valueOf(path.getFileName()).replaceFirst("\\.gz$", "");
        }

        /** Returns the name with its numbers masked, which is the same for all files of one rotation scheme. */
        private String shape() {
            return name().replaceAll("\\d+", "0");
        }

        /** Returns the rotation number, which is higher for older files. Dated files give 0, and sort by name. */
        private int count() {
            String end = name().substring(name().lastIndexOf('.') + 1);
            return end.matches("\\d{1,4}") ? Integer.parseInt(end) : 0;
        }
    }

    private record Snapshot(SourcePosition.FilePosition place, Optional<Entry> live, List<Entry> beside) {}

    private static final Comparator<Entry> OLDEST_FIRST = Comparator.comparingLong(Entry::modified)
            .thenComparing(Entry::count, Comparator.reverseOrder())
            .thenComparing(Entry::name);

    /** Compressing a file may round its modification time down to the second. */
    private static final long ROUNDING = TimeUnit.SECONDS.toMicros(1);

    private final Path log;
    private final String stem;
    private final Pattern rotatedName;

    /** The inputs of the last search that found nothing. Repeating it would needlessly decompress a file. */
    private @Nullable Snapshot fruitless;

    RotatedFiles(Path log) {
        this.log = log.toAbsolutePath();
        String name = String.valueOf(log.getFileName());
        stem = name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
        rotatedName = Pattern.compile(Pattern.quote(name) + "[._-]\\d[\\dT._-]*");
    }

    /** Returns the live file, which is the file that currently has the log's name. */
    Optional<Entry> live() throws IOException {
        try {
            return Optional.of(Entry.of(log));
        } catch (NoSuchFileException betweenRenameAndCreation) {
            return Optional.empty();
        }
    }

    /** Returns the position before the live file and after all rotated files. */
    SourcePosition.FilePosition start() throws IOException {
        return SourcePosition.FilePosition.after(beside().stream()
                .filter(this::isRotated)
                .mapToLong(Entry::modified)
                .max()
                .orElse(0));
    }

    /** Opens the file that contains a position: the same file under any name, else a copy. Returns null if none. */
    @Nullable
    LogFile find(SourcePosition.FilePosition place) throws IOException {
        List<Entry> candidates = new ArrayList<>(live().stream().toList());
        beside().stream()
                .filter(entry -> entry.modified() >= place.modified() - ROUNDING)
                .forEach(candidates::add);
        candidates.sort(Comparator.comparing(entry -> !entry.inode().equals(place.inode())));
        for (Entry candidate : candidates) {
            if (candidate.packed() || candidate.size() >= place.offset()) {
                LogFile file = LogFile.open(candidate);
                if (file.holds(place)) {
                    return file;
                }
                file.close();
            }
        }
        return null;
    }

    /**
     * Returns where to continue when no file contains the position. A copy taken just before a truncation can end
     * before the position, and is skipped so that its lines are not read again.
     */
    SourcePosition.FilePosition pastShortCopy(SourcePosition.FilePosition place) throws IOException {
        Optional<Entry> first = beside().stream()
                .filter(entry -> isRotated(entry) && entry.modified() > place.modified())
                .findFirst();
        if (first.isPresent()) {
            try (LogFile file = LogFile.open(first.get())) {
                if (file.size() < place.offset() && file.firstLineChecksum() == place.firstLine()) {
                    return SourcePosition.FilePosition.after(first.get().modified());
                }
            }
        }
        return SourcePosition.FilePosition.after(place.modified());
    }

    /** Returns the first non-empty file that was written after the file that contains the position. */
    Optional<Entry> after(SourcePosition.FilePosition place) throws IOException {
        // Look at the live file first, so that a rotation during the listing is noticed when the file is opened.
        Optional<Entry> live = live();
        List<Entry> beside = beside();
        Snapshot look = new Snapshot(place, live, beside);
        if (look.equals(fruitless)) {
            return Optional.empty();
        }
        Entry own = place.offset() == 0 ? null : holder(place, beside);
        Optional<Entry> next = beside.stream()
                .filter(entry -> own == null
                        ? isRotated(entry) && entry.modified() > place.modified()
                        : (isRotated(entry) || entry.shape().equals(own.shape()))
                                && OLDEST_FIRST.compare(entry, own) > 0)
                .filter(entry -> entry.size() > 0)
                .findFirst()
                .or(() -> live.filter(entry -> entry.size() > 0));
        fruitless = next.isEmpty() ? look : null;
        return next;
    }

    private @Nullable Entry holder(SourcePosition.FilePosition place, List<Entry> beside) throws IOException {
        try (LogFile file = find(place)) {
            if (file == null || file.entry().path().equals(log)) {
                return null;
            }
            if (!beside.contains(file.entry())) {
                throw new NoSuchFileException(file.entry().path().toString());
            }
            return file.entry();
        }
    }

    private boolean isRotated(Entry entry) {
        return rotatedName.matcher(entry.name()).matches();
    }

    /** Lists files named like the log. A compressed file may be incomplete, so is skipped while its original exists. */
    private List<Entry> beside() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                requireNonNull(log.getParent()),
                file -> String.valueOf(file.getFileName()).startsWith(stem) && Files.isRegularFile(file))) {
            for (Path file : files) {
                Entry entry = Entry.of(file);
                if (!file.equals(log)
                        && (!entry.packed()
                                || (entry.name().matches(".*\\d.*")
                                        && !Files.exists(file.resolveSibling(entry.name()))))) {
                    entries.add(entry);
                }
            }
        }
        entries.sort(OLDEST_FIRST);
        return entries;
    }
}
