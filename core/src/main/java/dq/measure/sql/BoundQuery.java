package dq.measure.sql;

import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.Threshold;
import dq.config.Thresholds;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.SqlLists;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.result.mask.Mask;
import dq.sql.Translator;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a query's result into metrics. A single row gives a metric per column; otherwise {@code rows} lists them. */
final class BoundQuery implements BoundMeasure {
    static final int MAX_ROWS = 100_000;

    private static final String ROWS = "rows";
    private static final int MAX_REASONS = 5;

    private static final int PREVIEW_ROWS = 10;
    private static final int PREVIEW_COLUMNS = 12;

    private final Translator.Answer answer;

    private final Mask mask;

    BoundQuery(Translator.Answer answer, Mask mask) {
        this.mask = mask;
        this.answer = answer;
        if (answer.rows().size() > MAX_ROWS) {
            throw new RunException("the query gives more than " + Words.number(MAX_ROWS)
                    + " rows; add a LIMIT, or say which are wrong with bad");
        }
    }

    @Override
    public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
        List<Metrics> rows = answer.rows();
        return () -> Map.of(
                Group.WHOLE,
                rows.size() == 1 ? rows.get(0) : new Metrics().put(ROWS, new Metric.Series(List.copyOf(rows))));
    }

    @Override
    public Metrics masked(Metrics metrics) {
        return answer.rows().size() == 1
                ? maskedRow(metrics)
                : new Metrics()
                        .put(
                                ROWS,
                                new Metric.Series(answer.rows().stream()
                                        .<Metric>map(this::maskedRow)
                                        .toList()));
    }

    private Metrics maskedRow(Metrics row) {
        Metrics masked = new Metrics();
        row.entries().forEach((name, value) -> masked.put(name, mask.value(name, value)));
        return masked;
    }

    @Override
    public Summary summary(Metrics metrics) {
        if (answer.rows().size() != 1 || metrics.entries().isEmpty()) {
            return Summary.of(Words.count(answer.rows().size(), "row"));
        }
        List<String> values = metrics.entries().entrySet().stream()
                .map(entry -> entry.getKey() + " " + shown(entry.getValue()))
                .toList();
        return new Summary(values.get(0), values.subList(1, values.size()));
    }

    private static String shown(Metric value) {
        if (value instanceof Metric.Series series) {
            return "(" + Words.count(series.items().size(), "item") + ")";
        } else if (value instanceof Metrics members) {
            return "(" + Words.count(members.entries().size(), "field") + ")";
        } else if (value instanceof Metric.Flag flag) {
            return Boolean.toString(flag.value());
        }
        return Words.bare(value instanceof Metric.Undefined ? null : value.toString());
    }

    /** Returns the first rows, starting with those that break a threshold. A single row is left to the summary. */
    @Override
    public List<String> preview(Thresholds thresholds) {
        int size = answer.rows().size();
        if (size < 2) {
            return List.of();
        }
        Map<Status, List<Metrics>> byStatus = answer.rows().stream()
                .collect(Collectors.groupingBy(row -> verdictOf(row, thresholds).status()));
        Stream<String> rows = Stream.of(Status.FAIL, Status.WARN, Status.PASS)
                .flatMap(status -> byStatus.getOrDefault(status, List.of()).stream())
                .limit(PREVIEW_ROWS)
                .map(row -> maskedRow(row).entries().entrySet().stream()
                        .limit(PREVIEW_COLUMNS)
                        .map(cell -> cell.getKey() + "=" + shown(cell.getValue()))
                        .collect(joining(" ")));
        return Stream.concat(
                        rows,
                        Stream.of("… " + Words.number(size - PREVIEW_ROWS) + " more; --format json has them all")
                                .filter(more -> size > PREVIEW_ROWS))
                .toList();
    }

    private Verdict verdictOf(Metrics row, Thresholds thresholds) {
        Metrics judged = judged(row);
        return thresholds.judge(judged, judged.count("total"));
    }

    @Override
    public boolean yieldsRecords() {
        return false;
    }

    @Override
    public long badRecordCount(Metrics metrics) {
        return 0;
    }

    /** Returns the worst verdict of any row, so a threshold on a column fires if any row breaks it. */
    @Override
    public Verdict verdict(Metrics metrics, Thresholds thresholds) {
        thresholds.given().forEach(this::requireCheckable);
        List<Verdict> verdicts = (answer.rows().isEmpty() ? List.of(new Metrics()) : answer.rows())
                .stream().map(row -> verdictOf(row, thresholds)).toList();
        Status worst = verdicts.stream()
                .map(Verdict::status)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new Verdict(
                worst,
                verdicts.stream()
                        .filter(verdict -> verdict.status() == worst)
                        .flatMap(verdict -> verdict.reasons().stream())
                        .distinct()
                        .limit(MAX_REASONS)
                        .toList());
    }

    /** Rejects a threshold that could never fire on this result, since the measure would then always pass. */
    private void requireCheckable(Threshold threshold) {
        String metric = threshold.metric();
        List<String> known = SqlLists.concat(answer.columns(), List.of(ROWS));
        // SELECT * on a source without records gives no columns, so the name cannot be checked.
        if (!answer.columns().isEmpty()
                && known.stream().noneMatch(name -> Spelling.fold(name).equals(Spelling.fold(metric)))) {
            throw new UsageException(threshold
                    .location()
                    .says("the query gives no column " + Words.quoted(metric) + Spelling.hint(metric, known)));
        }
        if (threshold.unit() == Threshold.Unit.PERCENT && !answer.columns().contains("total")) {
            throw new UsageException(threshold
                    .location()
                    .says("a percentage is of total, so the query must give a column of that name"));
        }
        if (answer.rows().stream()
                .flatMap(row -> row.find(metric).stream())
                .anyMatch(value -> value instanceof Metric.Series || value instanceof Metrics)) {
            throw new UsageException(
                    threshold.location().says(metric + " is not a number; select its size, or one of its fields"));
        }
    }

    /** Returns a row as thresholds see it: true becomes 1, and the row count is added as the column "rows". */
    private Metrics judged(Metrics row) {
        Metrics judged = new Metrics();
        row.entries()
                .forEach((name, value) ->
                        judged.put(name, value instanceof Metric.Flag flag ? Metric.of(flag.value() ? 1 : 0) : value));
        if (answer.columns().stream().noneMatch(ROWS::equalsIgnoreCase)) {
            judged.put(ROWS, answer.rows().size());
        }
        return judged.find("bad").isPresent() ? judged : judged.put("bad", Metric.UNDEFINED);
    }
}
