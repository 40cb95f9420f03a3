package dq.measure.drift;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.Thresholds;
import dq.config.YamlText;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Summary;
import dq.result.Verdict;
import dq.stats.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the drift in one batch or window, as a whole and in each group. */
final class BoundDrift implements BoundMeasure {
    private static final int MAX_LINES = 20;

    /** The key of the whole table's snapshot. That of a group is its values, as in "shop=a". */
    private static final String WHOLE = "";

    record Side(Summarizer summarizer, Grouping by) {}

    private final String name;
    private final MeasureContext context;
    private final Sensitivity sensitivity;
    private final List<ColumnRef> by;
    private final Side own;
    private final @Nullable Side baseline;
    private final Map<Group, Metrics> metrics = new HashMap<>();
    private final Metrics kept = new Metrics();
    private final List<String> lines = new ArrayList<>();
    private Verdict expected = Verdict.PASS;

    BoundDrift(
            String name,
            MeasureContext context,
            Sensitivity sensitivity,
            List<ColumnRef> by,
            Side own,
            @Nullable Side baseline) {
        this.name = name;
        this.context = context;
        this.sensitivity = sensitivity;
        this.by = by;
        this.own = own;
        this.baseline = baseline;
    }

    @Override
    public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
        return () -> {
            if (metrics.isEmpty()) {
                compare();
            }
            Map<Group, Metrics> asked = new HashMap<>(metrics);
            asked.keySet().removeIf(group -> group.equals(Group.WHOLE) != grouping.isWhole());
            return asked;
        };
    }

    private Map<Group, Snapshot> snapshots(Side side) {
        Map<Group, Snapshot> all = new HashMap<>(side.summarizer.snapshots(Grouping.NONE));
        if (!side.by.isWhole()) {
            all.putAll(side.summarizer.snapshots(side.by));
        }
        all.replaceAll((group, snapshot) -> snapshot.masked(context.mask));
        return all;
    }

    private String key(Group group) {
        return IntStream.range(0, group.labels.size())
                .mapToObj(i -> by.get(i).name() + "="
                        + (group.labels.get(i) == null
                                ? "null"
                                : YamlText.key(requireNonNull(
                                        context.mask.value(by.get(i).name(), group.labels.get(i))))))
                .collect(joining(" "));
    }

    private void compare() {
        Map<Group, Snapshot> now = snapshots(own);
        Map<String, List<Finding>> found =
                baseline == null ? sinceEarlierRuns(now) : fromBaseline(now, snapshots(baseline));
        now.forEach((group, snapshot) -> metrics.put(group, metrics(snapshot, found.get(key(group)))));
        new TreeMap<>(found)
                .forEach((key, findings) -> findings.forEach(
                        finding -> lines.add((key.isEmpty() ? "" : "for " + key + ", ") + finding.line())));
    }

    private Map<String, List<Finding>> fromBaseline(Map<Group, Snapshot> now, Map<Group, Snapshot> other) {
        TableDrift drift = new TableDrift(sensitivity, now.size());
        Map<String, List<Finding>> found = new HashMap<>();
        now.forEach((group, snapshot) -> Optional.ofNullable(other.get(group))
                .ifPresent(base -> found.put(key(group), drift.fromBaseline(snapshot, base))));
        return found;
    }

    /** Returns the findings of the whole table and of each group that has enough history. */
    private Map<String, List<Finding>> sinceEarlierRuns(Map<Group, Snapshot> now) {
        Timeline<Metrics> earlier = context.earlierRuns.snapshots(name);
        TableDrift drift = new TableDrift(sensitivity, now.size());
        Map<String, Snapshot> current = new TreeMap<>();
        now.forEach((group, snapshot) -> current.put(key(group), snapshot));
        current.forEach((key, snapshot) -> kept.put(key, snapshot.json()));
        Map<String, List<Finding>> found = new TreeMap<>();
        Stream.concat(
                        current.keySet().stream(),
                        earlier.values().stream()
                                .limit(Timeline.MIN_LENGTH)
                                .flatMap(run -> run.entries().keySet().stream()))
                .distinct()
                .sorted()
                .forEach(key -> {
                    // A group has no rows in a run that lacks it, from the time when it was first seen.
                    int since = 1
                            + IntStream.range(0, earlier.size())
                                    .filter(i -> earlier.entries()
                                            .get(i)
                                            .value()
                                            .entries()
                                            .containsKey(key))
                                    .max()
                                    .orElse(-1);
                    Timeline<Snapshot> past = earlier.latest(since)
                            .map(run ->
                                    Optional.of(Snapshot.read(run.nested(key)).masked(context.mask)));
                    if (past.size() < Timeline.MIN_LENGTH) {
                        return;
                    }
                    List<Finding> findings = drift.sinceEarlierRuns(current.getOrDefault(key, Snapshot.EMPTY), past);
                    if (key.equals(WHOLE)) {
                        expected = Verdict.expecting("total", drift.expectedRows(past));
                    }
                    if (current.containsKey(key)) {
                        found.put(key, new ArrayList<>(findings));
                    } else if (!by.isEmpty()) {
                        findings.forEach(gone -> requireNonNull(found.get(WHOLE))
                                .add(new Finding(gone.kind(), null, key + " has " + gone.detail(), List.of())));
                    }
                });
        if (!found.containsKey(WHOLE)) {
            context.warnings.accept(
                    name + ": holds off until the history has " + Timeline.MIN_LENGTH + " earlier runs");
        }
        return found;
    }

    /** Builds the metrics. Without findings, there was nothing to compare with. */
    private static Metrics metrics(Snapshot snapshot, @Nullable List<Finding> compared) {
        List<Finding> findings = requireNonNullElse(compared, List.of());
        Metrics all = new Metrics()
                .put("total", snapshot.rows())
                .put("drifted", findings.size())
                .put("learning", new Metric.Flag(compared == null));
        for (Finding.Kind kind : Finding.Kind.values()) {
            all.put(
                    kind.label(),
                    findings.stream().filter(finding -> finding.kind() == kind).count());
        }
        Metrics columns = new Metrics();
        snapshot.columns().keySet().forEach(column -> columns.put(column, 0));
        findings.stream()
                .flatMap(finding -> Stream.ofNullable(finding.column()))
                .forEach(column -> columns.put(column, columns.count(column) + 1));
        return all.put("columns", columns)
                .put(
                        "findings",
                        new Metric.Series(findings.stream().map(Finding::json).toList()));
    }

    @Override
    public Summary summary(Metrics whole) {
        List<String> kinds = Finding.in(whole).stream()
                .map(finding -> finding.kind().label())
                .distinct()
                .toList();
        if (!lines.isEmpty()) {
            return new Summary(Words.count(lines.size(), "finding"), kinds);
        }
        return new Metric.Flag(true).equals(whole.entries().get("learning"))
                ? new Summary("learning", List.of("too few earlier runs to compare with"))
                : new Summary(
                        "no drift",
                        List.of(Words.count(whole.nested("columns").entries().size(), "column")));
    }

    @Override
    public List<String> preview(Thresholds thresholds) {
        return lines.size() <= MAX_LINES
                ? lines
                : SqlLists.concat(
                        lines.subList(0, MAX_LINES),
                        List.of("… " + Words.number(lines.size() - MAX_LINES) + " more; --format json has them all"));
    }

    @Override
    public Verdict caveats() {
        return expected;
    }

    @Override
    public Metrics snapshot() {
        return kept;
    }

    @Override
    public boolean yieldsRecords() {
        return false;
    }
}
