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
import dq.engine.SourceTraits;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Comparison;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.measure.accuracy.ComparedRows.Compared;
import dq.value.ColumnType;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a source with a target that should hold the same rows. {@link RowMatcher} pairs the rows. */
public final class Accuracy implements Measure {
    public static final List<Key> KEYS = Key.join(
            Stream.concat(Normalization.Rules.KEYS.stream(), ChangeOptions.KEYS.stream())
                    .toList(),
            MeasureKeys.TARGET,
            MeasureKeys.PRIMARY_KEY,
            Key.texts("key", "The columns that identify a row. Without it, whole rows are compared."),
            Key.texts("compare", "The columns to compare. Default: every other column of the source."),
            Key.texts("ignore", "The columns not to compare."),
            MeasureKeys.RENAME,
            Key.settings(
                    "tolerance", "How far the values of each column may differ: a number, a percentage or a duration."),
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
    private final ChangeOptions changes;
    private final Normalization.Rules normalizations;

    /** Whether every column but the key and the ignored ones is compared. */
    private final boolean compareRest;

    public Accuracy(MeasureKeys keys) {
        Section section = keys.section();
        location = section.location();
        name = keys.name();
        target = keys.target();
        key = keys.rowKey("key");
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
        changes = ChangeOptions.read(keys);
        normalizations = Normalization.Rules.read(section);
        if (match != RowMatcher.Match.ANY || !key.isEmpty() || !tolerances.isEmpty()) {
            section.refuse("goes with match: any, and with no key or tolerance", "nulls");
        }
        if (!compareRest) {
            section.refuse("cannot go with compare; use one of them", "ignore");
        }
    }

    @Override
    public Optional<Comparison> comparison() {
        return Optional.of(new Comparison(
                target,
                renames,
                column -> Comparison.reaches(key, column)
                        || (compareRest ? !Comparison.reaches(ignore, column) : Comparison.reaches(compare, column))));
    }

    @Override
    public Optional<String> streamProblem(boolean overlapping) {
        return changes.settle() == null
                ? Measure.super.streamProblem(overlapping)
                : Optional.of("settle is for a batch run; a stream waits by grace or wait-for");
    }

    @Override
    public MetricNames metricNames() {
        MetricNames names = MetricNames.counting(
                        "miss", "matched", "changed", "missing", "extra", "matchedFraction", "changedColumns.NAME")
                .over(compare);
        if (key.isEmpty() || (!compareRest && compare.isEmpty())) {
            names = names.alwaysZero("a row can be changed only with a key and a column to compare", "changed");
        }
        return changes.addTo(match == RowMatcher.Match.ONE_TO_ONE ? names.alsoFailing("extra > 0") : names);
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        List<ColumnRef> named =
                Stream.of(key, compare, by).flatMap(List::stream).toList();
        ColumnMapping.select(source, others.apply(target), named, renames);
        others.apply(target).add(Projection.Extra.COUNTERPARTS);
        source.add(Projection.Extra.UNMEASURED);
        changes.select(source, changes.source(), changes.target(), compare.stream());
        changes.select(
                others.apply(target),
                changes.target(),
                changes.source(),
                Stream.concat(compare.stream(), renames.values().stream()));
        source.add(ignore);
        source.add(tolerances.keySet());
        source.add(normalizations.columns());
        if (!key.isEmpty() && renames.isEmpty() && match == RowMatcher.Match.ONE_TO_ONE) {
            List<ColumnRef> hashed = compareRest
                    ? ignore
                    : Stream.concat(key.stream(), compare.stream()).toList();
            source.addHashes(hashed, compareRest);
            others.apply(target).addHashes(hashed, compareRest);
        }
        if (compareRest) {
            source.add(Projection.Extra.ALL_COLUMNS);
            others.apply(target).add(Projection.Extra.ALL_COLUMNS);
        }
    }

    @Override
    public BoundMeasure bind(Table table, Grouping groups, MeasureContext context) {
        RowMatcher matcher = matcher(table, context);
        changes.deletesLeftOut(table, context).ifPresent(why -> context.warnings.accept(name + ": " + why));
        List<Pair> grouped = by.stream()
                .flatMap(column -> matcher.tables.optionalPair(column).stream())
                .toList();
        refuseIdleRenames(
                table,
                Stream.of(matcher.identity.stream(), matcher.changeable.stream().map(Compared::pair), grouped.stream())
                        .flatMap(pairs -> pairs.map(Pair::source))
                        .toList());
        return new BoundAccuracy(
                context,
                matcher.tables,
                new BoundAccuracy.Pairing(
                        !key.isEmpty(), matcher.identity, matcher.changeable, () -> findings(context, matcher)),
                groups,
                grouped.size() == by.size() ? grouped : List.of());
    }

    /** Returns the matcher. In a stream's backlog, it sees only the later panes that hold a key of this window. */
    private RowMatcher matcher(Table table, MeasureContext context) {
        Table sources = context.table(table.source());
        Table targets = context.table(target);
        List<Table.Pane> later = targets.laterPanes();
        if (sources.isWindow() && later.size() > PaneIndexes.FEW && nulls == NullEquality.EQUAL) {
            // The first panes show the key's types, and the hashes hold only if the panes that they select agree.
            ComparedRows rows = matcher(
                            table,
                            targets.withLaterPanes(later.subList(0, PaneIndexes.FEW)::contains),
                            () -> sources,
                            context)
                    .rows;
            String keys = "(SELECT hashed FROM %s UNION ALL SELECT hashed FROM %s)"
                    .formatted(rows.keyHashes(sources, Side.SOURCE), rows.keyHashes(targets, Side.TARGET));
            RowMatcher near = matcher(
                    table,
                    narrowed(targets, Side.TARGET, rows, keys, context),
                    () -> narrowed(sources, Side.SOURCE, rows, keys, context).withUnmeasured(),
                    context);
            if (near.rows.keyColumns().equals(rows.keyColumns())) {
                return near;
            }
        }
        return matcher(table, targets, sources::withUnmeasured, context);
    }

    private RowMatcher matcher(Table table, Table targets, Supplier<Table> unmeasured, MeasureContext context) {
        return matcher(new ColumnMapping(table, targets.withCounterparts(), renames, unmeasured), context);
    }

    private RowMatcher matcher(ColumnMapping tables, MeasureContext context) {
        Table table = tables.source;
        Table targets = tables.target;
        List<Pair> keys = key.stream().map(tables::pair).toList();
        List<Pair> values = compareRest
                ? rest(tables, keys, context)
                : compare.stream()
                        .map(column -> pair(tables, table.column(column), column.location(), context))
                        .toList();
        // A topic that has none of the columns is not the table's, or calls them otherwise.
        if (!targets.isWindow()
                && values.stream().noneMatch(pair -> pair.target().present())) {
            values.forEach(pair -> tables.pair(pair.source(), location));
        }
        if (keys.isEmpty() && values.isEmpty() && !ignore.isEmpty() && table.rows() > 0) {
            throw new UsageException(location.says("ignore leaves no column to compare, and there is no key"));
        }
        for (ColumnRef column : normalizations.columns()) {
            String path = table.column(column).path();
            if (table.column(column).present()
                    && Stream.concat(keys.stream(), values.stream())
                            .noneMatch(pair -> pair.source().path().equals(path))) {
                throw new UsageException(
                        column.location().says(Words.quoted(column.name()) + " is neither in the key nor compared"));
            }
        }
        UnaryOperator<List<Pair>> normalized = pairs ->
                pairs.stream().map(pair -> normalizations.applyTo(pair, table)).toList();
        return new RowMatcher(
                context,
                tables,
                normalized.apply(keys),
                withTolerances(table, normalized.apply(values), context),
                new CandidateRows(context, tables, name, match),
                nulls,
                changes.deletes());
    }

    /** Returns the table with only the later panes that may hold one of the keys, if its rows can be indexed. */
    private Table narrowed(Table table, Side side, ComparedRows rows, String keys, MeasureContext context) {
        SourceTraits traits = side == Side.SOURCE ? changes.source() : changes.target();
        if (!traits.rowByRow()) {
            return table;
        }
        // An index serves later windows too, so it has every row of its panes, and not only the counterparts.
        return context.carryover.paneIndexes.narrowed(
                context.engine,
                new PaneIndexes.Owner(name, side, rows.keyColumns()),
                table,
                some -> rows.keyHashes(some.withUnmeasured(), side),
                keys);
    }

    private Pair pair(ColumnMapping tables, Column column, Location at, MeasureContext context) {
        boolean mayBeNewer =
                changes.target().changeEvents() && !changes.target().prepared() && !key.isEmpty();
        return mayBeNewer ? tables.pairIfAdded(column, at, context.warnings) : tables.pair(column, at);
    }

    /**
     * Drops the extra rows that are copies of late source records, which the source reports as late. They are matched anew,
     * because the window's own rows may lack some of their columns.
     */
    private String withoutLateCopies(String found, ColumnMapping tables, MeasureContext context) {
        if (!context.table(tables.source.source()).mayHaveLateRows() || !context.any(found, Findings.EXTRA)) {
            return found;
        }
        Table unmeasured = tables.unmeasured.get();
        String late = Table.TIME + " < " + context.carryover.windowStart;
        return context.any(unmeasured.relation(), late)
                ? matcher(new ColumnMapping(unmeasured, tables.target, renames, tables.unmeasured), context)
                        .withoutCopiesOf(late, found)
                : found;
    }

    private Findings findings(MeasureContext context, RowMatcher matcher) {
        ColumnMapping tables = matcher.tables;
        Findings found = matcher.findings();
        if (tables.source.isWindow()) {
            Findings own = new Findings(withoutLateCopies(found.bad(), tables, context), Map.of());
            context.carryover.requireLaterRows(target, () -> matcher.mayChangeWithLaterRows(own));
            found = own;
        }
        if (changes.mayBeUnknown()) {
            found = UnknownValues.apply(found, context, tables, matcher.changeable, changes);
        }
        if (changes.ordered()) {
            found = found.with(
                    found.bad(),
                    Findings.REORDERED,
                    VersionOrder.reordered(context, tables, matcher.rows, matcher.candidates));
        }
        Duration settle = changes.settle();
        return settle == null
                ? found
                : Settling.apply(
                        found,
                        context,
                        matcher.rows,
                        new Settling.Watched(context.table(tables.source.source()), changes.source(), Side.SOURCE),
                        new Settling.Watched(tables.target, changes.target(), Side.TARGET),
                        settle);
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

    private List<Pair> rest(ColumnMapping columnMapping, List<Pair> keys, MeasureContext context) {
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
                .map(column -> pair(columnMapping, column, location, context))
                .toList();
    }

    private List<Compared> withTolerances(Table table, List<Pair> values, MeasureContext context) {
        Map<String, Compared> byPath = new HashMap<>();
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
            pair.ifPresent(
                    found -> byPath.put(path, new Compared(tolerance.bind(found, column, table, context), tolerance)));
        });
        return values.stream()
                .map(pair -> byPath.getOrDefault(pair.source().path(), new Compared(pair, Tolerance.implied(pair))))
                .toList();
    }
}
