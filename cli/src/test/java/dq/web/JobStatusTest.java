package dq.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dq.config.Variables;
import dq.job.RuleFile;
import dq.project.Project;
import dq.result.Labels;
import dq.result.Result;
import dq.result.Status;
import dq.serve.ServedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobStatusTest {
    private static final Instant OVERDUE = Instant.parse("2026-01-01T00:05:00Z");

    @Test
    void anOldPassDoesNotStandForAStreamWhoseResultsHaveStopped(@TempDir Path folder) throws IOException {
        Path rules = Files.writeString(
                folder.resolve("j.yaml"),
                "{sources: {s: 'kafka:s'}, measures: {type: profiling}, stream: {window: 1m}}");
        ServedJob served = ServedJob.of(Project.read(
                        List.of(rules),
                        RuleFile.Settings.of(new Variables(Map.of(), Map.of())),
                        file -> fail("not Griffin's"),
                        warning -> {})
                .jobs()
                .get(0));
        ServedJob.State state = new ServedJob.State("still trying", null, null, OVERDUE);
        List<Result> passed = List.of(Result.empty("j", Instant.EPOCH, null, null, Labels.NONE));

        assertThat(new JobStatus(served, state, passed, "", OVERDUE).status()).hasValue(Status.PASS);

        JobStatus late = new JobStatus(served, state, passed, "", OVERDUE.plusSeconds(1));
        assertThat(late.status()).hasValue(Status.WARN);
        assertThat(Pages.overview(List.of(late), LabelFilter.parse(""), late.now()))
                .contains("Its next window is overdue.", "still trying");
    }
}
