package dq.format;

import dq.Spelling;
import dq.format.avro.AvroFormat;
import dq.format.csv.CsvFormat;
import dq.format.json.JsonFormat;
import dq.format.orc.OrcFormat;
import dq.format.parquet.ParquetFormat;
import dq.format.text.TextFormat;
import dq.format.xlsx.XlsxFormat;
import dq.io.Address;
import dq.io.Compression;
import dq.spi.FileFormat;
import java.util.List;
import java.util.Optional;

/** The list of file formats, with look-ups by format name and by file extension. */
public final class FileFormats {
    /** All formats. The first is the default. */
    public static final List<FileFormat> ALL = List.of(
            new JsonFormat(),
            new CsvFormat("csv", ',', List.of("csv")),
            new CsvFormat("tsv", '\t', List.of("tsv", "tab")),
            new TextFormat(),
            new ParquetFormat(),
            new AvroFormat(),
            new OrcFormat(),
            new XlsxFormat());

    private FileFormats() {}

    /** Returns the format of this name, or throws {@link IllegalArgumentException} with a message for the user. */
    public static FileFormat named(String name) {
        return Spelling.choice("format", name, ALL, FileFormat::name);
    }

    /**
     * Returns the format that a file's name implies, if any.
     *
     * @throws IllegalArgumentException if the name implies a format that cannot be read
     */
    public static Optional<FileFormat> impliedBy(String name) {
        String extension = extension(name);
        Optional<FileFormat> implied = ALL.stream()
                .filter(format -> format.extensions().contains(extension))
                .findFirst();
        if (implied.isEmpty() && extension.matches("xls|xlsb|ods")) {
            throw new IllegalArgumentException("." + extension + " files are not supported; save it as .xlsx or CSV");
        }
        if (implied.isEmpty() && extension.matches("zip|tar|tgz|bz2|xz|lz4|snappy|deflate")) {
            throw new IllegalArgumentException(
                    "." + extension + " files are not supported; unpack it, or use .gz or .zst");
        }
        return implied;
    }

    /** Returns whether a file with this name could hold lines of text, compressed or not. */
    public static boolean mayHoldLines(Address.File file) {
        try {
            return impliedBy(file.toString()).filter(FileFormat::isBinary).isEmpty();
        } catch (IllegalArgumentException unsupported) {
            return false;
        }
    }

    /** Returns a path's extension in lower case, ignoring {@code .gz} or {@code .zst}. Other addresses give "". */
    public static String extension(Address address) {
        return address.isPath() ? extension(address.toString()) : "";
    }

    private static String extension(String path) {
        String name = Spelling.fold(path)
                .replaceFirst("/+$", "")
                // Some writers add an extension for the codec that is used inside a Parquet file.
                .replaceFirst("(?<=\\.parquet)\\.(snappy|lz4|br|brotli)$", "")
                .replaceFirst(Compression.SUFFIX, "");
        int dot = name.lastIndexOf('.');
        return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
    }
}
