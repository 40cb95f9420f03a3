package dq.history;

import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import dq.Outcome;
import dq.Tasks;
import dq.Workspace;
import dq.connector.jdbc.Database;
import dq.result.Labels;
import dq.result.Result;
import dq.result.StoredResult;
import dq.sink.ResultEnvelope;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a history does in every database. */
@Timeout(240)
abstract class HistoryContract extends InWorkspace {
    /** The address of an empty history. */
    abstract String address() throws Exception;

    final HistoryConfig config(String address) {
        return HistoryConfig.at(HistoryConfig.address(address, work.folder()));
    }

    /** For each stored result of the job, the earliest first, the texts at those paths. */
    static List<String> each(History history, String job, String paths) {
        return history.jsonAfter(job, Long.MIN_VALUE, 99).stream()
                .map(json -> Workspace.pick(Workspace.parse(json), paths))
                .toList();
    }

    private static ResultEnvelope envelope(String job, long epoch, String reason) {
        Result result = Result.empty(job, Instant.ofEpochMilli(epoch), null, null, Labels.NONE)
                .failedBy(reason);
        return ResultEnvelope.of(result, StoredResult.NO_DETAILS, new TreeMap<>());
    }

    @Test
    void aSliceThatIsRunAgainIsReplacedAndOldOnesGo() throws Exception {
        String address = address();
        String job = "o'r;ders 🍎";
        String rules = """
                name: "%s"
                sources: {s: s.csv}
                measures: [{type: completeness}]
                schedule: {cron: 0 6 * * *, slice: {begin: -1d, length: 1d}}
                history: {to: "%s", retain: 2d}
                """.formatted(job, address);
        History history = config(address).open();
        assertThat(history.json(job, Long.MAX_VALUE, 1)).isEmpty();
        assertThat(history.jobs()).isEmpty();
        assertThat(config(address).toString()).doesNotContain(Database.PASSWORD);
        work.file("s.csv", "id,v\n1,🍎\n,\0\n");
        String first =
                Outcome.of(work, rules, Instant.parse("2026-01-02T06:00:00Z")).json();
        assertThat(first).contains("\"fail\"");
        assertThat(history.jsonAfter(job, Long.MIN_VALUE, 99)).containsExactly(first);
        work.file("s.csv", "id,v\n1,a\n");
        Outcome.of(work, rules, Instant.parse("2026-01-03T06:00:00Z")).finished();
        Outcome.of(work, rules, Instant.parse("2026-01-02T09:00:00Z")).finished();
        assertThat(each(history, job, "slice.start status"))
                .containsExactly("2026-01-01T00:00:00Z pass", "2026-01-02T00:00:00Z pass");
        Outcome.of(work, rules, Instant.parse("2026-01-05T06:00:00Z")).finished();
        assertThat(each(history, job, "slice.start")).containsExactly("2026-01-02T00:00:00Z", "2026-01-04T00:00:00Z");
    }

    @Test
    void keepsWhichResultsWereAccepted() throws Exception {
        History history = config(address()).open();
        assertThat(history.accepted("j")).isEmpty();
        history.send(envelope("j", 5, "why"));
        history.accept("j", 5);
        history.accept("j", 5);
        assertThat(history.accepted("j")).containsExactly(5L);
        assertThat(history.accepted("J")).isEmpty();
    }

    @Test
    void jobsThatStartTogetherAllWriteWhileOthersRead() throws Exception {
        History history = config(address()).open();
        List<String> jobs = List.of("A", "a", "b", "ä");
        String large = "x".repeat(70_000);
        jobs.stream()
                .map(job -> Tasks.start("writer", () -> {
                    for (int epoch = 1; epoch <= 5; epoch++) {
                        history.send(envelope(job, epoch, large));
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
