package dq.engine;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A set of row ids, stored as runs of consecutive ids. Not thread-safe. */
public final class IdSet {
    /** Maps each run's first id to the id after its last. Runs neither overlap nor touch. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    /**
     * Parses the format that {@link #toString} writes.
     *
     * @throws IllegalArgumentException if the text has any other format
     */
    public static IdSet parse(String text) {
        IdSet ids = new IdSet();
        for (String run : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            int dash = run.indexOf('-');
            ids.add(Long.parseLong(run.substring(0, Math.max(dash, 0))), Long.parseLong(run.substring(dash + 1)));
        }
        return ids;
    }

    public void add(long start, long endExclusive) {
        long from = start;
        long to = endExclusive;
        for (Map.Entry<Long, Long> run = runs.floorEntry(to);
                run != null && run.getValue() >= from;
                run = runs.floorEntry(to)) {
            from = Math.min(from, run.getKey());
            to = Math.max(to, run.getValue());
            runs.remove(run.getKey());
        }
        runs.put(from, to);
    }

    public void addAll(IdSet other) {
        other.runs.forEach(this::add);
    }

    /** Passes each run's first id and the id after its last to the consumer, in order. */
    public void forEachRun(BiConsumer<Long, Long> run) {
        runs.forEach(run);
    }

    public boolean contains(long id) {
        Map.Entry<Long, Long> run = runs.floorEntry(id);
        return run != null && id < run.getValue();
    }

    public int runCount() {
        return runs.size();
    }

    public boolean isEmpty() {
        return runs.isEmpty();
    }

    /** Returns a new set of the ids that are in both sets. */
    public IdSet intersection(IdSet other) {
        IdSet both = new IdSet();
        other.runs.forEach((from, to) -> runs.subMap(Objects.requireNonNullElse(runs.floorKey(from), from), to)
                .forEach((start, end) -> {
                    if (end > from) {
                        both.add(Math.max(start, from), Math.min(end, to));
                    }
                }));
        return both;
    }

    /** Returns the runs with exclusive ends, such as "3-6,9-10" for the ids 3, 4, 5 and 9. */
    @Override
    public String toString() {
        return runs.entrySet().stream()
                .map(run -> run.getKey() + "-" + run.getValue())
                .collect(joining(","));
    }
}
