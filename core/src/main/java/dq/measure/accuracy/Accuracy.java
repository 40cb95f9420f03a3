package dq.measure.accuracy;

import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Location;
import dq.config.MetricNames;
import dq.config.Section;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.accuracy.ColumnMapping.Pair;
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

/** Compares a source with a target that should hold the same rows. {@link RowMatcher} pairs the rows. */
public final class Accuracy implements Measure {
    public static final List<Key> KEYS = List.of(
            MeasureKeys.TARGET,
            Key.texts("key", "The columns that identify a row. Without it, whole rows are compared."),
            Key.texts("compare", "The columns to compare. Default: every other column of the source."),
            Key.texts("ignore", "The columns not to compare."),
            MeasureKeys.RENAME,
            Key.settings("tolerance", "How far the values of each column may differ: a number or a duration."),
            Key.of(
                    "match",
                    Key.Choice.of(RowMatcher.Match.class),
                    "Whether a target row can match only one source row, which is the default."),
            Key.of("nulls", Key.Choice.of(NullEquality.class), "What null equals, with match: any and no key."),
            Key.text("condition", "Spark SQL that pairs two rows, in place of key and compare."));

    private final Location location;
    private final String name;
    private final String target;
    private final List<ColumnRef> key;
    private final List<ColumnRef> compare;
    private final List<ColumnRef> ignore;
    private final List<ColumnRef> by;
    private final Map<ColumnRef, ColumnRef> renames;
    private final Map<ColumnRef, Tolerance> tolerances;
    private final RowMatcher.Match match;
    private final NullEquality nulls;

    /** Whether every column but the key and the ignored ones is compared. */
    private final boolean compareRest;

    public Accuracy(MeasureKeys keys) {
        Section section = keys.section();
        location = section.location();
        name = keys.name();
        target = keys.target();
        key = keys.singleColumns("key");
        compareRest = section.get("compare").isEmpty();
        // With a key, an empty compare list checks only that each key reached the target.
        boolean keysOnly = !key.isEmpty()
                && section.get("compare")
                        .filter(value -> value.items().isEmpty())
                        .isPresent();
        compare = keysOnly ? List.of() : keys.singleColumns("compare");
        ignore = section.get("ignore")
                .filter(value -> !value.items().isEmpty())
                .map(ConfigValue::columns)
                .orElse(List.of());
        by = section.columns("by");
        renames = keys.renames();
        tolerances = section.get("tolerance")
                .map(value -> value.byColumn(each -> each.as(Tolerance::parse)))
                .orElse(Map.of());
        match = section.get("match")
                .flatMap(value -> value.choice(RowMatcher.Match.class))
                .orElse(RowMatcher.Match.ONE_TO_ONE);
        nulls = section.get("nulls")
                .flatMap(value -> value.choice(NullEquality.class))
                .orElse(NullEquality.EQUAL);
        if (match != RowMatcher.Match.ANY || !key.isEmpty() || !tolerances.isEmpty()) {
            section.refuse("goes with match: any, and with no key or tolerance", "nulls");
        }
        if (!compareRest) {
            section.refuse("cannot go with compare; use one of them", "ignore");
        }
    }

    @Override
    public Optional<String> comparedSource() {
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
        return match == RowMatcher.Match.ONE_TO_ONE ? names.alsoFailing("extra > 0") : names;
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        List<ColumnRef> named =
                Stream.of(key, compare, by).flatMap(List::stream).toList();
        ColumnMapping.select(source, others.apply(target), named, renames);
        others.apply(target).add(Projection.Extra.COUNTERPARTS);
        source.add(ignore);
        source.add(tolerances.keySet());
        if (compareRest) {
            source.add(Projection.Extra.ALL_COLUMNS);
            others.apply(target).add(Projection.Extra.ALL_COLUMNS);
        }
    }

    @Override
    public BoundMeasure bind(Table table, Grouping groups, MeasureContext context) {
        ColumnMapping columnMapping =
                new ColumnMapping(table, context.table(target).withCounterparts(), renames);
        List<Pair> keys = key.stream().map(columnMapping::pair).toList();
        List<Pair> values = compareRest
                ? rest(columnMapping, keys)
                : compare.stream().map(columnMapping::pair).toList();
        List<Pair> grouped = by.stream()
                .flatMap(column -> columnMapping.optionalPair(column).stream())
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
        List<RowMatcher.Compared> compared = withTolerances(table, values, context);
        RowMatcher matcher = new RowMatcher(
                context, columnMapping, keys, compared, new CandidateRows(context, columnMapping, name, match), nulls);
        return new BoundAccuracy(
                context,
                columnMapping,
                new BoundAccuracy.Comparison(matcher.identity, matcher.changeable, matcher::findings),
                groups,
                grouped.size() == by.size() ? grouped : List.of());
    }

    @Override
    public Optional<PairedRows.Owner> pairingOwner() {
        return Optional.of(new PairedRows.Owner(name, target));
    }

    /** Rejects renaming a field of an object that is compared whole, since the objects would differ in that name. */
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

    private List<Pair> rest(ColumnMapping columnMapping, List<Pair> keys) {
        Table table = columnMapping.source;
        Set<String> left =
                keys.stream().map(pair -> pair.source().path()).collect(Collectors.toCollection(HashSet::new));
        for (ColumnRef column : ignore) {
            // Ignoring a column that only the target has is harmless.
            if (table.find(column).isPresent() || !columnMapping.target.names().contains(column.name())) {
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
                .map(column -> columnMapping.pair(column, location))
                .toList();
    }

    private List<RowMatcher.Compared> withTolerances(Table table, List<Pair> values, MeasureContext context) {
        Map<String, RowMatcher.Compared> byPath = new HashMap<>();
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
            pair.ifPresent(found -> byPath.put(
                    path, new RowMatcher.Compared(tolerance.bind(found, column, table, context), tolerance)));
        });
        return values.stream()
                .map(pair -> byPath.getOrDefault(pair.source().path(), new RowMatcher.Compared(pair, null)))
                .toList();
    }
}
