package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.kafka.KafkaSettings;
import dq.result.Status;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import dq.sink.SinkConfig;
import dq.sink.Sinks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class ElasticsearchTest extends InShell {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static OpenSearch server;

    private final String index = "results" + TESTS.incrementAndGet();
    private final String address = "elasticsearch+" + server.url + "/" + index;

    @BeforeAll
    static void startServer(@TempDir Path home) throws Exception {
        server = new OpenSearch(home);
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    private Shell.Ran measure(String data) throws IOException {
        return shell.file("in.jsonl", data)
                .file("dq.yaml", """
                        name: job "é"/1
                        sources: {in: in.jsonl}
                        measures: [{type: completeness, columns: [id]}, {type: profiling}]
                        sinks: ['%s']
                        """.formatted(address))
                .dq("measure --format json --at 1970-01-01T00:00:01Z");
    }

    @Test
    void keepsTheConnectorContract() throws Exception {
        ConnectorContract.assertHolds(
                shell, new TypeMatrix.Place("index", false, column -> true, (table, columns, second) -> {
                    for (int row : List.of(0, 1)) {
                        server.call("POST", table + "/_doc?refresh=true", FilePlaces.object(columns, second, row));
                    }
                    return "'elasticsearch+" + server.url + "/" + table + "'";
                }));
    }

    /** The key id is a number, code is a text with a keyword beside it, and title is only an analysed text. */
    @ParameterizedTest
    @ValueSource(strings = {"id", "code", "title", "_id"})
    void settleFindsTheSameDocumentsAgainByAnyKey(String key) throws Exception {
        server.call("PUT", index, "{\"mappings\":{\"properties\":{\"title\":{\"type\":\"text\"}}}}");
        for (int id = 1; id <= 2; id++) {
            server.call(
                    "PUT",
                    index + "/_doc/" + id + "?refresh=true",
                    "{\"id\":%1$s,\"code\":\"A-%1$s\",\"title\":\"B-%1$s\",\"v\":1}".formatted(id));
        }
        Shell.Ran ran = shell.file("s.csv", "_id,id,code,title,v\n1,1,A-1,B-1,1\n2,2,A-2,B-2,2\n")
                .file("dq.yaml", """
                    sources: {s: s.csv, t: {from: '%s', query: 'v:1'}}
                    measures: [{type: accuracy, source: s, target: t, key: [%s], compare: [v], settle: 0s}]
                    """.formatted(address, key))
                .dq("measure --format json");
        assertThat(ran.each("m.matched m.changed m.inFlight")).as(ran.err()).containsExactly("1 1 0");
    }

    private Sink sink() {
        ConfigValue entry = ConfigValue.ofFlag("sink", address, new Variables(Map.of(), Map.of()), new Problems());
        return SinkConfig.open(
                List.of(Sinks.read(entry, shell.folder).orElseThrow()), new KafkaSettings("unused:1", Map.of()));
    }

    private static ResultEnvelope result(int epoch, String sources, String metrics) {
        String json = """
                {"id":"job-%d","job":"job","time":"2026-01-31T08:01:30.123Z","status":"warn",\
                "window":{"start":"2026-01-31T08:00:00Z","end":"2026-01-31T08:01:00Z"},"sources":{%s},\
                "measures":[{"name":"first","metrics":{%s}},{"name":"second","metrics":{"bad":77}}]}\
                """.formatted(epoch, sources, metrics);
        return new ResultEnvelope("job", epoch, Status.WARN, json, "{}", new TreeMap<>());
    }

    private String search(String query) throws Exception {
        server.call("POST", index + "/_refresh", "");
        return server.call("POST", index + "/_search", "{\"query\":" + query + "}");
    }

    private int count(String query) throws Exception {
        return Integer.parseInt(Shell.pick(
                search("{\"query_string\":{\"default_operator\":\"AND\",\"query\":\"" + query + "\"}}"),
                "hits.total.value"));
    }

    @Test
    void theSameIdTwiceIsOneDocument() throws Exception {
        assertThat(measure("{\"id\":1}").exit()).isZero();
        Shell.Ran ran = measure("{\"id\":null}");
        assertThat(ran.exit()).as(ran.err()).isEqualTo(1);
        String found = search("{\"match_all\":{}}");
        assertThat(Shell.pick(found, "hits.total.value hits.hits.0._id")).isEqualTo("1 job \"é\"/1-1000");
        assertThat(found).contains(ran.out().strip());
        assertThat(count("status:fail sources.in.rows:1 measures.metrics.bad:1"))
                .isOne();
    }

    @Test
    void takesResultsThatGuessedTypesWouldBreak() throws Exception {
        assertTakesAnyResult();
    }

    @Test
    void mapsAnIndexThatExists() throws Exception {
        server.call("PUT", index, "");
        assertTakesAnyResult();
    }

    @Test
    void mapsAnIndexThatWasDeletedMeanwhile() throws Exception {
        try (Sink sink = sink()) {
            sink.send(result(1, "", "\"matchedFraction\":1"));
            server.call("DELETE", index, "");
            sink.send(result(2, "", "\"matchedFraction\":1"));
            sink.send(result(3, "", "\"matchedFraction\":0.8"));
        }
        assertThat(count("measures.metrics.matchedFraction:[0.7 TO 0.9]")).isOne();
    }

    private void assertTakesAnyResult() throws Exception {
        String offsets = IntStream.range(0, 1500)
                .mapToObj(partition -> "\"a.topic-" + partition + "\":[0,1]")
                .collect(joining(","));
        List<ResultEnvelope> results = List.of(
                result(1, "\"in\":{\"rows\":5}", """
                        "total":5,"bad":0,"matchedFraction":1,\
                        "columns":{"a":{"min":1,"sum":1,"top":[{"value":"2026-01-31","count":1}]}}\
                        """),
                result(2, "\"in\":{\"rows\":6,\"offsets\":{" + offsets + "}}", """
                        "total":5,"bad":1,"matchedFraction":0.8,\
                        "columns":{"a":{"min":"2026-01-31","sum":99999999999999999999999,"top":[{"value":"x"}]}}\
                        """),
                result(3, "\"b\":{\"rows\":7},\"b.late\":{\"rows\":1},\"a.b\":{\"rows\":1}", """
                        "columns":{"a":1,"a.b":2,"":3,".":4,"x..y":5," ":6},"changedColumns":{"":1}\
                        """),
                result(4, "", "\"total\":\"many\",\"bad\":0.5,\"missing\":99999999999999999999999,\"a\":1,\"a.b\":2"));
        try (Sink sink = sink()) {
            results.forEach(sink::send);
        }
        for (ResultEnvelope result : results) {
            assertThat(server.call("GET", index + "/_source/" + result.id(), ""))
                    .isEqualTo(result.json());
        }
        assertThat(count("job:job status:warn time:[2026-01-31 TO *] window.start:[* TO 2026-02-01]"))
                .isEqualTo(4);
        assertThat(count("measures.metrics.matchedFraction:[0.7 TO 0.9] sources.in.rows:6"))
                .isOne();
        assertThat(count("measures.metrics.bad:0")).isOne();
        assertThat(Shell.pick(search("""
                        {"nested":{"path":"measures","query":{"bool":{"filter":[
                          {"term":{"measures.name":"first"}},{"range":{"measures.metrics.bad":{"gt":0}}}]}}}}
                        """), "hits.total.value hits.hits.0._id")).isEqualTo("1 job-2");
    }

    @Test
    void mapsWhatItCanOfAnIndexWithGuessedTypes() throws Exception {
        server.call(
                "PUT",
                index + "/_doc/job-1",
                result(1, "", "\"matchedFraction\":1").json());
        try (Sink sink = sink()) {
            sink.send(result(2, "\"in\":{\"rows\":5}", "\"total\":5,\"matchedFraction\":0.8,\"columns\":{\"a\":1}"));
            sink.send(result(3, "", "\"columns\":{\"a\":{\"min\":1},\"\":1}"));
        }
        assertThat(count("status:warn")).isEqualTo(3);
        assertThat(count("sources.in.rows:5 measures.metrics.total:5")).isOne();
        assertThat(count("measures.metrics.matchedFraction:0")).isZero();
        assertThat(count("_ignored:measures.metrics.matchedFraction")).isOne();
    }

    @Test
    void aRefusedDocumentEndsWithThreeAndItsReason() throws Exception {
        server.call("PUT", index, "{\"mappings\":{\"properties\":{\"status\":{\"type\":\"integer\"}}}}");
        Shell.Ran ran = measure("{\"id\":1}");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.each("status")).containsExactly("pass");
        assertThat(ran.err())
                .contains("Cannot send the result to " + address, "failed to parse field [status]", "a new index");
    }

    @Test
    void anIndexIsASourceToItsLastPage() throws Exception {
        int count = 4500;
        String documents = IntStream.range(0, count)
                .mapToObj("{\"n\":%d,\"big\":\"9007199254740993\"}\n"::formatted)
                .collect(joining());
        server.call("PUT", index, "{\"settings\":{\"number_of_shards\":2}}");
        server.call("POST", index + "/_bulk?refresh=true", documents.replace("{", "{\"index\":{}}\n{"));
        String rules = """
            sources: {index: {from: '%s', %s}, file: in.jsonl}
            measures:
              - {type: accuracy, source: file, target: index, key: [n]}
              - {type: duplication, source: index, columns: [_id]}
            """;
        shell.file("in.jsonl", documents).file("dq.yaml", rules.formatted(address, ""));
        assertThat(shell.dq("measure --format json").each("status m.matched measures.1.metrics.distinct"))
                .containsExactly("pass 4500 4500");
        shell.file("dq.yaml", rules.formatted(address, "query: 'n:[0 TO 9]'"));
        assertThat(shell.dq("measure --format json").each("m.matched")).containsExactly("10");

        Shell.Ran missing = shell.file(
                        "dq.yaml", rules.formatted(address.replace("//", "//me:hush-word@") + "-not", ""))
                .dq("measure");
        assertThat(missing.exit()).isEqualTo(3);
        assertThat(missing.err()).contains(index + "-not").doesNotContain("hush-word");
    }

    @Test
    void aQuerysObjectUnderTheNameOfACountDoesNotGetTheResultRefused() throws Exception {
        try (Sink sink = sink()) {
            sink.send(result(1, "", "\"age\":{\"min\":1},\"total\":[{\"n\":2}],\"bad.x\":3,\"slow\":4"));
        }
        assertThat(search("{\"term\":{\"measures.metrics.slow\":4}}"))
                .contains("\"_age\":{\"min\":1},\"_total\":[{\"n\":2}],\"_bad.x\":3");
    }
}
