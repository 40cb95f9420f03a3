package dq.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Json;
import dq.ScratchFolder;
import dq.UsageException;
import dq.Workspace;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.load.SourceLoader;
import dq.measure.Carryover;
import dq.measure.EarlierRuns;
import dq.measure.MeasureRunner;
import dq.measure.Rereader;
import dq.result.Status;
import dq.result.mask.Mask;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** For {@code bench/fuzz}: any SQL is refused with a message, or becomes SQL that DuckDB can parse and bind. */
public final class SqlFuzz {
    private static final Workspace WORK = new Workspace().file("t.jsonl", """
            {"id":1,"g":"a","s":"a,b","u":",","x":"12","i":7,"j":2,"b":9000000000,"d":2.5,"m":"12.35","f":true,\
            "day":"2024-01-31","ts":"2024-01-31T08:09:10Z","w":"2024-01-31 08:09:10","js":"{}","xs":[4],"o":{"k":"v"}}
            """);
    private static final ScratchFolder SCRATCH = ScratchFolder.create();
    private static final DuckDb DATABASE = new DuckDb(SCRATCH, OptionalLong.of(1 << 28));
    private static final Table TABLE = load();

    private SqlFuzz() {}

    private static Job job(String query) {
        return WORK.job("""
                sources: {t: {from: t.jsonl, types: {i: int, j: int, m: "decimal(10,2)", day: date, ts: timestamp}}}
                measures: [%s]""".formatted(Json.objectOf(List.of("type", "query"), new String[] {"sql", query})));
    }

    private static Table load() {
        Job job = job("select * from t");
        ScanRequest request = job.sources()
                .get(0)
                .request(
                        job.projections().get("t"),
                        new ReadContext(
                                InputStream.nullInputStream(),
                                new KafkaSettings("127.0.0.1:1", Map.of()),
                                Progress.NONE),
                        Workspace.NOW,
                        null,
                        warning -> {});
        return SourceLoader.load(
                        request,
                        request.source().splits(request),
                        DATABASE,
                        new SourceLoader.Outputs(SCRATCH, record -> {}))
                .binder()
                .get();
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        String sql = new String(bytes, UTF_8);
        try (Catalog catalog = new Catalog(
                DATABASE, new DuckDbTranslator(DATABASE, Workspace.NOW, new InferredTypes(Map.of()), warning -> {}))) {
            Job job = job(sql.matches("(?is)(select|with).*") ? sql : "select " + sql + " from t");
            catalog.add(
                    TABLE, job.sources().get(0).transforms(), job.projections().get("t"));
            MeasureRunner.Outcome outcome = new MeasureRunner(
                            DATABASE,
                            Workspace.NOW,
                            Status.FAIL,
                            Carryover.none(),
                            Rereader.NONE,
                            EarlierRuns.NONE,
                            false,
                            0,
                            (measure, status) -> false,
                            null,
                            Mask.NONE,
                            warning -> {})
                    .run(job.checks(), catalog);
            if (outcome.mistakes().isEmpty()) {
                assertThat(outcome.measures().get(0).verdict().reasons().toString())
                        .doesNotContain("syntax error", "No function matches", "Referenced column", "INTERNAL");
            }
        } catch (UsageException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
