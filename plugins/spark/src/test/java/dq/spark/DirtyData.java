package dq.spark;

import dq.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;

/** Seeded orders with every kind of dirt, and a copy of them with every kind of fault. */
final class DirtyData {
    private static final String[] AMOUNTS = {
        "1",
        "\"1.0\"",
        "2.50",
        "\"2.5\"",
        "\"-0\"",
        "\"007\"",
        "\"+5\"",
        "1e-5",
        "\"1e3\"",
        "\"0x10\"",
        "\" 3\"",
        "\"NaN\"",
        "null",
        "\"\"",
        "2147483648",
        "9223372036854775807",
        "123456789012345678901234567890123456789012345",
        "\"12.345\"",
        "true",
        "\"1,000\""
    };
    private static final String[] NAMES = {
        "\"Apple\"",
        "\"apple\"",
        "\"it's a \\\\ ${x}\"",
        "\"日本語😀\"",
        "\"\\u00a0 \"",
        "\"a\\tb\\nc\"",
        "\"\"",
        "null",
        "\"\\u0000\""
    };
    private static final String[] TIMES = {
        "\"2026-02-28T23:00:00Z\"",
        "\"2026-03-01T00:00:00+01:00\"",
        "\"2026-02-28 12:00:00.123456789\"",
        "\"2026-02-30T00:00:00Z\"",
        "\"2026-02-27\"",
        "1772300000000",
        "null"
    };
    private static final String[] ITEMS = {
        "[{\"qty\":1},{\"qty\":2.5}]", "[]", "[{\"sku\":\"x\"}]", "[{\"qty\":-1,\"sku\":\"y\"},null]", "null"
    };
    private static final String[] JUNK = {"{\"id\": 1,}", "[1]", "", "{\"id\":"};

    private DirtyData() {}

    /** Writes s.jsonl, and the folder t with two files. A rare field comes only near the end. */
    static void write(Shell shell) throws IOException {
        Random random = new Random(6);
        StringBuilder source = new StringBuilder();
        StringBuilder[] targets = {new StringBuilder(), new StringBuilder()};
        for (int i = 0; i < 200; i++) {
            String row =
                    "{\"id\":%s,\"shop\":%s,\"amount\":%s,\"price\":%s,\"name\":%s,\"at\":%s,\"items\":%s,\"buyer\":{\"zip\":%s}%s}\n"
                            .formatted(
                                    i % 41 == 0 ? "null" : i % 180,
                                    any(random, "\"north\"", "\"south\"", "null"),
                                    any(random, AMOUNTS),
                                    i == 77
                                            ? "\"n/a\""
                                            : "\"%s.%s0\"".formatted(random.nextInt(50), random.nextInt(10)),
                                    any(random, NAMES),
                                    any(random, TIMES),
                                    any(random, ITEMS),
                                    any(random, "\"01234\"", "\"12\"", "null"),
                                    i > 190 ? ",\"rare\":true" : "");
            source.append(row).append(i % 45 == 0 ? any(random, JUNK) + "\n" : "");
            targets[i % 2].append(
                    switch (random.nextInt(12)) {
                        case 0 -> "";
                        case 1 -> row + row;
                        case 2 -> row.replaceFirst("(\"price\":\"\\d+\\.\\d)0", "$11");
                        case 3 -> row.replace("north", "west");
                        case 4 -> row.replaceFirst("(\"price\":\"\\d+\\.\\d)0", "$1");
                        default -> row;
                    });
        }
        Files.createDirectories(shell.folder.resolve("t"));
        shell.file("s.jsonl", source.toString())
                .file("t/a.jsonl", targets[0].toString())
                .file("t/b.jsonl", targets[1].toString());
    }

    private static String any(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
