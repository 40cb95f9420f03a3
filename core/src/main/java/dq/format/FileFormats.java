package dq.format;

import dq.Spelling;
import dq.format.avro.AvroFormat;
import dq.format.csv.CsvFormat;
import dq.format.json.JsonFormat;
import dq.format.orc.OrcFormat;
import dq.format.parquet.ParquetFormat;
import dq.format.text.TextFormat;
import dq.io.Address;
import dq.io.Compression;
import dq.spi.FileFormat;
import java.util.List;
import java.util.Optional;

/** The formats of files, and which one a file's name implies. */
public final class FileFormats {
    /** The first is the default. */
    public static final List<FileFormat> ALL = List.of(
            new JsonFormat(),
            new CsvFormat("csv", ',', List.of("csv")),
            new CsvFormat("tsv", '\t', List.of("tsv", "tab")),
            new TextFormat(),
            new ParquetFormat(),
            new AvroFormat(),
            new OrcFormat());

    private FileFormats() {}

    /** Throws {@link IllegalArgumentException}, with a message for the user, if there is none of that name. */
    public static FileFormat named(String name) {
        return Spelling.choice("format", name, ALL, FileFormat::name);
    }

    /**
     * The format that a file's name implies, if it does.
     *
     * @throws IllegalArgumentException if it implies one that cannot be read
     */
    public static Optional<FileFormat> impliedBy(String name) {
        String extension = extension(name);
        Optional<FileFormat> implied = ALL.stream()
                .filter(format -> format.extensions().contains(extension))
                .findFirst();
        if (implied.isEmpty() && extension.matches("xlsx|xls|ods")) {
            throw new IllegalArgumentException("." + extension + " files are not supported; save the sheet as CSV");
        }
        if (implied.isEmpty() && extension.matches("zip|tar|tgz|bz2|xz|lz4|snappy|deflate")) {
            throw new IllegalArgumentException(
                    "." + extension + " files are not supported; unpack it, or use .gz or .zst");
        }
        return implied;
    }

    /** Whether a file of that name could be lines of text, compressed or not. */
    public static boolean mayHoldLines(Address.File file) {
        try {
            return impliedBy(file.toString()).filter(FileFormat::isBinary).isEmpty();
        } catch (IllegalArgumentException unsupported) {
            return false;
        }
    }

    /** A path's extension in lower case, before any {@code .gz} or {@code .zst}. Any other address has none. */
    public static String extension(Address address) {
        return address.isPath() ? extension(address.toString()) : "";
    }

    private static String extension(String path) {
        String name = Spelling.fold(path)
                .replaceFirst("/+$", "")
                // Writers also name the codec inside a Parquet file that way.
                .replaceFirst("(?<=\\.parquet)\\.(snappy|lz4|br|brotli)$", "")
                .replaceFirst(Compression.SUFFIX, "");
        int dot = name.lastIndexOf('.');
        return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
    }
}
