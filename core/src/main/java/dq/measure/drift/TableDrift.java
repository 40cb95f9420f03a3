package dq.measure.drift;

import dq.Words;
import dq.result.TimeText;
import dq.stats.Range;
import dq.stats.Timeline;
import dq.value.FieldPaths;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a snapshot with those of earlier runs, or with that of a baseline.
 *
 * @param groups how many snapshots this run compares. Chance is divided among them
 */
record TableDrift(Sensitivity sensitivity, int groups) {
    /** Columns are compared with this many runs. */
    private static final int RUNS = 28;

    /** Returns whether at least half of the latest runs, or of those in the longer term, pass a test. */
    static <T> boolean isUsual(Timeline<T> runs, Predicate<T> test) {
        return Stream.of(Timeline.MIN_LENGTH, RUNS)
                .map(count -> runs.sinceAccepted().latest(count).values())
                .anyMatch(some -> 2 * some.stream().filter(test).count() >= some.size());
    }

    Range expectedRows(Timeline<Snapshot> past) {
        return Range.expected(
                past.map(run -> Optional.of(BigDecimal.valueOf(run.rows()))), true, sensitivity.chance / 10 / groups);
    }

    List<Finding> sinceEarlierRuns(Snapshot now, Timeline<Snapshot> past) {
        List<Finding> findings = new ArrayList<>();
        Range expected = expectedRows(past);
        BigDecimal rows = BigDecimal.valueOf(now.rows());
        if (!expected.contains(rows)) {
            findings.add(new Finding(
                    Finding.Kind.VOLUME,
                    null,
                    Words.count(now.rows(), "row") + ", expected " + expected.describe(rows),
                    List.of()));
        }
        Timeline<Snapshot> filled = past.map(run -> Optional.of(run).filter(some -> some.rows() > 0));
        if (now.rows() == 0 || filled.size() < Timeline.MIN_LENGTH) {
            return findings;
        }
        repeated(now, filled).ifPresent(findings::add);
        List<Finding> ofColumns = new ArrayList<>(columns(now, filled.latest(RUNS), "usually"));
        // What changes at this hour of every day has not drifted.
        Timeline<Snapshot> daily = filled.sameTimeOfDay();
        if (!ofColumns.isEmpty() && daily.size() > 0) {
            Set<@Nullable String> unusual = columns(now, daily.latest(RUNS), "usually").stream()
                    .map(Finding::column)
                    .collect(Collectors.toSet());
            ofColumns.removeIf(finding -> !unusual.contains(finding.column()));
        }
        findings.addAll(ofColumns);
        return findings;
    }

    List<Finding> fromBaseline(Snapshot now, Snapshot baseline) {
        return now.rows() == 0
                ? List.of()
                : columns(
                        now,
                        new Timeline<>(0, ZoneOffset.UTC, List.of(new Timeline.Entry<>(0, baseline, false))),
                        "in the baseline");
    }

    /** Reports content that came before, unless this source often stays as it is. */
    private static Optional<Finding> repeated(Snapshot now, Timeline<Snapshot> past) {
        Function<Snapshot, String> content = run -> run.rows() + " " + run.content();
        List<String> earlier = past.values().stream().map(content).toList();
        long repeats = IntStream.range(0, Math.min(RUNS, earlier.size()))
                .filter(i -> earlier.lastIndexOf(earlier.get(i)) > i)
                .count();
        int same = earlier.indexOf(content.apply(now));
        if (same < 0 || repeats >= 3 || past.entries().get(same).accepted()) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Finding.Kind.REPEATED,
                null,
                "the same rows as in the run of "
                        + TimeText.local(past.entries().get(same).epoch(), past.zone()),
                List.of()));
    }

    private List<Finding> columns(Snapshot now, Timeline<Snapshot> past, String usually) {
        List<String> names = Stream.concat(Stream.of(now), past.values().stream())
                .flatMap(run -> run.columns().keySet().stream())
                .distinct()
                .toList();
        ShareTest test = new ShareTest(
                sensitivity.effect,
                sensitivity.chance / groups / Math.max(1, now.columns().size()) / ColumnDrift.TESTS);
        List<Finding> findings = new ArrayList<>();
        for (String name : names) {
            // An object that came or went has taken its fields along.
            if (findings.stream()
                    .anyMatch(found -> found.kind() == Finding.Kind.SCHEMA
                            && !now.column(name).map(ColumnSummary::declared).orElse(false)
                            && FieldPaths.encloses(String.valueOf(found.column()), name))) {
                continue;
            }
            Optional<ColumnSummary> own = now.column(name);
            Timeline<ColumnSummary> earlier = past.map(run -> run.column(name));
            if (!isUsual(past, run -> run.column(name).isPresent() == own.isPresent())) {
                // A field that few records have may be absent from a run by chance.
                Function<Snapshot, ShareTest.Share> present = run -> run.column(name)
                        .map(column -> ShareTest.Share.of(column.present(), column.rows()))
                        .orElse(new ShareTest.Share(0, run.rows()));
                if (own.orElseGet(() -> earlier.values().get(0)).declared()
                        || test.moved(present.apply(now), past.map(present.andThen(Optional::of)), 0)
                                .isPresent()) {
                    findings.add(new Finding(
                            Finding.Kind.SCHEMA, name, own.isPresent() ? "is a new column" : "is gone", List.of()));
                }
            } else if (own.isPresent() && earlier.size() >= Math.min(past.size(), Timeline.MIN_LENGTH)) {
                findings.addAll(new ColumnDrift(name, own.get(), earlier, test, usually).findings());
            }
        }
        return findings;
    }
}
