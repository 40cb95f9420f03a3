package dq.web;

import static java.util.stream.Collectors.joining;

import dq.http.Endpoint;
import dq.measure.MeasureConfig;
import dq.result.Labels;
import dq.result.MeasureResult;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The owners and tags in a request's query, which narrow the list of jobs. An empty list allows any. */
record LabelFilter(List<String> owners, List<String> tags) {
    static LabelFilter parse(@Nullable String query) {
        return new LabelFilter(QueryString.values(query, "owner"), QueryString.values(query, "tag"));
    }

    /** Returns the labels that a job's results can have: the job's own, and each measure's. */
    static Stream<Labels> labelsOf(JobStatus status) {
        return status.served().job().stream()
                .flatMap(job -> Stream.concat(
                        Stream.of(job.labels()), job.checks().stream().map(MeasureConfig::labels)));
    }

    /**
     * Returns the jobs that match, each with the status of only its matching measures. A job whose file is invalid
     * stays, since nobody can tell whose it is.
     */
    List<JobStatus> apply(List<JobStatus> all) {
        return all.stream()
                .filter(status -> status.served().job().isEmpty()
                        || labelsOf(status).anyMatch(labels -> labels.matches(owners, tags)))
                .map(status -> status.with(status.results().stream()
                        .map(result -> result.only(measure -> matches(status, measure)))
                        .toList()))
                .toList();
    }

    /** Goes by the measure's labels as they are today. An error outside any measure concerns everyone. */
    private boolean matches(JobStatus status, MeasureResult measure) {
        return status.served().job().stream()
                .flatMap(job -> job.checks().stream())
                .filter(check -> check.name().equals(measure.name()))
                .allMatch(check -> check.labels().matches(owners, tags));
    }

    /** Returns a relative link to the same page with this filter. */
    String link() {
        return Stream.concat(
                        owners.stream().map(owner -> "owner=" + Endpoint.encoded(owner)),
                        tags.stream().map(tag -> "tag=" + Endpoint.encoded(tag)))
                .collect(joining("&", "?", ""));
    }
}
