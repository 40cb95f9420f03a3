package dq.measure;

import dq.RunException;
import dq.Words;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over a relation that computes, for each group, the aggregates that any number of measures add to it. */
public final class SharedScan {
    public static final int MAX_GROUPS = 100_000;
    private static final Pattern NAME = Pattern.compile("e\\d+_\\d+");

    private final Engine engine;
    private final String relation;
    private final Grouping grouping;
    private final List<Map<String, String>> stages = new ArrayList<>();
    private final Map<String, Integer> aggregates = new LinkedHashMap<>();
    private @Nullable Map<Group, Row> answer;

    public SharedScan(Engine engine, String relation, Grouping grouping) {
        this.engine = engine;
        this.relation = relation;
        this.grouping = grouping;
    }

    /** Returns an alias for an expression, which is then computed once per row. It may use earlier stages' aliases. */
    public String let(int stage, String expression) {
        if (Dialect.isNull(expression)) {
            return expression;
        }
        while (stages.size() <= stage) {
            stages.add(new LinkedHashMap<>());
        }
        Map<String, String> named = stages.get(stage);
        String fresh = "e" + stage + "_" + named.size();
        return Objects.requireNonNullElse(named.putIfAbsent(expression, fresh), fresh);
    }

    /** Adds an aggregate, and returns its column index in the result rows. */
    public int add(String aggregate) {
        if (answer != null) {
            throw new IllegalStateException("the scan has run");
        }
        int fresh = 2 * grouping.forms().size() + aggregates.size();
        return Objects.requireNonNullElse(aggregates.putIfAbsent(aggregate, fresh), fresh);
    }

    /** Adds {@code count}, {@code min}, {@code max} or {@code sum} of a value. Of a constant null, it computes nothing. */
    public int add(String function, String value) {
        return Dialect.isNull(value)
                ? constant(function.equals("count") ? "0" : Dialect.nullOf("BIGINT"))
                : add(function + "(" + value + ")");
    }

    private int constant(String value) {
        // Without an aggregate, the query would not group its rows.
        count();
        return add(value);
    }

    public int count() {
        return add("count(*)");
    }

    public int countIf(String condition) {
        return condition.equals("false") ? constant("0") : add(SqlLists.countIf(condition));
    }

    /**
     * Returns each group's aggregates. The first call runs the query. Without grouping, there is one row even if the
     * relation is empty.
     */
    public Map<Group, Row> rows() {
        if (answer == null) {
            answer = run();
        }
        return answer;
    }

    public <T> Map<Group, T> read(BiFunction<Group, Row, T> reader) {
        Map<Group, T> read = new HashMap<>();
        rows().forEach((group, row) -> read.put(group, reader.apply(group, row)));
        return read;
    }

    /** Returns a group's count from the given column, or 0 if the relation has no rows in that group. */
    public long count(Group group, int column) {
        Row row = rows().get(group);
        return row == null ? 0 : row.count(column);
    }

    private Map<Group, Row> run() {
        String from = relation;
        Set<String> used = used();
        for (Map<String, String> stage : stages) {
            List<String> items = stage.entrySet().stream()
                    .filter(named -> used.contains(named.getValue()))
                    .map(named -> named.getKey() + " AS " + named.getValue())
                    .toList();
            from = items.isEmpty() ? from : "(SELECT *" + SqlLists.more(items) + " FROM " + from + ")";
        }
        int width = grouping.forms().size();
        List<String> groups = SqlLists.concat(
                grouping.forms(),
                grouping.labels().stream().map(label -> "min(" + label + ")").toList());
        String by = grouping.isWhole()
                ? ""
                : " GROUP BY "
                        + SqlLists.list(IntStream.rangeClosed(1, width)
                                .mapToObj(String::valueOf)
                                .toList()) + " LIMIT " + (MAX_GROUPS + 1);
        Map<Group, Row> rows = new HashMap<>();
        engine.query(
                "SELECT " + SqlLists.list(SqlLists.concat(groups, List.copyOf(aggregates.keySet()))) + " FROM " + from
                        + by,
                row -> rows.put(new Group(row.texts(0, width), row.texts(width, 2 * width)), row));
        if (rows.size() > MAX_GROUPS) {
            throw new RunException(
                    "by makes more than " + Words.number(MAX_GROUPS) + " groups; choose columns with fewer values");
        }
        return rows;
    }

    /** Returns the aliases that the aggregates need. The engine would drop the others, but only after planning them. */
    private Set<String> used() {
        Set<String> used = new HashSet<>();
        Consumer<String> need = sql -> NAME.matcher(sql).results().forEach(name -> used.add(name.group()));
        aggregates.keySet().forEach(need);
        for (int stage = stages.size() - 1; stage >= 0; stage--) {
            stages.get(stage).forEach((expression, name) -> {
                if (used.contains(name)) {
                    need.accept(expression);
                }
            });
        }
        return used;
    }
}
