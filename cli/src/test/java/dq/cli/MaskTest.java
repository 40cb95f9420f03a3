package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.alert.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Plants values that all contain one word, and searches everything that a run leaves behind for it. */
class MaskTest extends OnKafka {
    private static final String PLANTED = "zebra";

    private static final String MEASURES = """
            mask: [email, address.street, card]
            explain: true
            history: out/history.db
            measures:
              - {type: accuracy, source: s, target: t, key: [id], ignore: [card]}
              - {name: by-email, type: accuracy, source: s, target: t, key: [email], by: [email]}
              - {type: completeness, source: s, by: [email]}
              - {type: duplication, source: s, columns: [email]}
              - {type: schema, source: s, columns: {email: {type: int}, address.street: {max-length: 2}}}
              - {type: validity, source: s, require: length(email) < 3}
              - {type: reference, source: s, target: t, key: [email]}
              - {type: profiling, source: s}
              - {type: drift, source: s, baseline: t}
              - {type: freshness, source: s, column: email}
              - {name: derived, type: sql, query: "SELECT upper(email) AS loud, concat(id, address.street) AS joined FROM s", expect: empty}
              - {name: star, type: sql, query: "WITH x AS (SELECT email AS e FROM s) SELECT * FROM x"}
              - {name: extreme, type: sql, query: "SELECT max(email) AS last, count(email) AS n FROM s"}
            """;

    @AutoClose
    private final Receiver receiver = new Receiver();

    MaskTest() throws IOException {}

    private static String[] records(boolean damaged) {
        return IntStream.range(0, 60)
                .mapToObj(i ->
                        "{\"id\":%s,\"email\":\"%s\",\"address\":{\"street\":\"zebra road %s\",\"town\":\"Ulm\"},\"card\":\"zebra-%1$s\",\"note\":%s"
                                .formatted(
                                        i,
                                        damaged && i % 3 == 0 ? "Zebra" + i % 20 + "@new" : "zebra" + i % 20,
                                        damaged ? i % 5 : i,
                                        i == 59 ? "zebra" : i % 2 == 0 ? "null}" : "1}"))
                .toArray(String[]::new);
    }

    private String outputs() {
        return "sinks: [out/results, {to: '${T}-results', bad-records: true}]\nalerts: [{to: '%1$s'}, {to: '%1$s', format: slack}]\n"
                .formatted(receiver.url());
    }

    private void assertNothingLeaked(Shell.Ran... runs) throws IOException {
        Map<String, String> outputs = new TreeMap<>();
        for (Shell.Ran ran : runs) {
            assertThat(ran.exit())
                    .as(ran.out()
                                    .lines()
                                    .filter(line -> line.matches("(?i).*error.*"))
                                    .toList()
                            + ran.err())
                    .isEqualTo(1);
            outputs.put("run " + outputs.size(), ran.out() + ran.err());
        }
        try (Stream<Path> files = Files.walk(shell.folder.resolve("out"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file, ISO_8859_1);
                outputs.put(
                        file.toString(),
                        text
                                + Pattern.compile("base64,([\\w+/]+)")
                                        .matcher(text.replace("&#x3D;", ""))
                                        .results()
                                        .map(embedded ->
                                                new String(Base64.getDecoder().decode(embedded.group(1)), UTF_8))
                                        .collect(joining()));
            }
        }
        outputs.put("alerts", receiver.accepted.toString());
        outputs.put(
                "topic",
                consume(target + "-results").stream()
                        .map(record -> new String(record.value(), UTF_8))
                        .collect(joining()));
        assertThat(outputs.get("topic")).contains("Ulm").containsPattern("\"email\":\"#\\p{XDigit}{12}\"");
        assertThat(receiver.accepted).isNotEmpty();
        outputs.forEach((name, text) -> assertThat(Pattern.compile("(?is).{0,80}" + PLANTED + ".{0,40}")
                        .matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .limit(3))
                .as(name)
                .isEmpty());
    }

    @Test
    void noOutputOfABatchHasAMaskedValue() throws IOException {
        Files.createDirectory(shell.folder.resolve("out"));
        shell.file("s.jsonl", String.join("\n", records(false)))
                .file("t.jsonl", String.join("\n", records(true)))
                .file("dq.yaml", "sources: {s: s.jsonl, t: t.jsonl}\n" + MEASURES + outputs());
        Shell.Ran json = shell.dq("measure --format json --bad-records out/bad --report out/report.html");
        assertThat(json.each("m.changed measures.12.metrics.n")).containsExactly("56 59");
        assertNothingLeaked(
                json,
                shell.dq("measure --verbose"),
                shell.dq("measure --format junit"),
                shell.dq("measure --format markdown"));
    }

    @Test
    void noOutputOrCheckpointOfAStreamHasAMaskedValue() throws Exception {
        send(source, 0, 1000L, records(false));
        send(target, 0, 1000L, records(true));
        shell.file(
                "dq.yaml",
                "sources: {s: '${S}', t: '${T}'}\nstream: {window: 1m, checkpoint: out/checkpoint}\n" + MEASURES
                        + outputs());
        Shell.Ran first = shell.dq("measure --once --verbose --bad-records out/bad --report out/report.html");
        send(source, 0, 2000L, records(false)[1]);
        send(source, 0, 200_000L, records(false)[2]);
        send(target, 0, 200_000L, records(true)[2]);
        assertNothingLeaked(first, shell.dq("measure --once --bad-records out/bad"));
    }

    @Test
    void aValueKeepsItsDigestUnderOneKeyAndAMisspelledNameIsRefused() throws IOException {
        String rules = "{mask: [%s], %s sources: {s: s.csv}, measures: [{type: completeness, by: [email]}]}";
        shell.file("s.csv", "email\nzebra\n");
        List<String> digests = new ArrayList<>();
        for (String key : List.of("", "", "mask-key: 0123456789abcdef,", "mask-key: fedcba9876543210,")) {
            digests.addAll(shell.file("dq.yaml", rules.formatted("email", key))
                    .dq("measure --format json")
                    .each("measures.0.groups.0.by.email"));
        }
        assertThat(digests.get(0)).isEqualTo(digests.get(1));
        assertThat(Set.copyOf(digests)).hasSize(3);
        Shell.Ran typo = shell.file("dq.yaml", rules.formatted("emial", "")).dq("measure");
        assertThat(typo.err()).contains("the column is called email");
        assertThat(typo.out()).doesNotContain(PLANTED);
    }
}
