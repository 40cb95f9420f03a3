package dq.griffin;

import static dq.Workspace.parse;
import static dq.Workspace.pick;
import static dq.griffin.GriffinFiles.quoted;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import dq.Outcome;
import dq.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code measures} dialect. */
class GriffinMeasuresTest extends InWorkspace {
    private static final String PAIR = "id int; v string";
    private static final String OUT = "out: [{type: metric}, {type: record}]";

    private final GriffinFiles griffin = new GriffinFiles(work.folder());

    /** Runs one measure on the source s, and returns its metrics as NAME=VALUE. */
    private String counts(String sources, String type, String config) throws IOException {
        return Pattern.compile("\"metric_name\":\"(\\w+)\",\"metric_value\":\"(\\d+)\"")
                .matcher(metrics(sources, type, config))
                .results()
                .map(metric -> metric.group(1) + "=" + metric.group(2))
                .collect(joining(" "));
    }

    private String metrics(String sources, String type, String config) throws IOException {
        griffin.job(
                sources,
                "measures: [{name: m, type: %s, data.source: s, config: {%s}, %s}]".formatted(type, config, OUT));
        griffin.run();
        return Files.readString(latest().resolve("_METRICS"));
    }

    private Path latest() throws IOException {
        List<Path> folders = griffin.folders("out/j");
        return folders.get(folders.size() - 1);
    }

    private List<String> recorded(String paths) throws IOException {
        return Files.readAllLines(latest().resolve("m")).stream()
                .map(line -> pick(parse(line), paths))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a null is inaccurate        | id int; v string    | 1,a/2,~/3,""      | 1,a/2,~/3,~ | 1
            an empty key needs its like | id int; v string    | 1,""/2,""         | 1,""        | 1
            strings are verbatim        | id int; v string    | 1,2.0/2,x/3,y     | 1,2/2,X/3,y | 1
            no row is multiplied        | id int; v string    | 1,a/1,a           | 1,a/1,a/1,a | 2
            other types are strings     | id string; v string | 1,a/2,b/~,c       | 01,a/2,b/~,c | 1
            """)
    void accuracyHasGriffinsMeaning(String meaning, String schema, String source, String target, int accurate)
            throws IOException {
        int total = source.split("/", -1).length;
        String sources = griffin.csv("s", PAIR, source) + ", " + griffin.csv("t", schema.replace("v ", "w "), target);
        assertThat(counts(
                        sources,
                        "accuracy",
                        "ref.source: t, expr: [{source.col: id, ref.col: id}, {source.col: v, ref.col: w}]"))
                .as(meaning)
                .isEqualTo("total=%d accurate=%d inaccurate=%d".formatted(total, accurate, total - accurate));
    }

    @Test
    void aCompleteRowMeetsTheExpression() throws IOException {
        assertThat(counts(
                        griffin.csv("s", PAIR, "1,a/2,b/3,c/4,~/5,\"\""), "Completeness", "expr: " + quoted("v <> ''")))
                .isEqualTo("total=5 complete=3 incomplete=2");
        assertThat(recorded("id v __status")).containsExactly("4 (absent) bad", "5  bad");
    }

    @ParameterizedTest
    @CsvSource({"duplicate, a a", "unique, b", "non_unique, a", "distinct, a b"})
    void duplicationLeavesNullsOutAndRecordsWhatTheDefinitionSays(String definition, String records)
            throws IOException {
        assertThat(counts(
                        griffin.csv("s", PAIR, "1,a/2,a/3,a/4,b/5,~/6,~"),
                        "duplication",
                        "expr: v, bad.record.definition: " + definition))
                .isEqualTo("total=6 duplicate=2 unique=1 non_unique=1 distinct=2");
        assertThat(recorded("v")).containsExactlyInAnyOrder(records.split(" ", -1));
    }

    @Test
    void aValueConformsIfSparkCanCastIt() throws IOException {
        assertThat(counts(
                        griffin.csv("s", PAIR, "1,12/2,12.5/3,~/4,twelve/5,2147483648"),
                        "schemaConformance",
                        "expr: [{source.col: v, type: int}]"))
                .isEqualTo("total=5 complete=2 incomplete=3");
    }

    @Test
    void sparkSqlCountsTheRowsOfItsQuery() throws IOException {
        assertThat(
                        counts(
                                griffin.csv("s", PAIR, "1,a/2,a/3,b/~,c"),
                                "sparkSQL",
                                "expr: 'SELECT v, sum(id) AS n, count(*) AS c FROM s GROUP BY v', bad.record.definition: n > c + 1"))
                .isEqualTo("total=3 complete=2 incomplete=1");
        assertThat(recorded("v n")).containsExactly("b 3");
    }

    @Test
    void aProfileHasStringsAndNoValueForWhatIsUndefined() throws IOException {
        String source =
                griffin.csv("s", "n int; x double; v string; none int", "1,0.5,ab,~/2,2,\"\",~/2,~,é,~/11,~,~,~");
        assertThat(pick(
                                parse(metrics(source, "profiling", "round.scale: 2, approx.distinct.count: false")),
                                "metrics.0.n metrics.1.x.max metrics.2.v.avg_col_len metrics.2.v.min metrics.3.none.avg metrics.4")
                        .replace('"', '\''))
                .isEqualTo("{'data_type':'int','total':'4','min_col_len':'1','max_col_len':'2','avg_col_len':'1.25',"
                        + "'min':'1','max':'11','avg':'4.0','std_dev':'4.69','variance':'22.0','kurtosis':'-0.69',"
                        + "'distinct_count':'3','null_count':'0'} 2.0 1.0 null null (absent)");
    }

    @Test
    void kurtosisHoldsFarFromZeroAndIsUndefinedForAConstant() throws IOException {
        String source = griffin.csv("s", "n bigint; x double", "1700000000001,0.1/1700000000002,0.1/1700000000003,0.1");
        assertThat(pick(parse(metrics(source, "profiling", "")), "metrics.0.n.kurtosis metrics.1.x.kurtosis"))
                .isEqualTo("-1.5 null");
    }

    @Test
    void aProfileWithoutASchemaSeesStrings() throws IOException {
        work.file("s.csv", "n,v\n1,a\n1.0,\n");
        String source =
                "{name: s, connector: {type: file, config: {format: csv, paths: [s.csv], options: {header: true}}}}";
        assertThat(
                        pick(
                                parse(metrics(source, "profiling", "")),
                                "metrics.0.n.data_type metrics.0.n.approx_distinct_count metrics.0.n.max metrics.1.v.null_count"))
                .isEqualTo("string 2 null 1");
    }

    @Test
    void eachMeasureHasAFolderAndADocumentOfItsOwn() throws IOException {
        griffin.job(griffin.csv("s", PAIR, "1,a"), """
                measures:
                  - {name: first, type: completeness, data.source: s, config: {expr: id > 0}, out: [{type: metric}]}
                  - {name: second, type: DUPLICATION, data.source: s, config: {bad.record.definition: duplicate}, out: [{type: metric}]}""");
        Outcome outcome = GriffinFiles.run(griffin.translate("dq.yaml", "env.yaml", null), Instant.ofEpochSecond(5));
        assertThat(outcome.finished().status()).isEqualTo(Status.PASS);
        assertThat(work.read("out/j/5000/_METRICS"))
                .startsWith(
                        "{\"job_name\":\"j\",\"tmst\":5000,\"applicationId\":\"dq-5000\",\"measure_name\":\"first\","
                                + "\"measure_type\":\"Completeness\",\"data_source\":\"s\",\"metrics\":[");
        assertThat(pick(parse(work.read("out/j/5001/_METRICS")), "tmst measure_name"))
                .isEqualTo("5001 second");
    }
}
