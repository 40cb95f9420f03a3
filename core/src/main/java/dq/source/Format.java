package dq.source;

import dq.Address;
import dq.Spelling;
import java.util.Optional;

/** How a source's bytes become rows. */
public enum Format {
    JSON,
    CSV,
    TSV,
    TEXT,
    PARQUET,
    AVRO,
    ORC;

    /**
     * The format that a file's name implies, if it does.
     *
     * @throws IllegalArgumentException if it implies one that cannot be read
     */
    static Optional<Format> of(String name) {
        return Optional.ofNullable(
                switch (extension(name)) {
                    case "json", "jsonl", "ndjson" -> JSON;
                    case "csv" -> CSV;
                    case "tsv", "tab" -> TSV;
                    case "txt", "log", "text" -> TEXT;
                    case "parquet", "pq" -> PARQUET;
                    case "avro" -> AVRO;
                    case "orc" -> ORC;
                    case "xlsx", "xls", "ods" ->
                        throw new IllegalArgumentException(
                                "." + extension(name) + " files are not supported; save the sheet as CSV");
                    case "zip", "tar", "tgz", "bz2", "xz", "lz4", "snappy", "deflate" ->
                        throw new IllegalArgumentException(
                                "." + extension(name) + " files are not supported; unpack it, or use .gz or .zst");
                    default -> null;
                });
    }

    /** Whether a file of that name could be lines of text, compressed or not. */
    public static boolean mayHoldLines(Address.File file) {
        try {
            return of(file.toString()).filter(Format::binary).isEmpty();
        } catch (IllegalArgumentException unsupported) {
            return false;
        }
    }

    /** That of a path; in lower case, and before any {@code .gz} or {@code .zst}. */
    public static String extension(Address address) {
        return address instanceof Address.File || address instanceof Address.Hdfs ? extension(address.toString()) : "";
    }

    private static String extension(String path) {
        // Writers also name the codec inside a Parquet file that way.
        String name = Spelling.fold(path)
                .replaceFirst("/+$", "")
                .replaceFirst("(?<=\\.parquet)\\.(snappy|lz4|br|brotli)$", "")
                .replaceFirst(Compression.SUFFIX, "");
        int dot = name.lastIndexOf('.');
        return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
    }

    boolean delimited() {
        return this == CSV || this == TSV;
    }

    /** Whether its files hold typed columns, and are read from a place of the reader's choosing. */
    boolean binary() {
        return this == PARQUET || this == AVRO || this == ORC;
    }

    String label() {
        return Spelling.fold(name());
    }
}
