package dq.project;

import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.job.Job;
import dq.measure.MeasureConfig;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies {@code --select}. A measure runs if any selector matches it. */
public final class Selection {
    private Selection() {}

    /**
     * Returns the jobs that have a selected measure, each with only those measures. A broken job stays, because it may
     * have one, unless every selector is the name of another job.
     *
     * @throws UsageException if a selector matches nothing
     */
    public static List<JobDefinition.Loaded> apply(List<String> selectors, List<JobDefinition.Loaded> all) {
        if (selectors.isEmpty()) {
            return all;
        }
        Set<String> known = new LinkedHashSet<>();
        all.forEach(loaded -> known.addAll(names(loaded.name())));
        boolean onlyJobs = known.containsAll(selectors);
        List<JobDefinition.Loaded> selected = new ArrayList<>();
        for (JobDefinition.Loaded loaded : all) {
            Job job = loaded.job();
            if (job == null) {
                if (!onlyJobs || !Collections.disjoint(names(loaded.name()), selectors)) {
                    selected.add(loaded);
                }
                continue;
            }
            job.checks().forEach(check -> known.addAll(selectorsOf(job, check)));
            List<MeasureConfig> kept = job.checks().stream()
                    .filter(check -> !Collections.disjoint(selectorsOf(job, check), selectors))
                    .toList();
            if (!kept.isEmpty()) {
                selected.add(narrowed(job.only(kept)));
            }
        }
        for (String selector : selectors) {
            if (!known.contains(selector)) {
                throw new UsageException(Stream.concat(
                                all.stream()
                                        .flatMap(loaded -> Stream.ofNullable(loaded.failure()))
                                        .map(RunException::describe),
                                Stream.of("--select " + selector + " matches nothing" + hint(selector, known)))
                        .collect(joining("\n")));
            }
        }
        return selected;
    }

    private static JobDefinition.Loaded narrowed(Job job) {
        return job.partial() && job.stream() != null
                ? new JobDefinition.Loaded(
                        job.name(),
                        null,
                        new UsageException("--select cannot leave out measures of the stream " + job.name()
                                + ", since its checkpoint would pass windows that they have not measured"))
                : JobDefinition.Loaded.of(job);
    }

    /** Suggests a near selector, or else lists those of the same kind. */
    private static String hint(String selector, Set<String> known) {
        return Spelling.suggestion(selector, known)
                .orElseGet(() -> Spelling.hint(
                        selector,
                        known.stream()
                                .filter(other -> kind(other).equals(kind(selector)))
                                .toList()));
    }

    private static String kind(String selector) {
        return selector.matches("(?s)(tag|source|owner):.*") ? selector.substring(0, selector.indexOf(':')) : "";
    }

    private static List<String> selectorsOf(Job job, MeasureConfig check) {
        return Stream.of(
                        names(job.name()).stream(),
                        names(check.name()).stream(),
                        check.labels().tags().stream().map(tag -> "tag:" + tag),
                        Stream.of(check.labels().owner())
                                .filter(owner -> !owner.isEmpty())
                                .map(owner -> "owner:" + owner),
                        check.sources().stream().map(source -> "source:" + source))
                .flatMap(part -> part)
                .toList();
    }

    /** Returns a name and its parts before each dot, so that "keys" selects "keys.orders" and "keys.users". */
    private static List<String> names(String name) {
        return IntStream.rangeClosed(1, name.length())
                .filter(end -> end == name.length() || name.charAt(end) == '.')
                .mapToObj(end -> name.substring(0, end))
                .toList();
    }
}
