package dq.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Optional;
import java.util.stream.Stream;

/** File types that are recognized by their first bytes, so that an error can say what undecodable data really is. */
public enum FileSignature {
    PARQUET("PAR1", "a Parquet file; give the source format: parquet, or pass --input-format parquet"),
    ORC("ORC", "an ORC file; give the source format: orc, or pass --input-format orc"),
    AVRO("Obj\1", "an Avro file; give the source format: avro, or pass --input-format avro"),
    GZIP("\u001F\u008B", "gzip data; unpack it, or end its name in .gz"),
    ZSTD("(\u00B5/\u00FD", "zstd data; unpack it, or end its name in .zst"),
    BZIP2("BZh", "bzip2 data; unpack it"),
    XZ("\u00FD7zXZ", "xz data; unpack it"),
    ZIP("PK\3\4", "a zip archive or an Excel workbook; unpack it, or give the source format: xlsx"),
    XLS("\u00D0\u00CF\u0011\u00E0", "an old Excel workbook; save it as .xlsx or CSV"),
    ARROW("ARROW1", "an Arrow file; convert it to Parquet"),
    SQLITE("SQLite format 3", "a SQLite database; read it through a jdbc:sqlite: address");

    /** How many bytes {@link #of} looks at. */
    public static final int LENGTH = 64;

    private final String magic;

    /** The file type and the remedy, worded to follow "it is" in a message. */
    public final String description;

    FileSignature(String magic, String description) {
        this.magic = magic;
        this.description = description;
    }

    /** Detects a file's type. It needs a control character too, because a CSV header may also start with "ORC". */
    public static Optional<FileSignature> of(byte[] bytes, int start, int end) {
        String head = head(bytes, start, end);
        return Stream.of(values())
                .filter(signature -> head.startsWith(signature.magic) && isBinary(head))
                .findFirst();
    }

    /** Returns whether the named format has a signature in this enum. */
    public static boolean isKnown(String format) {
        return Stream.of(values()).anyMatch(signature -> signature.name().equalsIgnoreCase(format));
    }

    /** Describes a record that is not text in any encoding. Returns empty if the record could be text. */
    public static Optional<String> describeRecord(byte[] bytes, int start, int end) {
        String head = head(bytes, start, end);
        if (!isBinary(head) || head.matches("(?s)(\u00FF\u00FE|\u00FE\u00FF).*|.?(\0[^\0]){2,}.*(?<!\0\0)")) {
            return Optional.empty();
        }
        return Optional.of(
                of(bytes, start, end)
                        .map(signature -> "not text: it is " + signature.description.replaceFirst(";.*", ""))
                        .orElse(
                                head.startsWith("\0\0")
                                        ? "not text: it starts as a schema registry's records do; give the source a registry"
                                        : "not text: it is binary, such as Protobuf, which dq cannot read, or Avro, which needs format: avro"));
    }

    private static String head(byte[] bytes, int start, int end) {
        return new String(bytes, start, Math.min(LENGTH, end - start), ISO_8859_1);
    }

    private static boolean isBinary(String head) {
        return head.chars().anyMatch(c -> c < ' ' && "\t\n\r".indexOf(c) < 0);
    }
}
