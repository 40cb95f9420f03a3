package dq.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.ScratchFolder;
import dq.config.Location;
import dq.config.Section;
import dq.io.Address;
import dq.io.Compression;
import dq.io.CountedStream;
import dq.io.FileChangeDetector;
import dq.io.FileIO;
import dq.io.FileListing;
import dq.io.FileSignature;
import dq.io.LineRange;
import dq.io.ObjectStoreIO;
import dq.spi.FileFormat;
import dq.spi.FileInfo;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Serializable;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes one file's bytes to its format's reader. It decompresses the file, converts text to UTF-8, and checks that the
 * file is not in another format and does not change during the read.
 *
 * @param format the format's name, for messages
 * @param binary see {@link FileFormat#isBinary}
 * @param encoding the name of the text's character set
 */
public record FileDecoder(String format, boolean binary, FileFormat.ReaderFactory factory, String encoding)
        implements Serializable {
    /** Returns a decoder for the format with its default settings. */
    public static FileDecoder of(FileFormat format) {
        return new FileDecoder(
                format.name(),
                format.isBinary(),
                format.configure(Section.empty(new Location(format.name(), 0))),
                UTF_8.name());
    }

    void readStandardInput(ScanRequest request, RowWriter rows) {
        rows.beginFile(new FileInfo("-", "", Map.of(), null, false));
        FileFormat.Reader reader = factory.open(request, rows);
        try (InputStream in = new CountedStream(request.context().stdin(), 0, rows::progress)) {
            decode("standard input", "-", in, null, null, reader, rows);
        } catch (IOException e) {
            throw RunException.of("read standard input", e);
        }
        reader.finish();
    }

    void read(
            FileIO io,
            FileIO.Entry entry,
            FileListing.Item file,
            FileFormat.Reader reader,
            RowWriter rows,
            CountedStream.Listener progress)
            throws IOException {
        Compression named = Compression.of(entry.name());
        if (entry.size() == 0 && !file.label().isEmpty() && (binary || named != Compression.NONE)) {
            rows.warn("it has no bytes, and was passed over; its writer may have failed");
            return;
        }
        Compression outer = binary && hasInternalCodecSuffix(io, entry, named) ? Compression.NONE : named;
        Path inPlace = outer == Compression.NONE && (binary || entry.kind() == FileIO.Kind.FILE)
                ? io.local(entry).orElse(null)
                : null;
        FileChangeDetector guard = new FileChangeDetector(io, entry);
        try (InputStream in = outer.unpack(new CountedStream(guard.open(), entry.size(), progress))) {
            decode(
                    file.address(),
                    entry.name(),
                    in,
                    inPlace,
                    io instanceof ObjectStoreIO store && outer == Compression.NONE
                            ? new FileFormat.StoredObject(store, entry)
                            : null,
                    reader,
                    rows);
        }
        if (binary && inPlace != null) {
            rows.afterLoad(guard::requireUnchanged);
        } else if (guard.verify()) {
            rows.warn("the file grew while it was read, so its writer may not have finished");
        }
    }

    /** Reads the lines that start in a byte range of a file. {@link #isSplittable} must be true for the file. */
    void readLines(FileIO io, FileIO.Entry entry, FileSplit.Range range, FileFormat.Reader reader, RowWriter rows)
            throws IOException {
        try (InputStream in = io.open(entry)) {
            reader.read(new OpenFile(
                    entry.name(),
                    new LineRange(in, range.start(), range.endExclusive()),
                    null,
                    Optional.empty(),
                    true,
                    rows.scratch()));
        }
        new FileChangeDetector(io, entry).requireUnchanged();
    }

    boolean isSplittable(Address address, FileListing.Item file) {
        if (Compression.of(file.entry().name()) != Compression.NONE || !encoding.equals(UTF_8.name())) {
            return false;
        }
        try (FileIO io = FileIO.of(address);
                InputStream in = io.open(file.entry())) {
            return factory.isSplittable(in);
        } catch (IOException e) {
            throw RunException.of("read " + file.address(), e);
        }
    }

    /** Returns whether the suffix of a name such as {@code a.parquet.gzip} only names the format's internal codec. */
    private static boolean hasInternalCodecSuffix(FileIO io, FileIO.Entry entry, Compression named) throws IOException {
        if (named == Compression.NONE || entry.kind() != FileIO.Kind.FILE) {
            return false;
        }
        try (InputStream in = io.open(entry)) {
            byte[] head = in.readNBytes(FileSignature.LENGTH);
            return FileSignature.of(head, 0, head.length)
                    .filter(signature -> !signature.name().equals(named.name()))
                    .isPresent();
        }
    }

    private void decode(
            String address,
            String name,
            InputStream bytes,
            @Nullable Path inPlace,
            FileFormat.@Nullable StoredObject object,
            FileFormat.Reader reader,
            RowWriter rows)
            throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, FileSignature.LENGTH);
        byte[] first = in.readNBytes(1);
        in.unread(first);
        // No other format starts as JSON does, and waiting for more bytes would hold up a live pipe's first record.
        byte[] head = in.readNBytes(Arrays.equals(first, new byte[] {'{'}) ? 1 : FileSignature.LENGTH);
        in.unread(head);
        // A binary format without a known signature may be built on another format, as a workbook is built on zip.
        Optional<FileSignature> other = FileSignature.of(head, 0, head.length)
                .filter(signature -> !signature.name().equalsIgnoreCase(format))
                .filter(signature -> !binary || FileSignature.isKnown(format));
        if (other.isPresent()) {
            throw new RunException("Cannot read " + address + " as " + format + ": it is " + other.get().description);
        }
        if (!binary) {
            boolean utf8 = encoding.equals(UTF_8.name());
            try (InputStream text = utf8 ? in : transcoded(address, in, rows.scratch())) {
                reader.read(new OpenFile(name, text, utf8 ? inPlace : null, Optional.empty(), false, rows.scratch()));
            }
            return;
        }
        try {
            reader.read(new OpenFile(name, in, inPlace, Optional.ofNullable(object), false, rows.scratch()));
        } catch (IOException e) {
            throw RunException.of("read " + address + " as " + format, e);
        } catch (RunException e) {
            throw new RunException("Cannot read " + address + " as " + format + ": " + e.getMessage(), e);
        }
    }

    private InputStream transcoded(String address, InputStream in, ScratchFolder scratch) throws IOException {
        Path utf8 = scratch.newPath("utf8");
        try (Writer out = Files.newBufferedWriter(utf8)) {
            new InputStreamReader(in, Charset.forName(encoding).newDecoder()).transferTo(out);
        } catch (CharacterCodingException e) {
            throw new RunException(
                    "Cannot read " + address + ": it is not " + encoding + "; correct the source's encoding key", e);
        }
        return Files.newInputStream(utf8, StandardOpenOption.DELETE_ON_CLOSE);
    }

    private record OpenFile(
            String name,
            InputStream stream,
            @Nullable Path inPlace,
            Optional<FileFormat.StoredObject> object,
            boolean isPart,
            ScratchFolder scratch)
            implements FileFormat.InputFile {
        @Override
        public Optional<Path> local() {
            return Optional.ofNullable(inPlace);
        }

        @Override
        public Path path() throws IOException {
            if (inPlace != null) {
                return inPlace;
            }
            Path copy = scratch.newPath("copy");
            Files.copy(stream, copy);
            return copy;
        }
    }
}
