package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.Address;
import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.source.Listing.Item;
import dq.store.Volume;
import dq.table.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a file, a folder, a glob, a named pipe or standard input, each file once from start to end. */
public final class FileSource {
    /** A file's time can be this coarse, so one that is as new may change again without showing it. */
    private static final Duration TIME_STEP = Duration.ofSeconds(2);

    private final Load load;
    private final Progress progress;
    private final FormatReader formats;
    private long done;
    private long total;

    FileSource(Load load, Progress progress) {
        this.load = load;
        this.progress = progress;
        formats = new FormatReader(load);
    }

    void readPipe(InputStream stdin) {
        load.beginFile("-", "", Map.of());
        formats.read(
                "standard input",
                load.format,
                () -> new CountedStream(stdin, 0, (read, all) -> progress.advance(load.source.name(), read, all)),
                null);
    }

    /**
     * Reads what is at a path.
     *
     * @param stated null if the files' names are to say
     * @param shared the columns that all their rows have, besides those of their folders
     */
    void readAll(Address address, @Nullable Format stated, Map<String, String> shared) {
        try (Volume volume = Volume.of(address)) {
            List<Item> items = Listing.of(volume, load::warn);
            Format format = settle(address, stated, items);
            total += items.stream().mapToLong(item -> item.entry().size()).sum();
            for (Item item : items) {
                Heading.File file = heading(volume, item, shared);
                load.beginFile(file.address(), file.label(), file.partition());
                read(volume, item, format);
            }
        } catch (IOException e) {
            throw RunException.of("read " + address, e);
        }
    }

    /** Likewise for a table's folder, in a format that only its plugin knows. */
    void decodeAll(Address address, Rows.Decoder decoder, Map<String, String> shared) {
        try (Volume volume = Volume.of(address)) {
            for (Item item : Listing.of(volume, load::warn)) {
                if (item.entry().size() > 0) {
                    load.beginFile(volume.addressOf(item.entry()), item.label(), shared);
                    decode(volume, item.entry(), decoder);
                }
            }
        } catch (IOException e) {
            throw RunException.of("read " + address, e);
        }
    }

    /** Likewise for the one file that a worker has of such a folder. */
    void decode(Slice.InFile slice, Rows.Decoder decoder, Map<String, String> shared) throws IOException {
        load.beginFile(slice.file().address(), slice.file().label(), shared);
        try (Volume volume = Volume.of(Address.parse(slice.place(), Path.of("")))) {
            decode(volume, inWorker(volume, slice.size()), decoder);
        }
    }

    private void decode(Volume volume, Volume.Entry entry, Rows.Decoder decoder) {
        FileGuard guard = new FileGuard(volume, entry);
        try (InputStream in = Compression.of(entry.name()).unpack(guard.open())) {
            decoder.read(entry.name(), in, new RowIntake(load, progress));
            verify(guard);
        } catch (IOException e) {
            throw RunException.of("read " + volume.addressOf(entry), e);
        }
    }

    /** Slices of two versions of a file would add up to neither. */
    static Volume.Entry inWorker(Volume volume, long listedSize) throws IOException {
        Volume.Entry entry = volume.find(volume.path())
                .orElseThrow(() -> new IOException(
                        "a worker does not find it; put it on HDFS, or at the same path on every machine"));
        if (entry.size() != listedSize) {
            throw new IOException("it had " + Words.count(listedSize, "byte") + ", and a worker finds "
                    + Words.number(entry.size()) + "; it is being written, or that machine has another copy");
        }
        return entry;
    }

    /** Like {@link #readAll}, but leaves each file for a worker to read. */
    List<Slice.InFile> list(Address address, @Nullable Format stated, Map<String, String> shared) {
        try (Volume volume = Volume.of(address)) {
            List<Item> items = Listing.of(volume, load::warn);
            Format format = settle(address, stated, items);
            List<Slice.InFile> files = new ArrayList<>();
            for (Item item : items) {
                if (item.entry().kind() == Volume.Kind.PIPE) {
                    throw Slicing.refusal(load.source, "a pipe");
                }
                Heading.File file = heading(volume, item, shared);
                String place = volume.local(item.entry())
                        .map(path -> path.toAbsolutePath().toString())
                        .orElse(file.address());
                files.add(new Slice.InFile(file, place, format, item.entry().size(), 0, Long.MAX_VALUE));
            }
            return files;
        } catch (IOException e) {
            throw RunException.of("read " + address, e);
        }
    }

    /** Reads a worker's slice. */
    void read(Slice.InFile slice) {
        Heading.File file = slice.file();
        load.format = slice.format();
        load.beginFile(file.address(), file.label(), file.partition());
        try (Volume volume = Volume.of(Address.parse(slice.place(), Path.of("")))) {
            Volume.Entry entry = inWorker(volume, slice.size());
            if (slice.isWhole()) {
                read(volume, new Item(entry, file.label(), file.partition()), slice.format());
                return;
            }
            try (InputStream in = volume.open(entry)) {
                load.intake()
                        .addAll(
                                RecordReader.ofLines(new LineRange(in, slice.start(), slice.endExclusive())),
                                load.firstId());
            }
            new FileGuard(volume, entry).requireUnchanged();
        } catch (IOException e) {
            throw RunException.of("read " + file.address(), e);
        }
    }

    /** Whether each line of the file is a record, so that it can be read from anywhere. */
    static boolean isLines(Slice.InFile file, Source source) {
        if (Compression.of(file.place()) != Compression.NONE
                || !source.encoding().equals(UTF_8)
                || source.packing().envelope() != null) {
            return false;
        }
        if (file.format() != Format.JSON) {
            return file.format() == Format.TEXT;
        }
        try (Volume volume = Volume.of(Address.parse(file.place(), Path.of("")));
                InputStream in = volume.open(
                        volume.find(volume.path()).orElseThrow(() -> new NoSuchFileException(file.place())))) {
            return RecordReader.ofJson(in) instanceof LineReader;
        } catch (IOException e) {
            throw RunException.of("read " + file.file().address(), e);
        }
    }

    private Format settle(Address address, @Nullable Format stated, List<Item> items) {
        load.format = stated != null ? stated : implied(address, items);
        if (items.isEmpty() && address.equals(load.source.address())) {
            load.warn(address + " holds no data file");
        }
        return load.format;
    }

    private static Heading.File heading(Volume volume, Item item, Map<String, String> shared) {
        Map<String, String> partition = new LinkedHashMap<>(shared);
        partition.putAll(item.partition());
        return new Heading.File(volume.addressOf(item.entry()), item.label(), partition);
    }

    private Format implied(Address address, List<Item> items) {
        Map<Format, Item> found = new EnumMap<>(Format.class);
        for (Item item : items) {
            try {
                found.putIfAbsent(Format.of(item.entry().name()).orElse(Format.JSON), item);
            } catch (IllegalArgumentException e) {
                throw new UsageException(address + " holds " + item.label() + ": " + e.getMessage());
            }
        }
        if (found.size() > 1) {
            throw new UsageException(address + " holds files of several formats, such as "
                    + found.values().stream().map(Item::label).collect(joining(" and "))
                    + "; choose some with a glob, or give the source a format key");
        }
        Format format = found.keySet().stream().findAny().orElse(Format.JSON);
        if (!items.isEmpty()) {
            load.source.decoding().requireFit(format, load.source.name());
        }
        return format;
    }

    private void read(Volume volume, Item item, Format format) {
        Volume.Entry entry = item.entry();
        Compression compression = Compression.of(entry.name());
        if (entry.size() == 0 && !item.label().isEmpty() && (format.binary() || compression != Compression.NONE)) {
            load.warn(item.label() + " has no bytes, and was passed over; its writer may have failed");
            return;
        }
        long before = done;
        CountedStream.Listener count =
                (read, all) -> progress.advance(load.source.name(), before + read, total == 0 ? all : total);
        FileGuard guard = new FileGuard(volume, entry);
        try {
            Compression outer = format.binary() && isBare(volume, entry, compression) ? Compression.NONE : compression;
            Path inPlace = format.binary() && outer == Compression.NONE
                    ? volume.local(entry).orElse(null)
                    : null;
            formats.read(
                    volume.addressOf(entry),
                    format,
                    () -> outer.unpack(new CountedStream(guard.open(), entry.size(), count)),
                    inPlace);
            if (inPlace == null) {
                verify(guard);
            } else {
                load.readInPlace.add(guard);
            }
        } catch (IOException e) {
            throw RunException.of("read " + volume.addressOf(entry), e);
        }
        done += entry.size();
    }

    /** Whether a name such as {@code a.parquet.gzip} only tells the codec that the format uses inside. */
    private static boolean isBare(Volume volume, Volume.Entry entry, Compression named) throws IOException {
        if (named == Compression.NONE || entry.kind() != Volume.Kind.FILE) {
            return false;
        }
        try (InputStream in = volume.open(entry)) {
            byte[] head = in.readNBytes(FileSignature.LENGTH);
            return FileSignature.of(head, 0, head.length)
                    .filter(signature -> !signature.name().equals(named.name()))
                    .isPresent();
        }
    }

    private void verify(FileGuard guard) throws IOException {
        if (guard.verify()) {
            load.warnOfFile("the file grew while it was read, so its writer may not have finished");
        }
    }

    /** What changes when the files do; empty if that cannot be told. A pipe can be read only once, so it never changes. */
    static String stamp(Address address) {
        if (address instanceof Address.Standard) {
            return "pipe";
        }
        try (Volume volume = Volume.of(address)) {
            StringBuilder stamp = new StringBuilder("files");
            for (Item item : Listing.of(volume, warning -> {})) {
                if (item.entry().kind() == Volume.Kind.PIPE) {
                    return "pipe";
                }
                if (Duration.between(item.entry().modified(), Instant.now())
                                .abs()
                                .compareTo(TIME_STEP)
                        <= 0) {
                    return "";
                }
                stamp.append(item.entry());
            }
            return stamp.toString();
        } catch (IOException e) {
            throw RunException.of("read " + address, e);
        }
    }

    /** Opens standard input or one local file, and unpacks it if its name says so. */
    public static InputStream open(Address address, InputStream stdin) throws IOException {
        if (address instanceof Address.Standard) {
            return new CountedStream(stdin);
        }
        if (!(address instanceof Address.File file)) {
            throw new UsageException(
                    address + " can be measured, but not transformed; --from is a local file, a topic or -");
        }
        Path path = file.path();
        if (Files.isDirectory(path)) {
            throw new IOException("it is a folder; name a file in it");
        }
        return Compression.of(path.toString()).unpack(new CountedStream(Files.newInputStream(path)));
    }
}
