package dq.measure;

import dq.UsageException;
import dq.Words;
import dq.engine.Column;
import dq.engine.Selection;
import dq.engine.Table;
import dq.measure.Counterparts.Pair;
import dq.rule.ColumnRef;
import dq.rule.Location;
import dq.rule.MetricNames;
import dq.rule.Section;
import dq.rule.Value;
import dq.value.ColumnType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a source with the target that should mirror it. {@link Pairing} decides which row answers for which. */
final class Accuracy implements Measure {
    private final Location location;
    private final String name;
    private final String target;
    private final List<ColumnRef> key;
    private final List<ColumnRef> compare;
    private final List<ColumnRef> ignore;
    private final List<ColumnRef> by;
    private final Map<ColumnRef, ColumnRef> renames;
    private final Map<ColumnRef, Tolerance> tolerances;
    private final Pairing.Match match;
    private final Nulls nulls;

    /** Whether every column but the key and the ignored ones is compared. */
    private final boolean compareRest;

    Accuracy(MeasureKeys keys) {
        Section section = keys.section();
        location = section.location();
        name = keys.name();
        target = keys.target();
        key = keys.singleColumns("key");
        compareRest = section.get("compare").isEmpty();
        // With a key, an empty list asks only whether each key arrived.
        boolean keysOnly = !key.isEmpty()
                && section.get("compare")
                        .filter(value -> value.items().isEmpty())
                        .isPresent();
        compare = keysOnly ? List.of() : keys.singleColumns("compare");
        ignore = section.get("ignore")
                .filter(value -> !value.items().isEmpty())
                .map(Value::columns)
                .orElse(List.of());
        by = section.columns("by");
        renames = keys.renames();
        tolerances = section.get("tolerance")
                .map(value -> value.byColumn(each -> each.as(Tolerance::parse)))
                .orElse(Map.of());
        match = section.get("match")
                .flatMap(value -> value.choice(Pairing.Match.class))
                .orElse(Pairing.Match.ONE_TO_ONE);
        nulls = section.get("nulls").flatMap(value -> value.choice(Nulls.class)).orElse(Nulls.EQUAL);
        if (match != Pairing.Match.ANY || !key.isEmpty() || !tolerances.isEmpty()) {
            section.refuse("goes with match: any, and with no key or tolerance", "nulls");
        }
        if (!compareRest) {
            section.refuse("cannot go with compare; use one of them", "ignore");
        }
    }

    @Override
    public Optional<String> mirror() {
        return Optional.of(target).filter(same -> renames.isEmpty());
    }

    @Override
    public MetricNames metricNames() {
        MetricNames names = MetricNames.counting(
                        "miss", "matched", "changed", "missing", "extra", "matchedFraction", "changedColumns.NAME")
                .over(compare);
        if (key.isEmpty() || (!compareRest && compare.isEmpty())) {
            names = names.alwaysZero("a row can be changed only with a key and a column to compare", "changed");
        }
        return match == Pairing.Match.ONE_TO_ONE ? names.alsoFailing("extra > 0") : names;
    }

    @Override
    public void select(Selection source, Function<String, Selection> others) {
        List<ColumnRef> named =
                Stream.of(key, compare, by).flatMap(List::stream).toList();
        Counterparts.select(source, others.apply(target), named, renames);
        others.apply(target).add(Selection.Extra.COUNTERPARTS);
        source.add(ignore);
        source.add(tolerances.keySet());
        if (compareRest) {
            source.add(Selection.Extra.ALL_COLUMNS);
            others.apply(target).add(Selection.Extra.ALL_COLUMNS);
        }
    }

    @Override
    public Reading bind(Table table, Grouping groups, Batch batch) {
        Counterparts counterparts = new Counterparts(table, batch.table(target).withCounterparts(), renames);
        List<Pair> keys = key.stream().map(counterparts::pair).toList();
        List<Pair> values = compareRest
                ? rest(counterparts, keys)
                : compare.stream().map(counterparts::pair).toList();
        List<Pair> grouped = by.stream()
                .flatMap(column -> counterparts.optionalPair(column).stream())
                .toList();
        if (keys.isEmpty() && values.isEmpty() && !ignore.isEmpty() && table.rows() > 0) {
            throw new UsageException(location.says("ignore leaves no column to compare, and there is no key"));
        }
        refuseIdleRenames(
                table,
                Stream.of(keys, values, grouped)
                        .flatMap(List::stream)
                        .map(Pair::source)
                        .toList());
        List<Pairing.Compared> compared = withTolerances(table, values, batch);
        Pairing pairing = new Pairing(
                batch, counterparts, keys, compared, new Candidates(batch, counterparts, name, match), nulls);
        return new AccuracyReading(
                batch,
                counterparts,
                new AccuracyReading.Comparison(pairing.identity, pairing.changeable, pairing::findings),
                groups,
                grouped.size() == by.size() ? grouped : List.of());
    }

    @Override
    public Optional<Claims.Owner> claimant() {
        return Optional.of(new Claims.Owner(name, target));
    }

    /** An object that is compared whole would differ in the renamed field's name. */
    private void refuseIdleRenames(Table table, List<Column> used) {
        for (ColumnRef renamed : renames.keySet()) {
            Column column = table.column(renamed);
            if (column.present()
                    && !column.path().equals(column.root())
                    && used.stream().anyMatch(other -> other.path().equals(column.root()))) {
                throw new UsageException(renamed.location()
                        .says(column.root() + " is compared whole, so " + renamed.name()
                                + " cannot be renamed; list the fields that matter under compare"));
            }
        }
    }

    private List<Pair> rest(Counterparts counterparts, List<Pair> keys) {
        Table table = counterparts.source;
        Set<String> left =
                keys.stream().map(pair -> pair.source().path()).collect(Collectors.toCollection(HashSet::new));
        for (ColumnRef column : ignore) {
            // Ignoring a column that only the target has is harmless.
            if (table.find(column).isPresent() || !counterparts.target.names().contains(column.name())) {
                Column ignored = table.column(column);
                if (ignored.present() && !ignored.path().equals(ignored.root())) {
                    throw new UsageException(column.location()
                            .says("ignore takes top-level columns; list the fields of " + ignored.root()
                                    + " that matter under compare"));
                }
                left.add(ignored.path());
            }
        }
        return table.columns().stream()
                .filter(column -> !left.contains(column.path()))
                .map(column -> counterparts.pair(column, location))
                .toList();
    }

    private List<Pairing.Compared> withTolerances(Table table, List<Pair> values, Batch batch) {
        Map<String, Pairing.Compared> byPath = new HashMap<>();
        tolerances.forEach((column, tolerance) -> {
            String path = table.column(column).path();
            Optional<Pair> pair = values.stream()
                    .filter(value -> value.source().path().equals(path))
                    .findAny();
            if (pair.isEmpty() && table.rows() > 0) {
                throw new UsageException(column.location()
                        .says("tolerance has " + Words.quoted(column.name()) + ", which is not a compared column"));
            }
            ColumnType type = table.column(column).type();
            if (type != null && !type.numeric() && !(type instanceof ColumnType.Time)) {
                throw new UsageException(column.location()
                        .says("a tolerance is for numbers and times, and " + column.name() + " is a " + type.label()));
            }
            pair.ifPresent(found ->
                    byPath.put(path, new Pairing.Compared(tolerance.bind(found, column, table, batch), tolerance)));
        });
        return values.stream()
                .map(pair -> byPath.getOrDefault(pair.source().path(), new Pairing.Compared(pair, null)))
                .toList();
    }
}
