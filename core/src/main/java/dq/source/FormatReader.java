package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.table.AvroFile;
import dq.table.OrcFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands one file's or pipe's bytes to the intake for their format and encoding. */
final class FormatReader {
    interface Bytes {
        InputStream open() throws IOException;
    }

    private final Load load;

    FormatReader(Load load) {
        this.load = load;
    }

    /** With {@code inPlace}, a format that needs a file is read there, and not from a copy. */
    void read(String name, Format format, Bytes bytes, @Nullable Path inPlace) {
        try (PushbackInputStream in = new PushbackInputStream(bytes.open(), FileSignature.LENGTH)) {
            byte[] head = in.readNBytes(FileSignature.LENGTH);
            in.unread(head);
            Optional<FileSignature> other = FileSignature.of(head, 0, head.length)
                    .filter(signature -> !signature.name().equals(format.name()));
            if (other.isPresent()) {
                throw new RunException(
                        "Cannot read " + name + " as " + format.label() + ": it is " + other.get().description);
            }
            if (format.binary()) {
                readBinary(name, format, inPlace == null ? copy(in) : inPlace);
            } else if (load.source.encoding().equals(UTF_8)) {
                readText(in, format);
            } else {
                readTranscoded(in, format);
            }
        } catch (CharacterCodingException e) {
            throw new RunException(
                    "Cannot read " + name + ": it is not " + load.source.encoding()
                            + "; correct the source's encoding key",
                    e);
        } catch (IOException e) {
            throw RunException.of("read " + name, e);
        }
    }

    private Path copy(InputStream in) throws IOException {
        Path path = load.scratch.newPath("copy");
        Files.copy(in, path);
        return path;
    }

    private void readBinary(String name, Format format, Path file) {
        String action = "read " + name + " as "
                + (format == Format.PARQUET ? "Parquet" : format == Format.AVRO ? "Avro" : "ORC");
        try {
            switch (format) {
                case AVRO -> AvroFile.read(file, new RowIntake(load, Progress.NONE));
                case ORC -> OrcFile.read(file, new RowIntake(load, Progress.NONE));
                default -> load.parquet.add(file);
            }
        } catch (IOException e) {
            throw RunException.of(action, e);
        } catch (RunException e) {
            throw new RunException("Cannot " + action + ": " + e.getMessage(), e);
        }
    }

    private void readTranscoded(InputStream in, Format format) throws IOException {
        Path utf8 = load.scratch.newPath("utf8");
        try (Writer out = Files.newBufferedWriter(utf8)) {
            new InputStreamReader(in, load.source.encoding().newDecoder()).transferTo(out);
        }
        try (InputStream text = Files.newInputStream(utf8, StandardOpenOption.DELETE_ON_CLOSE)) {
            readText(text, format);
        }
    }

    private void readText(InputStream in, Format format) throws IOException {
        if (format.delimited()) {
            CsvIntake.read(in, load);
        } else if (load.source.packing().envelope() != null) {
            ChangeFile.read(RecordReader.ofJson(in), load);
        } else {
            load.intake()
                    .addAll(format == Format.JSON ? RecordReader.ofJson(in) : RecordReader.ofLines(in), load.firstId());
        }
    }
}
