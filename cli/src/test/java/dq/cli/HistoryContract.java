package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Tasks;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.result.Result;
import dq.result.StoredResult;
import dq.sink.ResultEnvelope;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** What a history does in every database. */
abstract class HistoryContract extends InShell {
    /** The address of an empty history. */
    abstract String address() throws Exception;

    private static ResultEnvelope parcel(String job, long epoch, String reason) {
        Result result = Result.unfinished(job, Instant.ofEpochMilli(epoch), null, reason);
        return ResultEnvelope.of(result, StoredResult.NO_DETAILS, new TreeMap<>());
    }

    @Test
    void aSliceThatIsRunAgainIsReplacedAndOldOnesGo() throws Exception {
        shell.environment.put("H", address());
        shell.file("dq.yaml", """
                name: "o'r;ders 🍎"
                sources: {s: s.csv}
                measures: [{type: completeness}]
                schedule: {cron: 0 6 * * *, slice: {begin: -1d, length: 1d}}
                history: {to: "${H}", retain: 2d}
                """);
        assertThat(shell.dq("history").err())
                .contains("has no results of o'r;ders 🍎 yet")
                .doesNotContain(Database.PASSWORD);
        shell.file("s.csv", "id,v\n1,🍎\n,\0\n");
        String first =
                shell.dq("measure --format json --at 2026-01-02T06:00:00Z").out();
        assertThat(shell.dq("history --format json").out()).isEqualTo(first).contains("\"fail\"");
        shell.file("s.csv", "id,v\n1,a\n");
        shell.dq("measure --at 2026-01-03T06:00:00Z");
        shell.dq("measure --at 2026-01-02T09:00:00Z");
        assertThat(shell.dq("history --format json").each("slice.start status"))
                .containsExactly("2026-01-01T00:00:00Z pass", "2026-01-02T00:00:00Z pass");
        shell.dq("measure --at 2026-01-05T06:00:00Z");
        assertThat(shell.dq("history --format json").each("slice.start"))
                .containsExactly("2026-01-02T00:00:00Z", "2026-01-04T00:00:00Z");
    }

    @Test
    void jobsThatStartTogetherAllWriteWhileOthersRead() throws Exception {
        History history =
                HistoryConfig.at(HistoryConfig.address(address(), shell.folder)).open();
        List<String> jobs = List.of("A", "a", "b", "ä");
        String large = "x".repeat(70_000);
        jobs.stream()
                .map(job -> Tasks.start("writer", () -> {
                    for (int epoch = 1; epoch <= 5; epoch++) {
                        history.send(parcel(job, epoch, large));
                        assertThat(history.results(job, Long.MAX_VALUE, 99)).hasSize(epoch);
                    }
                    return job;
                }))
                .toList()
                .forEach(Tasks::await);
        assertThat(history.jobs()).isEqualTo(jobs);
        assertThat(history.find("a", 3)
                        .orElseThrow()
                        .measures()
                        .get(0)
                        .verdict()
                        .reasons())
                .containsExactly(large);
    }
}
