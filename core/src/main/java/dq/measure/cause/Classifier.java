package dq.measure.cause;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.engine.Column;
import dq.engine.PairFunction;
import dq.value.ColumnType;
import dq.value.Leaves;
import dq.value.TimeFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says how one column's values have changed. The engine calls it for each changed row, and counts its answers. An answer
 * lists a label for each field that differs, as in ",3,1002,".
 *
 * @param paths the nested fields that are told apart. The first is "", for the column as a whole
 * @param changes for each path, the changes to try in order. The last one fits any pair
 */
record Classifier(List<String> paths, List<List<Change>> changes, TimeFormat sourceFormat, TimeFormat targetFormat)
        implements PairFunction {
    private static final int MAX_PATHS = 50;

    /** A label is the number of its path times this, plus the number of its change. */
    private static final int STRIDE = 1000;

    private static final List<Change> RESPELLINGS = List.of(Respelling.values());
    private static final Change OTHER = new Change.Other(null);

    /** Two values of the column, and how many rows have them. */
    record Sample(@Nullable String source, @Nullable String target, long rows) {}

    /** Returns a classifier that has learned nothing yet. */
    static Classifier of(Column source, Column target) {
        return new Classifier(List.of(""), List.of(around(List.of())), format(source), format(target));
    }

    private static TimeFormat format(Column column) {
        return column.type() instanceof ColumnType.Time time && !time.format().isDefault()
                ? time.format()
                : ValuePair.ISO;
    }

    private static List<Change> around(List<Change> learned) {
        return Stream.of(RESPELLINGS, learned, Affix.VARYING, List.of(OTHER))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns a classifier that also knows the changes in a sample. */
    Classifier learning(List<Sample> samples) {
        Map<String, List<Change>> learned = new LinkedHashMap<>();
        for (int i = 0; i < paths.size(); i++) {
            List<Change> all = changes.get(i);
            learned.put(
                    paths.get(i),
                    new ArrayList<>(all.subList(RESPELLINGS.size(), all.size() - Affix.VARYING.size() - 1)));
        }
        Map<String, Map<ValuePair, Long>> unexplained = new LinkedHashMap<>();
        samples.forEach(sample -> Leaves.differences(sample.source(), sample.target())
                .forEach((path, values) -> {
                    if (learned.size() < MAX_PATHS || learned.containsKey(path)) {
                        List<Change> known = learned.computeIfAbsent(path, first -> new ArrayList<>());
                        ValuePair pair = pair(values);
                        if (Stream.concat(RESPELLINGS.stream(), known.stream())
                                .noneMatch(change -> change.fits(pair))) {
                            unexplained
                                    .computeIfAbsent(path, first -> new LinkedHashMap<>())
                                    .merge(pair, sample.rows(), Long::sum);
                        }
                    }
                }));
        unexplained.forEach((path, pairs) -> requireNonNull(learned.get(path))
                .addAll(ChangeLearner.learn(pairs.entrySet().stream()
                        .map(seen -> new ChangeLearner.Seen(seen.getKey(), seen.getValue()))
                        .toList())));
        return new Classifier(
                List.copyOf(learned.keySet()),
                learned.values().stream().map(Classifier::around).toList(),
                sourceFormat,
                targetFormat);
    }

    private ValuePair pair(Leaves.Difference values) {
        return ValuePair.of(values.source(), values.target(), sourceFormat, targetFormat);
    }

    @Override
    public String apply(@Nullable String source, @Nullable String target) {
        Set<Integer> labels = new TreeSet<>();
        Leaves.differences(source, target).forEach((path, values) -> {
            int number = paths.indexOf(path);
            List<Change> tried = changes.get(Math.max(0, number));
            ValuePair pair = pair(values);
            int at = number < 0 ? tried.size() - 1 : 0;
            while (!tried.get(at).fits(pair)) {
                at++;
            }
            labels.add(Math.max(0, number) * STRIDE + at);
        });
        return labels.stream().map(String::valueOf).collect(joining(",", ",", ","));
    }

    /** Returns the distance between values like those of an example, if they are numbers or times. */
    Optional<Distance> distance(int label, Leaves.Difference example) {
        ValuePair pair = pair(example);
        return pair.before() == null
                ? Optional.empty()
                : Optional.of(new Distance(path(label), pair.times(), sourceFormat, targetFormat));
    }

    String path(int label) {
        return paths.get(label / STRIDE);
    }

    Change change(int label) {
        return changes.get(label / STRIDE).get(label % STRIDE);
    }

    /** Returns the label of the values that fit no change, for each path. */
    Stream<Integer> unexplained() {
        return IntStream.range(0, paths.size())
                .mapToObj(i -> i * STRIDE + changes.get(i).size() - 1);
    }
}
