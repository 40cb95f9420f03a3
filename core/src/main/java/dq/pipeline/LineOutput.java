package dq.pipeline;

import static java.util.Objects.requireNonNull;

import dq.ClosedPipeException;
import dq.RunException;
import dq.UsageException;
import dq.format.FileFormats;
import dq.io.Address;
import dq.io.Compression;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Writes each record's value as a line of a file or of standard output. A compressed file is a series of gzip members
 * or zstd frames that each hold whole lines, so the next run can append to a file that a killed run left.
 */
public final class LineOutput implements RecordOutput {
    private static final int PLAIN_BUFFER = 1 << 16;
    private static final int COMPRESSED_BUFFER = 1 << 20;

    private final Address address;
    private final OutputStream out;
    private final Compression compression;
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

    /** The file to sync, or null for a pipe or a device, which cannot be synced. */
    private final @Nullable FileDescriptor file;

    private LineOutput(Address address, OutputStream out, Compression compression, @Nullable FileDescriptor file) {
        this.address = address;
        this.out = out;
        this.compression = compression;
        this.file = file;
    }

    /**
     * Opens a file or standard output. A file whose name ends in {@code .gz} or {@code .zst} is compressed.
     *
     * @param existing whether an existing file is truncated or appended to
     */
    public static LineOutput open(Address address, OutputStream stdout, StandardOpenOption existing) {
        if (address instanceof Address.StandardStream) {
            return new LineOutput(address, stdout, Compression.NONE, null);
        }
        if (!(address instanceof Address.File file)) {
            throw new UsageException(
                    "Records cannot be written to " + address + "; use a local file, a topic, iceberg:PATH or -");
        }
        if (!FileFormats.mayHoldLines(file)) {
            throw new UsageException("Records are written as lines of text, which " + file
                    + " would not be by its name; end it in .jsonl, .jsonl.gz or .jsonl.zst");
        }
        try {
            Path folder = file.path().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Compression compression = Compression.of(file.toString());
            boolean append = existing == StandardOpenOption.APPEND;
            boolean cutOff = append && compression == Compression.NONE && endsMidLine(file.path());
            FileOutputStream out = new FileOutputStream(file.path().toFile(), append);
            boolean regular = Files.isRegularFile(file.path());
            if (cutOff) {
                out.write('\n');
            } else if (compression != Compression.NONE && (!regular || Files.size(file.path()) == 0)) {
                // An empty file is not valid gzip.
                out.write(compression.pack(new byte[0]));
            }
            return new LineOutput(address, out, compression, regular ? out.getFD() : null);
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
    }

    /** Returns whether the last line is unfinished, as after a kill. The next record must not be joined to it. */
    private static boolean endsMidLine(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) == 0) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Files.size(file) - 1);
            return in.read() != '\n';
        }
    }

    /** Writes the value as one line. Line breaks inside it become spaces, which mean the same in JSON. */
    @Override
    public void write(PipelineRecord message) {
        byte[] value = requireNonNull(message.value);
        int from = 0;
        for (int i = 0; i < value.length && !message.isLine; i++) {
            if (value[i] == '\n' || value[i] == '\r') {
                lines.write(value, from, i - from);
                lines.write(' ');
                from = i + 1;
            }
        }
        lines.write(value, from, value.length - from);
        if (!message.isLine) {
            lines.write('\n');
        }
        if (lines.size() >= (compression == Compression.NONE ? PLAIN_BUFFER : COMPRESSED_BUFFER)) {
            flush();
        }
    }

    @Override
    public void flush() {
        byte[] held = lines.toByteArray();
        lines.reset();
        try {
            if (held.length > 0) {
                out.write(compression.pack(held));
            }
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void sync() {
        flush();
        try {
            if (file != null) {
                file.sync();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            flush();
            if (address instanceof Address.File) {
                out.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(IOException cause) {
        return ClosedPipeException.ofFailedWrite(
                "write " + (address instanceof Address.File ? address : "to standard output"), cause);
    }
}
